// Decodes the content of a constant.
import {
  checkTensorSize,
  dtypeSize,
  isInteger,
  type NumberArray,
  sizeOf,
  Tensor,
  tensorFromBytes,
} from '@tensorweave/tensor';
import { corrupt } from '../errors.js';
import { densePositions } from './sparse.js';
import type { TensorInfo } from './tensor-info.js';

/** An empty tensor needs no content. */
export const isConstant = ({ content, dims, isVariable }: TensorInfo): boolean =>
  !isVariable && (content.length > 0 || dims.includes(0));

/** A count, the offset of each string and of the end, and then their bytes. */
function stringsIn(content: Uint8Array, count: number): Uint8Array[] {
  if (content.length < 4 * (count + 2) && count > 0)
    throw corrupt(`${content.length} bytes cannot hold ${count} strings`);
  const view = new DataView(content.buffer, content.byteOffset, content.length);
  return Array.from({ length: count }, (_, i) => {
    const [start, end] = [view.getUint32(4 * i + 4, true), view.getUint32(4 * i + 8, true)];
    if (start > end || end > content.length)
      throw corrupt(`a string takes bytes ${start} to ${end} of ${content.length}`);
    return content.subarray(start, end);
  });
}

/** The low half of a byte comes first. */
function widenInt4(content: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(2 * content.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = (content[i >> 1] << (i & 1 ? 24 : 28)) >> 28;
  return bytes;
}

function denseBytes({ content, isInt4, dtype, dims, sparsity }: TensorInfo): Uint8Array {
  const stored = isInt4 ? widenInt4(content) : content;
  const width = dtypeSize(dtype);
  const positions = sparsity && densePositions(dims, sparsity, stored.length);
  const needed = (positions?.length ?? sizeOf(dims)) * width;
  if (stored.length < needed)
    throw corrupt(`${dtype}[${dims}] needs ${needed} bytes, and has ${stored.length}`);
  if (!positions) return stored.subarray(0, needed);
  const dense = new Uint8Array(sizeOf(dims) * width);
  for (const [i, position] of positions.entries())
    for (let byte = 0; byte < width; byte++) dense[position * width + byte] = stored[i * width + byte];
  return dense;
}

/** The elements as the file has them, made dense. */
export function storedConstant(info: TensorInfo): Tensor {
  const { dtype, dims, content } = info;
  if (info.sparsity) checkTensorSize(dtype, sizeOf(dims));
  const bytes = dtype === 'string' ? stringsIn(content, sizeOf(dims)) : denseBytes(info);
  return tensorFromBytes(bytes, { dtype, shape: dims });
}

/** The numbers that a constant stands for, as float32. */
export function dequantizedConstant(info: TensorInfo): Tensor {
  const { dtype, dims, quantization, quantizedAxis } = info;
  const { values, size } = storedConstant(info);
  if (values instanceof Float32Array && !dtype.startsWith('complex'))
    return new Tensor('float32', dims, values);
  if (!isInteger(dtype)) throw corrupt(`the weights "${info.name}" are ${dtype}`);
  checkTensorSize('float32', size);
  const floats = dtype.endsWith('64')
    ? Float32Array.from(values as BigInt64Array, Number)
    : new Float32Array(values as NumberArray);
  const run = quantization.length > 1 ? sizeOf(dims.slice(quantizedAxis + 1)) : size;
  for (let start = 0, channel = 0; start < size && quantization.length > 0; start += run, channel++) {
    const { scale, zeroPoint } = quantization[channel % quantization.length];
    for (let i = start; i < start + run; i++) floats[i] = (floats[i] - zeroPoint) * scale;
  }
  return new Tensor('float32', dims, floats);
}

/** A float32 tensor with its first axis moved to `axis`, which is how TFLite's filters differ from TensorFlow's. */
export function withFirstAxisAt(weights: Tensor, axis: number): Tensor {
  const [first, ...others] = weights.dims;
  const [passed, inner] = [sizeOf(others.slice(0, axis)), sizeOf(others.slice(axis))];
  const [from, to] = [weights.values as Float32Array, new Float32Array(weights.size)];
  for (let at = 0; at < to.length; ) {
    const row = Math.floor(at / (first * inner));
    for (let column = 0; column < first; column++)
      for (let i = 0; i < inner; i++) to[at++] = from[(column * passed + row) * inner + i];
  }
  return new Tensor('float32', others.toSpliced(axis, 0, first), to);
}
