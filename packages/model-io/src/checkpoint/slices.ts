// Slices: the boxes in which a large or partitioned tensor is stored.
import { int64ToNumber, type TensorSliceProto } from '@tensorweave/protos';
import {
  allocate,
  type DType,
  encodeUtf8,
  formatDims,
  invalidArgument,
  sizeOf,
  slotsPerElement,
  Tensor,
} from '@tensorweave/tensor';
import { toByteString } from '../bytes.js';
import { dataLoss } from '../errors.js';

/** Along one axis. With no length, the whole axis. */
export interface Extent {
  readonly start: number;
  readonly length?: number;
}

export type Slice = readonly Extent[];

export function sliceFromProto({ extent }: TensorSliceProto): Slice {
  return extent.map(({ start, length }) => ({
    start: int64ToNumber(start),
    length: length == null || int64ToNumber(length) === -1 ? undefined : int64ToNumber(length),
  }));
}

/** Parses the "shape and slice" of the saver ops: `10 4 5,5:-` is rows 5 to 9 of a 10 by 4 tensor. */
export function parseShapeAndSlice(text: string): { dims: number[]; slice: Slice } {
  const words = text.trim().split(/ +/);
  const extents = (words.pop() as string).split(':');
  if (
    !words.every((word) => /^\d+$/.test(word)) ||
    !extents.every((extent) => /^(-|\d+,\d+)$/.test(extent))
  ) {
    throw invalidArgument(`expected a shape and a slice such as "10 4 5,5:-", got "${text}"`);
  }
  const slice = extents.map((extent) => {
    const [start, length] = extent.split(',').map(Number);
    return extent === '-' ? { start: 0 } : { start, length };
  });
  return { dims: words.map(Number), slice };
}

/** The shape of a slice of a tensor with these dims. */
export function sliceDims(slice: Slice, dims: readonly number[]): number[] {
  const lengths = slice.map(({ length }, axis) => length ?? dims[axis]);
  const fits = ({ start }: Extent, axis: number): boolean =>
    start >= 0 && lengths[axis] >= 0 && start + lengths[axis] <= dims[axis];
  if (slice.length === dims.length && slice.every(fits)) return lengths;
  throw dataLoss(`a slice of shape ${formatDims(lengths)} does not fit in the shape ${formatDims(dims)}`);
}

/** Calls `visit` for each run of elements that is contiguous in both the slice and the whole. */
function forEachRun(
  slice: Slice,
  dims: readonly number[],
  visit: (inWhole: number, inSlice: number, length: number) => void,
): void {
  const lengths = sliceDims(slice, dims);
  let split = Math.max(dims.length - 1, 0);
  while (split > 0 && lengths[split] === dims[split]) split--;
  const run = sizeOf(lengths.slice(split));
  const strides = dims.map((_, axis) => sizeOf(dims.slice(axis + 1)));
  const origin = slice.reduce((sum, { start }, axis) => sum + start * strides[axis], 0);
  for (let inSlice = 0, size = sizeOf(lengths); inSlice < size; inSlice += run) {
    let inWhole = origin;
    for (let axis = split - 1, rest = inSlice / run; axis >= 0; rest = Math.floor(rest / lengths[axis--])) {
      inWhole += (rest % lengths[axis]) * strides[axis];
    }
    visit(inWhole, inSlice, run);
  }
}

function copyElements(from: Tensor, start: number, to: Tensor, at: number, count: number): void {
  const slots = slotsPerElement(from.dtype);
  const [source, target] = [from.values as Uint8Array, to.values as Uint8Array];
  if (from.dtype === 'string') for (let i = 0; i < count; i++) target[at + i] = source[start + i];
  else target.set(source.subarray(start * slots, (start + count) * slots), at * slots);
}

/** A tensor of zeros that its maker goes on to fill. */
export function blankTensor(dtype: DType, dims: readonly number[]): Tensor {
  return new Tensor(dtype, dims, allocate(dtype, sizeOf(dims)));
}

export function pasteSlice(whole: Tensor, slice: Slice, part: Tensor): void {
  forEachRun(slice, whole.dims, (inWhole, inSlice, length) =>
    copyElements(part, inSlice, whole, inWhole, length),
  );
}

export function cutSlice(whole: Tensor, slice: Slice): Tensor {
  const part = blankTensor(whole.dtype, sliceDims(slice, whole.dims));
  forEachRun(slice, whole.dims, (inWhole, inSlice, length) =>
    copyElements(whole, inWhole, part, inSlice, length),
  );
  return part;
}

/** Refuses slices that do not tile the tensor. */
export function checkTiling(slices: readonly Slice[], dims: readonly number[]): void {
  const covered = slices.reduce((sum, slice) => sum + sizeOf(sliceDims(slice, dims)), 0);
  if (covered !== sizeOf(dims)) throw dataLoss(`its slices hold ${covered} of its ${sizeOf(dims)} elements`);
}

/** A signed number in TensorFlow's ordered code: `n` bytes hold `7n` bits, after `n` bits that give the length. */
function orderedSigned(value: number): string {
  const number = BigInt(value);
  let length = 1;
  while (BigInt.asIntN(7 * length, number) !== number) length++;
  const lengthBits = ((1n << BigInt(length)) - 1n) << BigInt(7 * length);
  const code = BigInt.asUintN(8 * length, number) ^ lengthBits;
  return toByteString(
    Uint8Array.from({ length }, (_, i) => Number((code >> BigInt(8 * (length - 1 - i))) & 255n)),
  );
}

/** The key of a tensor in the index. */
export function tensorKey(name: string): string {
  return toByteString(encodeUtf8(name));
}

/** The key of a slice in the index. All start with a zero byte, which no tensor's name does. */
export function sliceKey(name: string, slice: Slice): string {
  const rank = slice.length === 0 ? '\0' : `\x01${String.fromCharCode(slice.length)}`;
  const extents = slice.map(({ start, length = -1 }) => orderedSigned(start) + orderedSigned(length));
  return `\0${tensorKey(name).replaceAll('\0', '\0\xff')}\0\x01${rank}${extents.join('')}`;
}
