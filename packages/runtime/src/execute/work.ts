// When there is no room to keep a plan: whether making one for a single run beats the plain kernels.
import type { RegionNode, RegionValue } from '@tensorweave/compiler';
import { sizeOf } from '@tensorweave/tensor';

/** What the plain kernels do in the time that it takes to plan a node, in elements. */
export const PLANNING_WORK = 2 ** 13;

const totalSize = (values: readonly RegionValue[]): number =>
  values.reduce((sum, { dims }) => sum + sizeOf(dims), 0);

/** Roughly the work of a node's plain kernel. For square matrices, a product's is a tenth of its multiplications. */
export function workOf({ op, inputs, outputs }: RegionNode): number {
  const written = totalSize(outputs);
  return /MatMul|Conv|Einsum/.test(op) ? written + (totalSize(inputs) * Math.sqrt(written)) / 20 : written;
}
