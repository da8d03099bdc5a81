// Which ops make row-sparse tensors and keep them so. A planner asks too, and leaves those ops to the plain kernels.
import { deferredOf, sameDims, sizeOf, type Tensor } from '@tensorweave/tensor';
import type { SparseRows } from './sparse-rows.js';

/** @internal Undefined for a tensor in any other form. */
export function sparseRowsOf(x: Tensor): SparseRows | undefined {
  const deferred = deferredOf(x);
  return deferred && 'rows' in deferred ? (deferred as SparseRows) : undefined;
}

/** @internal Whether a sum of `count` elements into zeros of `size` is given in sparse form. */
export const isSparseSum = (count: number, size: number): boolean => size >= 2 ** 14 && count * 8 <= size;

/** What gradients go through on their way to an update: sums, scaling and clipping. */
const ELEMENTWISE = /^(Add(N|V2)?|Sub|Mul|RealDiv|Div(NoNan)?|Neg|Square|M(ax|in)imum|ClipByValue|Cast)$/;

/** @internal */
export const mayTakeSparse = (op: string): boolean => ELEMENTWISE.test(op) || op === 'Sum' || op === 'L2Loss';

/** @internal For an op that `mayTakeSparse`: whether its work on these inputs is that of their rows alone. */
export function takesSparse<Input extends { readonly dims: readonly number[] }>(
  op: string,
  inputs: readonly Input[],
  isSparse: (input: Input) => unknown,
): boolean {
  const dims = inputs.find(isSparse)?.dims;
  if (!dims) return false;
  if (op === 'Sum') return sizeOf(inputs[1].dims) === dims.length;
  return inputs.every((input) =>
    isSparse(input)
      ? sameDims(input.dims, dims)
      : op !== 'AddN' && input.dims.length <= dims.length && sizeOf(input.dims) === 1,
  );
}
