// Which ops have or read state, and so must not run a second time.
import {
  functionalKindOf,
  functionRefsOf,
  type GraphFunction,
  type GraphTensor,
  type Operation,
} from '@tensorweave/graph-core';
import { TensorweaveError } from '@tensorweave/tensor';

/** The functions that a call, branch or loop runs; a loop's are its test and its body. Undefined for any other op. */
export function functionsOf(op: Operation): GraphFunction[] | undefined {
  if (!functionalKindOf(op)) return undefined;
  return functionRefsOf(op).map(({ ref: { name, attrs } }) => {
    const fn = op.graph.getFunction(name, attrs);
    if (fn) return fn;
    throw new TensorweaveError('NOT_FOUND', `${op}: there is no function "${name}"`);
  });
}

/** Whether these functions, or any that they call, have a stateful op. The type of a call does not always tell. */
export function haveState(functions: readonly GraphFunction[]): boolean {
  const reached = new Set(functions);
  for (const { graph } of reached) {
    for (const op of graph.operations) {
      const callees = functionsOf(op);
      if (!callees && (op.def?.isStateful ?? true)) return true;
      for (const callee of callees ?? []) reached.add(callee);
    }
  }
  return false;
}

export function hasState(op: Operation): boolean {
  const functions = functionsOf(op);
  return functions ? haveState(functions) : (op.def?.isStateful ?? true);
}

/** The residuals of a body: the results of its stateful ops, which cannot be rematerialized. A handle is no value, and is left out. */
export function residualsOf({ graph }: Pick<GraphFunction, 'graph'>): GraphTensor[] {
  return graph.operations
    .filter((op) => op.outputCount > 0 && hasState(op))
    .flatMap((op) => op.outputs.filter(({ dtype }) => dtype !== 'resource'));
}
