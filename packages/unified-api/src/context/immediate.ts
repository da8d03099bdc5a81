// The context that runs each op at once.
import { createFunction, Graph, type GraphFunction, type GraphOptions } from '@tensorweave/graph-core';
import { type AttrsLike, type FunctionRef, type OpDef, standardOps, traitsOf } from '@tensorweave/op-defs';
import {
  type Configuration,
  currentConfiguration,
  EagerExecutor,
  type EagerOptions,
  FunctionRunner,
} from '@tensorweave/runtime';
import {
  checkNotNull,
  invalidArgument,
  isTensor,
  renewed,
  type Tensor,
  TensorweaveError,
} from '@tensorweave/tensor';
import { withUserLine } from '../call-site.js';
import { describe, type TensorHandle } from '../values.js';
import { ExecutionContext } from './context.js';
import { runIn } from './dispatch.js';
import {
  callOpOf,
  families,
  foreignTensorError,
  isGraphFunction,
  mapFunctionAttrs,
  takesFunctions,
  withCaptures,
} from './graph-functions.js';
import { forTracing, structuralOp } from './op-set.js';
import { recorded } from './recording.js';
import { scope } from './scope.js';

/** What is built for one backend. */
interface Engines {
  readonly configuration: Configuration;
  readonly executor: EagerExecutor;
  /** By function; and by family, that of its first. */
  readonly runners: WeakMap<object, FunctionRunner>;
}

/** The `GraphOptions` say which ops there are, both here and in the functions that are traced here. */
export interface ImmediateContextOptions extends EagerOptions, Omit<GraphOptions, 'ops'> {}

function checkValues(inputs: readonly TensorHandle[]): asserts inputs is readonly Tensor[] {
  for (let i = 0; i < inputs.length; i++) if (!isTensor(inputs[i])) throw foreignTensorError(inputs[i]);
}

/** Runs ops at once, and holds functions by name. Where its options are silent it follows `configure`. */
export class ImmediateContext extends ExecutionContext {
  readonly isTracing = false;
  override readonly graphOptions: GraphOptions | undefined;
  readonly #options: EagerOptions;
  readonly #functions = new Map<string, GraphFunction>();
  #engines: Engines | undefined;

  constructor(options: ImmediateContextOptions = {}) {
    super();
    const { ops, shapes, evaluator, requireShapeInferenceFns } = checkNotNull(options);
    const graphOptions = { ops, shapes, evaluator, requireShapeInferenceFns };
    this.graphOptions = Object.values(graphOptions).some((option) => option !== undefined)
      ? graphOptions
      : undefined;
    this.#options = { ...options, ops: forTracing(this.graphOptions).ops };
    // A wrong option is reported here, and not by the first op.
    if (Object.keys(options).length > 0) this.#currentEngines();
  }

  execute(type: string, inputs: readonly TensorHandle[], attrs?: AttrsLike): readonly Tensor[] {
    try {
      checkValues(inputs);
      if (this.#functions.size > 0 && this.#functions.has(type)) return this.callFunction(type, inputs);
      if (attrs !== undefined) {
        const def = this.#ops.get(type);
        if (takesFunctions(def)) return this.#executeFunctional(def, inputs, attrs);
      }
      const prepared = this.#currentEngines().executor.prepare(type, inputs, attrs);
      const outputs = prepared.run(inputs);
      if (scope.recorders.length > 0) return recorded(type, prepared.attrs, inputs, outputs);
      // A tape that starts later must be able to tell the result of stopGradient(x) from x.
      return outputs.length > 0 && outputs[0] === inputs[0] ? outputs.map(renewed) : outputs;
    } catch (error) {
      throw withUserLine(error);
    }
  }

  constant(value: Tensor): Tensor {
    return value;
  }

  /** Makes a function callable by its name, which no op or other function may have. */
  registerFunction(fn: GraphFunction): void {
    if (!isGraphFunction(fn)) throw invalidArgument(`expected a graph function, got ${describe(fn)}`);
    if (this.#functions.has(fn.name) || this.#ops.has(fn.name)) {
      throw new TensorweaveError('ALREADY_EXISTS', `there is already a function or op named "${fn.name}"`);
    }
    this.#functions.set(fn.name, fn);
  }

  hasFunction(name: string): boolean {
    return this.#functions.has(name);
  }

  /** The names of the registered functions. */
  get functionNames(): string[] {
    return [...this.#functions.keys()];
  }

  /** Calls a registered function. What it captured is passed along with `args`. */
  callFunction(name: string, args: readonly TensorHandle[]): readonly Tensor[] {
    const fn = this.#registered(name);
    const { type, attrs } = callOpOf(fn);
    return this.execute(structuralOp(this.#ops, type), withCaptures(fn, args), attrs);
  }

  /** Throws `NOT_FOUND` if no function has this name. */
  removeFunction(name: string): void {
    this.#functions.delete(this.#registered(name).name);
  }

  /** A function is planned once per input shapes, and its ops do not go through `execute`. */
  override runFunction(fn: GraphFunction, inputs: readonly Tensor[]): Tensor[] {
    checkValues(inputs);
    const { runners } = this.#currentEngines();
    let runner = runners.get(fn);
    if (!runner) {
      const family = families.get(fn) ?? fn;
      runner = new FunctionRunner(fn, this.#options, runners.get(family));
      runners.set(fn, runner);
      if (!runners.has(family)) runners.set(family, runner);
    }
    return runner.run(inputs);
  }

  /** @internal A subclass may give other outputs than those that would be recorded here. */
  override get recordsItsOps(): boolean {
    return this.execute === ImmediateContext.prototype.execute;
  }

  get #ops(): NonNullable<EagerOptions['ops']> {
    return this.#options.ops ?? standardOps;
  }

  #currentEngines(): Engines {
    const configuration = currentConfiguration();
    if (this.#engines?.configuration === configuration) return this.#engines;
    this.#engines = { configuration, executor: new EagerExecutor(this.#options), runners: new WeakMap() };
    return this.#engines;
  }

  #registered(name: string): GraphFunction {
    const fn = this.#functions.get(name);
    if (fn) return fn;
    throw new TensorweaveError('NOT_FOUND', `there is no registered function "${name}"`);
  }

  #executeFunctional(def: OpDef, inputs: readonly Tensor[], given: AttrsLike): readonly Tensor[] {
    const functions = new Map<string, GraphFunction>();
    const attrs = mapFunctionAttrs(def, given, (value): FunctionRef => {
      const fn = isGraphFunction(value) ? value : this.#registered(value.name);
      functions.set(fn.name, fn);
      return { name: fn.name, attrs: {} };
    });
    const [callee] = functions.values();
    const fn =
      callee && traitsOf({ type: def.name, def }).functional === 'call'
        ? callee
        : this.#wrap(def, inputs, attrs, functions.values());
    // Recorders see a conditional or a loop as a call of the function around it.
    return runIn(this, fn, inputs);
  }

  /** A function of one op, since only a planned function can run a conditional or a loop. */
  #wrap(
    def: OpDef,
    values: readonly Tensor[],
    attrs: AttrsLike,
    functions: Iterable<GraphFunction>,
  ): GraphFunction {
    const graph = new Graph(forTracing(this.graphOptions));
    for (const fn of functions) graph.addFunction(fn);
    const inputs = values.map(
      ({ dtype }) =>
        graph.createOp(structuralOp(graph.ops, 'Placeholder'), [], { attrs: { dtype } }).outputs[0],
    );
    const op = graph.createOp(def.name, inputs, { attrs });
    return createFunction(`eager_${def.name}`, graph, { inputs, outputs: op.outputs, controlOutputs: [op] });
  }
}
