// Quantized tensors in float32. The graph holds one as its *steps*: the stored integer less the zero point. So zero
// padding is right, a product needs no correction, and requantizing is a scale, a clamp and a rounding.
import type { GraphTensor } from '@tensorweave/graph-core';
import { type DType, integerRange, isInteger, type Tensor, tensor } from '@tensorweave/tensor';
import type { Quantization, TensorInfo } from '../file/tensor-info.js';
import type { Builder } from './builder.js';

/** Float32 has each of their values. */
export const isNarrowInteger = (dtype: DType): boolean => isInteger(dtype) && /8|16/.test(dtype);

/** The quantization of a tensor that is held as steps. One that has a scale per channel is held as its real values. */
export function gridOf({ dtype, quantization }: TensorInfo): Quantization | undefined {
  return quantization.length === 1 && isNarrowInteger(dtype) ? quantization[0] : undefined;
}

/** What a held value is multiplied by to give the real one. */
export const scaleOf = (info: TensorInfo): number => gridOf(info)?.scale ?? 1;

export const scaled = (b: Builder, x: GraphTensor, factor: number): GraphTensor =>
  factor === 1 ? x : b.op('Mul', [x, factor]);

export const shifted = (b: Builder, x: GraphTensor, term: number): GraphTensor =>
  term === 0 ? x : b.op('AddV2', [x, term]);

export function castTo(b: Builder, x: GraphTensor, DstT: DType): GraphTensor {
  if (x.dtype === DstT) return x;
  // The cast to int32 is compiled, and what is left is a block copy. A plain cast takes 10 ns for each element.
  const isNarrowing = x.dtype === 'float32' && isNarrowInteger(DstT);
  return b.op('Cast', [isNarrowing ? castTo(b, x, 'int32') : x], { DstT });
}

/** A held value as the integers that TFLite would store, in `dtype`. */
export function toStored(b: Builder, held: GraphTensor, info: TensorInfo, dtype = info.dtype): GraphTensor {
  return castTo(b, shifted(b, held, gridOf(info)?.zeroPoint ?? 0), dtype);
}

/** The inverse of `toStored`. */
export function fromStored(b: Builder, stored: GraphTensor, info: TensorInfo): GraphTensor {
  const grid = gridOf(info);
  return grid ? shifted(b, castTo(b, stored, 'float32'), -grid.zeroPoint) : castTo(b, stored, info.dtype);
}

export type Bounds = readonly [low: number, high: number];

export const UNBOUNDED: Bounds = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];

const storedRange = ({ dtype, isInt4 }: TensorInfo): number[] =>
  isInt4 ? [-8, 7] : integerRange(dtype).map(Number);

/** Rounds `x * scale`, within `bounds`, to the nearest value that a quantized tensor can have, and gives it as held. */
export function quantize(
  b: Builder,
  x: GraphTensor,
  info: TensorInfo,
  scale = 1,
  [low, high]: Bounds = UNBOUNDED,
): GraphTensor {
  if (info.quantization.length > 1) return quantizeChannels(b, scaled(b, x, scale), info);
  const [{ scale: step, zeroPoint }] = info.quantization;
  const [min, max] = storedRange(info);
  const range = [Math.max(min - zeroPoint, low / step), Math.min(max - zeroPoint, high / step)];
  const steps = b.op('Round', [b.op('ClipByValue', [scaled(b, x, scale / step), ...range])]);
  return gridOf(info) ? steps : castTo(b, shifted(b, steps, zeroPoint), info.dtype);
}

function quantizeChannels(b: Builder, x: GraphTensor, info: TensorInfo): GraphTensor {
  const { quantization, dims, quantizedAxis } = info;
  const shape = dims.slice(quantizedAxis).fill(1, 1);
  const each = (value: (channel: Quantization) => number): Tensor =>
    tensor(quantization.map(value), { dtype: 'float32', shape });
  const [low, high] = storedRange(info).map((bound) => each(({ zeroPoint }) => bound - zeroPoint));
  const scales = each(({ scale }) => scale);
  const steps = b.op('Round', [b.op('RealDiv', [x, scales])]);
  return b.op('Mul', [b.op('Minimum', [b.op('Maximum', [steps, low]), high]), scales]);
}
