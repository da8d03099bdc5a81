// Cuts a tensor along its first axis, and joins the pieces again: what lists and tensor arrays are made with.
import {
  checkTensorSize,
  type DType,
  invalidArgument,
  sizeOf,
  slotsPerElement,
  Tensor,
} from '@tensorweave/tensor';
import { copyElements } from './move.js';
import { intsOf, requireMinRank, requireRank } from './operands.js';
import { vector, zeros } from './results.js';

function piece(x: Tensor, start: number, dims: readonly number[]): Tensor {
  const slots = slotsPerElement(x.dtype);
  return new Tensor(x.dtype, dims, x.values.slice(start * slots, (start + sizeOf(dims)) * slots));
}

/** `x[0]`, `x[1]`, and so on. */
export function rowsOf(x: Tensor): Tensor[] {
  const [count, ...dims] = requireMinRank(x, 1, 'the tensor');
  checkTensorSize('variant', count);
  const size = sizeOf(dims);
  return Array.from({ length: count }, (_, row) => piece(x, row * size, dims));
}

/** Runs of rows, of the given lengths, which must use up `x`. */
export function splitRows(x: Tensor, lengths: Tensor): Tensor[] {
  const [count, ...dims] = requireMinRank(x, 1, 'the tensor');
  requireRank(lengths, 1, 'lengths');
  const counts = intsOf(lengths);
  if (counts.some((length) => length < 0) || counts.reduce((sum, length) => sum + length, 0) !== count) {
    throw invalidArgument(`lengths must not be negative and must add up to ${count}, got [${counts}]`);
  }
  let start = 0;
  return counts.map((length) => {
    const run = piece(x, start, [length, ...dims]);
    start += run.size;
    return run;
  });
}

/** The elements of each part in turn, as a tensor of `dims`. A number in place of a part is that many zeros. */
export function joinParts(
  dtype: DType,
  dims: readonly number[],
  parts: readonly (Tensor | number)[],
): Tensor {
  const result = zeros(dtype, dims);
  let position = 0;
  for (const part of parts) {
    if (typeof part !== 'number') copyElements(part, 0, result, position, part.size);
    position += typeof part === 'number' ? part : part.size;
  }
  return result;
}

/** Row splits, from the length of each row. */
export function splitsFrom(lengths: readonly number[], dtype: DType): Tensor {
  const splits = [0];
  for (const [row, length] of lengths.entries()) splits.push(splits[row] + length);
  return vector(dtype, splits);
}
