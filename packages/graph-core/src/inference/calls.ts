// Interprocedural shape inference: a call's results from the function's body, memoized by its arguments.
import { formatHandleData, type HandleData, mergeHandleData } from '@tensorweave/handle-data';
import type { FunctionRef } from '@tensorweave/op-defs';
import type { InputFacts, TensorFacts } from '@tensorweave/shape-registry';
import {
  errorAt,
  invalidArgument,
  isTensorweaveError,
  type Tensor,
  type TensorweaveError,
} from '@tensorweave/tensor';
import type { BareGraph } from '../bare-graph.js';
import { parameterShape } from '../declared.js';
import type { GraphFunction } from '../function-library.js';
import type { GraphTensor } from '../graph-tensor.js';
import type { Operation } from '../operation.js';
import { type InferFunction, ShapeScope, UNKNOWN_FACTS } from './scope.js';
import { type KnownValue, sameKnownValue } from './values.js';

/** A call's argument. One that comes straight from a node's input can also tell its value. */
export type Argument = TensorFacts & Pick<InputFacts, 'value' | 'partialValue'>;

/** Calls nested deeper than this have unknown results, which keeps inference within the default stack. */
const MAX_DEPTH = 100;
/** Further calls of one function are inferred with unknown arguments, so nested calls cannot take exponential time. */
const MAX_INFERENCES_PER_FUNCTION = 1000;

/** A memoized inference of a body. It is valid for any call with the same facts and the same values that it read. */
interface Outcome {
  readonly valuesUsed: ReadonlyMap<number, KnownValue>;
  readonly result: readonly TensorFacts[] | TensorweaveError;
}

export class CallInference {
  readonly #root: BareGraph;
  readonly #outcomes = new Map<GraphFunction, { count: number; byFacts: Map<string, Outcome[]> }>();
  readonly #active: string[] = [];

  constructor(root: BareGraph) {
    this.#root = root;
  }

  /** The function that an op of `caller` names. */
  find(caller: BareGraph, { name, attrs }: FunctionRef): GraphFunction | undefined {
    return (caller.library.get(name) ?? this.#root.library.watch(name))?.instantiate(attrs);
  }

  /** Undefined if the body is absent, or if the call is a recursive one. */
  infer(caller: BareGraph, ref: FunctionRef, given: readonly Argument[]): readonly TensorFacts[] | undefined {
    if (this.#active.length >= MAX_DEPTH || this.#active.includes(ref.name)) return undefined;
    const fn = this.find(caller, ref);
    if (!fn) return undefined;
    if (given.length !== fn.inputs.length) {
      throw invalidArgument(`function "${fn.name}" takes ${fn.inputs.length} arguments, got ${given.length}`);
    }
    const { result } = this.#outcomeOf(fn, given);
    if (isTensorweaveError(result)) throw result;
    return result;
  }

  #outcomeOf(fn: GraphFunction, given: readonly Argument[]): Outcome {
    const cache = this.#outcomes.get(fn) ?? { count: 0, byFacts: new Map<string, Outcome[]>() };
    this.#outcomes.set(fn, cache);
    const args = cache.count < MAX_INFERENCES_PER_FUNCTION ? given : given.map(() => UNKNOWN_FACTS);
    const key = factsKey(args);
    const candidates = cache.byFacts.get(key) ?? [];
    const fits = ({ valuesUsed }: Outcome): boolean =>
      [...valuesUsed].every(([index, value]) => sameKnownValue(value, valueOfArgument(args[index])));
    let outcome = candidates.find(fits);
    if (!outcome) {
      outcome = this.#inferBody(fn, args);
      cache.byFacts.set(key, [...candidates, outcome]);
      cache.count++;
    }
    return outcome;
  }

  #inferBody(fn: GraphFunction, args: readonly Argument[]): Outcome {
    const scope = new CallScope(this.#root, this, fn, args);
    const { valuesUsed } = scope;
    this.#active.push(fn.name);
    try {
      for (const op of fn.graph.operations) scope.factsOf(op);
      return { valuesUsed, result: fn.outputs.map(({ op, index }) => scope.factsOf(op)[index]) };
    } catch (cause) {
      return { valuesUsed, result: errorAt(`in function "${fn.name}"`, cause) };
    } finally {
      this.#active.pop();
    }
  }
}

/** A string that is equal for arguments of which the same is known. */
export function factsKey(args: readonly TensorFacts[]): string {
  return args.map(({ shape, handleData }) => `${shape}${formatHandleData(handleData)}`).join();
}

function valueOfArgument(argument: Argument): KnownValue {
  const value: Tensor | undefined = argument.value?.();
  return value ? { value } : { items: argument.partialValue?.() };
}

/** The shapes in a function's body for one call. They are kept apart from those of the body as a graph. */
export class CallScope extends ShapeScope {
  readonly valuesUsed = new Map<number, KnownValue>();
  protected readonly inferFunction: InferFunction;
  readonly #facts = new Map<Operation, readonly TensorFacts[]>();
  /** The shapes declared in a body are for the arguments that it was traced with, and TensorFlow allows others. */
  readonly #trustsDeclared: boolean;

  constructor(root: BareGraph, calls: CallInference, fn: GraphFunction, args: readonly Argument[]) {
    super(root);
    this.inferFunction = (ref, inputs) => calls.infer(fn.graph, ref, inputs);
    const parameters = fn.inputs.map((input) => ({
      shape: parameterShape(input),
      ...input.original.declared,
    }));
    const merged = args.map((argument, i) => mergeFacts(argument, parameters[i]));
    this.#trustsDeclared = merged.every((facts) => facts !== undefined);
    fn.inputs.forEach(({ op }, i) => {
      const { shape, handleData } = (this.#trustsDeclared && merged[i]) || args[i];
      this.store(op, [{ shape, handleData }]);
      this.values.assume(op, () => {
        const value = valueOfArgument(args[i]);
        this.valuesUsed.set(i, value);
        return value;
      });
    });
  }

  known(op: Operation): readonly TensorFacts[] | undefined {
    return this.#facts.get(op);
  }

  protected store(op: Operation, facts: readonly TensorFacts[]): void {
    this.#facts.set(op, facts);
  }

  protected applyDeclared({ declared }: GraphTensor, facts: TensorFacts): TensorFacts {
    const shape = this.#trustsDeclared ? (declared?.shape ?? null) : null;
    return {
      shape: facts.shape.isCompatibleWith(shape) ? facts.shape.merge(shape) : facts.shape,
      handleData: declared?.handleData ?? facts.handleData,
    };
  }
}

/** Merges an argument's facts with its parameter's; undefined if their shapes are incompatible. */
function mergeFacts(argument: TensorFacts, parameter: TensorFacts): TensorFacts | undefined {
  if (!argument.shape.isCompatibleWith(parameter.shape)) return undefined;
  let handleData: HandleData | undefined;
  try {
    handleData = parameter.handleData
      ? mergeHandleData(argument.handleData, parameter.handleData)
      : argument.handleData;
  } catch {
    return undefined;
  }
  return { shape: argument.shape.merge(parameter.shape), handleData };
}
