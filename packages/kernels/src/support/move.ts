// Moves elements without looking at them, so one kernel serves every dtype. Positions count elements.
import { broadcastStrides, stridesOf } from '@tensorweave/op-defs';
import { allocate, type NumberArray, sameDims, sizeOf, slotsPerElement, Tensor } from '@tensorweave/tensor';

/** Below this, a loop beats making the view that `set` needs. */
const MIN_BULK_COPY = 32;

/** Copies a run of elements into a tensor that the kernel is still building. */
export function copyElements(source: Tensor, from: number, target: Tensor, to: number, count: number): void {
  const slots = slotsPerElement(source.dtype);
  const [input, output] = [source.values as NumberArray, target.values as NumberArray];
  if (count < MIN_BULK_COPY || Array.isArray(source.values)) {
    for (let i = 0; i < count * slots; i++) output[to * slots + i] = input[from * slots + i];
  } else {
    output.set(input.subarray(from * slots, (from + count) * slots), to * slots);
  }
}

/** Elements at `offset + sum(index[axis] * strides[axis])`, for each index below some dims. */
export interface StridedView {
  readonly tensor: Tensor;
  readonly offset: number;
  readonly strides: readonly number[];
}

/** Copies a block of `dims` from one view to another, in a tensor that the kernel is still building. */
export function copyStrided(dims: readonly number[], source: StridedView, target: StridedView): void {
  const size = sizeOf(dims);
  if (size === 0) return;
  // Trailing axes that are contiguous on both sides move as one run.
  let outer = dims.length;
  let run = 1;
  while (
    outer > 0 &&
    (dims[outer - 1] === 1 || (source.strides[outer - 1] === run && target.strides[outer - 1] === run))
  ) {
    run *= dims[--outer];
  }
  const index = new Array<number>(outer).fill(0);
  let [from, to] = [source.offset, target.offset];
  for (let copied = 0; copied < size; copied += run) {
    copyElements(source.tensor, from, target.tensor, to, run);
    for (let axis = outer - 1; axis >= 0; axis--) {
      const step = ++index[axis] < dims[axis] ? 1 : 1 - dims[axis];
      from += step * source.strides[axis];
      to += step * target.strides[axis];
      if (step === 1) break;
      index[axis] = 0;
    }
  }
}

/** A tensor of `dims` read from `x` with any strides, which may be negative or 0. */
export function readStrided(
  x: Tensor,
  dims: readonly number[],
  strides: readonly number[],
  offset = 0,
): Tensor {
  const result = new Tensor(x.dtype, dims, allocate(x.dtype, sizeOf(dims)));
  copyStrided(dims, { tensor: x, offset, strides }, { tensor: result, offset: 0, strides: stridesOf(dims) });
  return result;
}

/** `permutation` must be valid. */
export function transposed(x: Tensor, permutation: readonly number[]): Tensor {
  if (permutation.every((axis, i) => axis === i)) return x;
  const strides = stridesOf(x.dims);
  return readStrided(
    x,
    permutation.map((axis) => x.dims[axis]),
    permutation.map((axis) => strides[axis]),
  );
}

/** `x` must be broadcastable to `dims`. */
export function broadcastTo(x: Tensor, dims: readonly number[]): Tensor {
  return sameDims(x.dims, dims) ? x : readStrided(x, dims, broadcastStrides(x.dims, dims.length));
}

/** A tensor of `dims` whose `i`th block of `blockSize` elements is block `blocks[i]` of `x`, or zeros for -1. */
export function takeBlocks(
  x: Tensor,
  dims: readonly number[],
  blocks: ArrayLike<number>,
  blockSize = 1,
): Tensor {
  const result = new Tensor(x.dtype, dims, allocate(x.dtype, sizeOf(dims)));
  for (let i = 0; i < blocks.length; i++) {
    if (blocks[i] >= 0) copyElements(x, blocks[i] * blockSize, result, i * blockSize, blockSize);
  }
  return result;
}
