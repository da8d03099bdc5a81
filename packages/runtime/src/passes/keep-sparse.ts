// Sparsity propagation: finds the values that kernels will give in row-sparse form, such as an embedding's gradient.
// The nodes that make and keep that form stay on plain kernels, since an engine would work on the dense elements.
import type { RegionNode } from '@tensorweave/compiler';
import { isSparseSum, mayTakeSparse, takesSparse } from '@tensorweave/kernels';
import { sizeOf } from '@tensorweave/tensor';
import { isSized, type Node, type Value } from '../program.js';

const isSparse = (value: object): boolean => (value as Value).isSparse;

/** Whether the node's kernel will work on rows alone. */
export function worksOnRows({ op, inputs, outputs }: RegionNode): boolean {
  const terms = op === 'UnsortedSegmentSum' ? inputs[0] : op === 'ScatterNd' ? inputs[1] : undefined;
  if (terms) return isSparseSum(sizeOf(terms.dims), sizeOf(outputs[0].dims));
  return inputs.some(isSparse) && mayTakeSparse(op) && takesSparse(op, inputs, isSparse);
}

/** The rule: marks the node's output, and keeps the node. */
export function markSparse(node: Node): undefined {
  if (isSized(node) && worksOnRows(node)) node.outputs[0].isSparse = sizeOf(node.outputs[0].dims) > 1;
}
