// Which ops do nothing but compute their outputs.
import {
  dependenciesFirst,
  functionalKindOf,
  functionRefsOf,
  functionsCalledBy,
  type GraphFunction,
  type Operation,
} from '@tensorweave/graph-core';
import { standardTypeOf, traitsOf } from '@tensorweave/op-defs';
import { isRefDType } from '@tensorweave/tensor';

/** TensorFlow does not mark these as stateful. */
const READS_FILES = /^(ReadFile|MatchingFiles|ImmutableConst)$/;

/** Whether the outputs follow from the values of the inputs alone. Reading a TF1 variable is not such an input. */
export function isPure(op: Operation): boolean {
  const { def, inputs, graph } = op;
  const { isPlaceholder, controlFlow } = traitsOf(op);
  const type = standardTypeOf(op) ?? '';
  return (
    def?.isStateful === false &&
    graph.ops.has(op.type) &&
    !isPlaceholder &&
    !controlFlow &&
    type !== 'ControlTrigger' &&
    !READS_FILES.test(type) &&
    !def.attrs.some(({ kind }) => kind === 'func') &&
    !inputs.some(({ dtype }) => isRefDType(dtype))
  );
}

/**
 * An op is inert if neither it nor any ancestor has an effect or takes part in TF1 control flow, so that ceasing to
 * depend on it changes nothing. No rewrite makes an inert op otherwise, so the answers stay safe.
 */
export class Inertness {
  readonly #ops = new Map<Operation, boolean>();
  readonly #functions = new Map<GraphFunction, boolean>();

  has(root: Operation): boolean {
    const known = this.#ops;
    // A loop's back edge ends at a Merge, where the search stops.
    const sourcesOf = (op: Operation): Operation[] =>
      traitsOf(op).controlFlow ? [] : op.inputs.map((input) => input.op).concat(op.controlInputs);
    const unknown = (op: Operation): boolean => !known.has(op);
    for (const op of dependenciesFirst([root].filter(unknown), (item) => sourcesOf(item).filter(unknown)))
      known.set(op, sourcesOf(op).every((source) => known.get(source)) && this.#isHarmless(op));
    return known.get(root) as boolean;
  }

  #isHarmless(op: Operation): boolean {
    if (!functionalKindOf(op))
      return isPure(op) || op.is('VarHandleOp') || traitsOf(op).isPlaceholder === true;
    const callees = functionsCalledBy(op);
    return callees.length === functionRefsOf(op).length && callees.every(({ fn }) => this.#hasFunction(fn));
  }

  #hasFunction(fn: GraphFunction): boolean {
    // While it is examined, a function that calls itself is not inert.
    if (!this.#functions.has(fn))
      this.#functions.set(fn, false).set(
        fn,
        fn.graph.operations.every((op) => this.has(op)),
      );
    return this.#functions.get(fn) as boolean;
  }
}
