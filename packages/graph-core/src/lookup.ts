// Questions about a graph that may be faulty, answered without throwing.
import { isTensorweaveError, TensorShape } from '@tensorweave/tensor';
import type { BareGraph } from './bare-graph.js';
import type { GraphTensor } from './graph-tensor.js';
import { outputIndex, splitReference } from './names.js';

/** The tensor named `op:index`, or the first output of the op so named. */
export function findTensor(graph: BareGraph, name: string): GraphTensor | undefined {
  const [opName, port] = splitReference(name);
  const op = graph.findOperation(opName);
  return op?.outputCount ? op.outputs[outputIndex(port)] : undefined;
}

/** What the op or tensor that had this name at the graph's version `since` is called now. A removed op's name stands. */
export function currentName(graph: BareGraph, name: string, since = 0): string {
  const [opName] = splitReference(name);
  const op = graph.builtIndex?.renamed.get(opName)?.find(({ version }) => version > since)?.op;
  return op && !op.isRemoved ? op.name + name.slice(opName.length) : name;
}

/** The tensor's shape, which is unknown if shape inference fails on the way to it. */
export function knownShape(tensor: GraphTensor): TensorShape {
  try {
    return tensor.shape;
  } catch (error) {
    if (isTensorweaveError(error)) return TensorShape.UNKNOWN;
    throw error;
  }
}
