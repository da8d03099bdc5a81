// A tensor of each dtype that has values.
import { type DType, dtypeSize, sizeOf, type Tensor, tensorFromBytes } from '@tensorweave/tensor';

export const EVERY_DTYPE: readonly DType[] = [
  ...(['float16', 'bfloat16', 'float32', 'float64', 'complex64', 'complex128', 'bool', 'string'] as const),
  ...(['int8', 'int16', 'int32', 'int64', 'uint8', 'uint16', 'uint32', 'uint64'] as const),
  ...(['qint8', 'qint16', 'qint32', 'quint8', 'quint16'] as const),
];

/** It uses every byte of its elements, high bits included, and its strings are not UTF-8. */
export function sampleOf(dtype: DType, shape: readonly number[]): Tensor {
  const bytes = (length: number): Uint8Array =>
    Uint8Array.from({ length }, (_, i) => (dtype === 'bool' ? (i + 1) % 2 : (0xf1 + 37 * i) & 0xfb));
  const size = sizeOf(shape);
  const content =
    dtype === 'string'
      ? Array.from({ length: size }, (_, i) => bytes(5 - i))
      : bytes(size * dtypeSize(dtype));
  return tensorFromBytes(content, { dtype, shape });
}
