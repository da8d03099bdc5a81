// Copies ops one by one, each after what it needs, where the caller decides what each becomes.
import { type GraphTensor, isBackEdge, type Operation, topologicalOrder } from '@tensorweave/graph-core';

/** What an op became: the tensors that its readers read, and the op that others wait for. */
export interface Copy {
  readonly op: Operation;
  readonly outputs: readonly GraphTensor[];
}

/** Calls `copy` for `roots` and their ancestors. A Merge is given its first input for a back edge, which is closed later. */
export function copyInOrder(
  roots: Iterable<Operation>,
  copy: (op: Operation, inputs: GraphTensor[], controlInputs: Operation[]) => Copy,
): { opOf(op: Operation): Operation; tensorOf(tensor: GraphTensor): GraphTensor } {
  const copies = new Map<Operation, Copy>();
  const opOf = (op: Operation): Operation => (copies.get(op) as Copy).op;
  const tensorOf = ({ op, index }: GraphTensor): GraphTensor => (copies.get(op) as Copy).outputs[index];
  const backEdges: [merge: Operation, index: number][] = [];
  for (const op of topologicalOrder(roots)) {
    const isForward = (input: GraphTensor): boolean => !isBackEdge(input.op, op);
    const inputs = op.inputs.map((input, index) => {
      if (isForward(input)) return tensorOf(input);
      backEdges.push([op, index]);
      return tensorOf(op.inputs.find(isForward) as GraphTensor);
    });
    copies.set(op, copy(op, inputs, [...new Set(op.controlInputs.map(opOf))]));
  }
  for (const [merge, index] of backEdges) opOf(merge).updateInput(index, tensorOf(merge.inputs[index]));
  return { opOf, tensorOf };
}
