// Moves elements without looking at them, so one kernel serves every dtype. Positions count elements.
import { broadcastStrides, stridesOf } from '@tensorweave/op-defs';
import { allocate, type NumberArray, sameDims, sizeOf, slotsPerElement, Tensor } from '@tensorweave/tensor';

/** Below this, a loop beats making the view that `set` needs. */
const MIN_BULK_COPY = 32;

/** Copies `count` elements that lie a step apart, into a tensor that the kernel is still building. */
function copyLine(
  source: Tensor,
  from: number,
  fromStep: number,
  target: Tensor,
  to: number,
  toStep: number,
  count: number,
): void {
  const input = source.values as NumberArray;
  const output = target.values as NumberArray;
  if (source.dtype === 'float32') {
    // A loop that only ever sees one type of array runs several times faster.
    for (let i = 0; i < count; i++) output[to + i * toStep] = input[from + i * fromStep];
    return;
  }
  const slots = slotsPerElement(source.dtype);
  for (let slot = 0; slot < slots; slot++) {
    for (let i = 0; i < count; i++)
      output[(to + i * toStep) * slots + slot] = input[(from + i * fromStep) * slots + slot];
  }
}

/** Copies a run of elements into a tensor that the kernel is still building. */
export function copyElements(source: Tensor, from: number, target: Tensor, to: number, count: number): void {
  if (count < MIN_BULK_COPY || Array.isArray(source.values)) {
    copyLine(source, from, 1, target, to, 1, count);
  } else {
    const slots = slotsPerElement(source.dtype);
    const run = (source.values as NumberArray).subarray(from * slots, (from + count) * slots);
    (target.values as NumberArray).set(run, to * slots);
  }
}

/** A copy that the kernel may write to before it returns it. */
export function copyOf(x: Tensor): Tensor {
  return new Tensor(x.dtype, x.dims, x.values.slice());
}

/** A new tensor of `dims`, every element of which is the first of `value`. */
export function filled(value: Tensor, dims: readonly number[]): Tensor {
  const result = new Tensor(value.dtype, dims, allocate(value.dtype, sizeOf(dims)));
  if (slotsPerElement(value.dtype) === 1) (result.values as NumberArray).fill(value.values[0] as number);
  else copyLine(value, 0, 0, result, 0, 1, result.size);
  return result;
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
  // With no such run, the last axis moves as a line of spaced elements.
  const isSpaced = run === 1 && outer > 0;
  if (isSpaced) run = dims[--outer];
  const [fromStep, toStep] = [source.strides[outer], target.strides[outer]];
  const index = new Array<number>(outer).fill(0);
  let [from, to] = [source.offset, target.offset];
  for (let copied = 0; copied < size; copied += run) {
    if (isSpaced) copyLine(source.tensor, from, fromStep, target.tensor, to, toStep, run);
    else copyElements(source.tensor, from, target.tensor, to, run);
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

/** For each element of a tensor of `dims` broadcast to `target`, its position in the tensor. */
export function broadcastPositions(dims: readonly number[], target: readonly number[]): Int32Array {
  const positions = allocate('int32', sizeOf(dims)).map((_, i) => i);
  return broadcastTo(new Tensor('int32', dims, positions), target).values as Int32Array;
}
