// `function`: turns a JavaScript function into one that runs as a graph, traced once per type of arguments.
import { errorAt, invalidArgument, type Tensor } from '@tensorweave/tensor';
import { flatten, tensorLeaf } from '../structure.js';
import { callSynchronous, checkSynchronous } from '../synchronous.js';
import { checkOptions } from '../values.js';
import { copyOfSignature } from './arguments.js';
import type { AnyFunction, ConcreteFunction, PreparedCall } from './concrete-function.js';
import { type Definition, TraceCache } from './trace-cache.js';

export interface FunctionOptions {
  /** Names it in messages and graphs. Default: the function's own name. */
  readonly name?: string | undefined;
  /** A spec, or arrays and objects of specs, for each argument. One trace then serves all calls that fit. */
  readonly inputSignature?: readonly unknown[] | undefined;
  /** On meeting a second shape, traces for the dims that both have in common, which serves later ones too. */
  readonly reduceRetracing?: boolean | undefined;
  /** How many traces are kept; beyond it, the least recently used goes. Default: 1024. */
  readonly maxTraces?: number | undefined;
}

export interface TracedMembers<F extends AnyFunction> {
  /** How many types of arguments it has been traced for. */
  readonly traceCount: number;
  readonly inputSignature: readonly unknown[] | undefined;
  /** @internal The function that it was made from. */
  readonly implementation: AnyFunction;
  /** The traces that it holds, most recently used first. */
  readonly concreteFunctions: ConcreteFunction<F>[];
  /** The trace for these arguments, in which specs may stand for tensors. With an `inputSignature` it needs none. */
  getConcreteFunction(...valuesOrSpecs: unknown[]): ConcreteFunction<F>;
  /** Does all that a call does, but run the graph. */
  prepareCall(...args: Parameters<F>): PreparedCall<ReturnType<F>>;
  /** Drops its traces, so that the next call sees its closure anew. A method that is not bound drops every object's. */
  clearTraces(): void;
  /** A method for one object, with that object's traces. */
  bind(receiver: ThisParameterType<F>): TracedFunction<OmitThisParameter<F>>;
}

/** It has the parameter and result types of the function that it was made from. */
export type TracedFunction<F extends AnyFunction = AnyFunction> = TracedMembers<F> & F;

const DEFAULT_MAX_TRACES = 1024;
const OPTION_NAMES = ['name', 'inputSignature', 'reduceRetracing', 'maxTraces'];
const tracedFunctions = new WeakSet<object>();
let runsEagerly = false;

/**
 * Makes traced functions call their JavaScript directly, so that a debugger or `console.log` sees values.
 * Returns the previous setting.
 */
export function runFunctionsEagerly(enabled: boolean): boolean {
  const previous = runsEagerly;
  runsEagerly = Boolean(enabled);
  return previous;
}

export function isTracedFunction(value: unknown): value is TracedFunction {
  return tracedFunctions.has(value as object);
}

/**
 * Makes `fn` run as a graph. Its JavaScript runs once for each type of arguments, on symbolic tensors: tensors
 * are typed by dtype and shape, and anything else by value or identity. It is also a method decorator.
 *
 * @example const dense = traced((x: Tensor) => relu(matMul(x, w)), { inputSignature: [tensorSpec([null, 2])] });
 */
export function traced<F extends AnyFunction = (...args: Tensor[]) => unknown>(
  fn: F,
  options: FunctionOptions | ClassMethodDecoratorContext = {},
): TracedFunction<F> {
  checkSynchronous('function()', fn);
  const isDecorator = typeof options === 'object' && options !== null && 'addInitializer' in options;
  const definition = define(fn, isDecorator ? {} : options);
  const shared = new TraceCache(definition, undefined);
  let perObject = new WeakMap<object, TraceCache>();
  const cacheOf = (receiver: unknown): TraceCache => {
    if (Object(receiver) !== receiver) return shared;
    const cache = perObject.get(receiver as object) ?? new TraceCache(definition, receiver);
    perObject.set(receiver as object, cache);
    return cache;
  };
  const result = callable(definition, mayUseThis(fn) ? cacheOf : () => shared, () => {
    shared.clear();
    perObject = new WeakMap();
  });
  if (isDecorator) bindOnEachInstance(result, options);
  return result as TracedFunction<F>;
}

/** So that `model.predict.getConcreteFunction()` knows its model. A subclass's override is left in place. */
function bindOnEachInstance(method: AnyFunction, context: ClassMethodDecoratorContext): void {
  if (context.private || context.static) return;
  context.addInitializer(function () {
    if (Reflect.get(this as object, context.name) !== method) return;
    Object.defineProperty(this, context.name, {
      value: method.bind(this),
      writable: true,
      configurable: true,
    });
  });
}

function define(fn: AnyFunction, options: FunctionOptions): Definition {
  checkOptions(options, 'function()', OPTION_NAMES);
  const { inputSignature, reduceRetracing = false, maxTraces = DEFAULT_MAX_TRACES } = options;
  if (!(maxTraces >= 1 && Math.floor(maxTraces) === maxTraces)) {
    throw invalidArgument(`maxTraces must be a whole number of at least 1, got ${maxTraces}`);
  }
  const name = options.name || fn.name || 'function';
  const signature = inputSignature && copyOfSignature(inputSignature);
  return { name, fn, signature, reduceRetracing, maxTraces, traceCount: 0 };
}

/** An arrow or bound function, or one that never mentions `this`, has the same traces on any object. */
function mayUseThis(fn: AnyFunction): boolean {
  if (isTracedFunction(fn)) return true;
  if (fn.name.startsWith('bound ')) return false;
  const source = Function.prototype.toString.call(fn);
  return !/^(\(|[\w$]+\s*=>)/.test(source) && /\b(this|super|native code)\b/.test(source);
}

function concreteFunctionOf(cache: TraceCache, { name, fn }: Definition, args: unknown[]): ConcreteFunction {
  try {
    return cache.traceFor(args).concrete;
  } catch (cause) {
    if (!(cause instanceof TypeError) || cache.hasReceiver || !mayUseThis(fn)) throw cause;
    const details = `\n  It was traced with no \`this\`. For a method, call object.${name}.bind(object).getConcreteFunction()`;
    throw errorAt(`"${name}"`, cause, { details, fallback: 'INVALID_ARGUMENT' });
  }
}

function callable(
  definition: Definition,
  cacheOf: (receiver: unknown) => TraceCache,
  clearTraces: () => void,
): AnyFunction {
  function call(this: unknown, ...args: unknown[]): unknown {
    const cache = cacheOf(this);
    if (!runsEagerly) return cache.call(args);
    const result = callSynchronous('function()', () => cache.callDirectly(args));
    const { leaves, structure } = flatten(result, tensorLeaf);
    return structure.pack(leaves);
  }

  tracedFunctions.add(call);
  return Object.defineProperties(call, {
    name: { value: definition.name },
    length: { value: definition.fn.length },
    inputSignature: { value: definition.signature },
    implementation: { value: definition.fn },
    traceCount: { get: () => definition.traceCount },
    concreteFunctions: { get: () => cacheOf(undefined).traces.map((trace) => trace.concrete) },
    getConcreteFunction: {
      value: (...args: unknown[]) => concreteFunctionOf(cacheOf(undefined), definition, args),
    },
    prepareCall: { value: (...args: unknown[]) => cacheOf(undefined).prepareCall(args) },
    clearTraces: { value: clearTraces },
    bind: {
      value(receiver: unknown, ...leading: unknown[]): AnyFunction {
        const bound = callable(
          definition,
          () => cacheOf(receiver),
          () => cacheOf(receiver).clear(),
        );
        return leading.length === 0
          ? bound
          : (...rest: unknown[]) => Reflect.apply(bound, undefined, [...leading, ...rest]);
      },
    },
  });
}
