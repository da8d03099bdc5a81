// Finds parts of a graph: what some ops need.

import type { Graph, GraphTensor, Operation } from '@tensorweave/graph-core';
import type { ValueSpec } from '@tensorweave/model-io';
import { traitsOf } from '@tensorweave/op-defs';

export const isPlaceholder = ({ type }: Operation): boolean => traitsOf(type).isPlaceholder === true;
export const isVariable = ({ type }: Operation): boolean => /^(VarHandleOp|Variable(V2)?)$/.test(type);

/** These ops and all that they need. The ops upstream of `fed` tensors are pruned. */
export function neededFor(
  results: Iterable<Operation>,
  fed?: { has(tensor: GraphTensor): boolean },
): Set<Operation> {
  const needed = new Set(results);
  for (const { inputs, controlInputs } of needed) {
    const sources = inputs.filter((input) => !fed?.has(input)).map((input) => input.op);
    for (const op of sources.concat(controlInputs)) needed.add(op);
  }
  return needed;
}

/** The ops behind a signature's inputs or outputs. An output may name an op that has no value. */
export function opsOf(graph: Graph, values: Readonly<Record<string, ValueSpec>>): Operation[] {
  const names = Object.values(values).flatMap((value) => value.tensorNames);
  return names.map((name) => graph.findOperation(name) ?? graph.getTensor(name).op);
}
