// Ops that move, repeat and pad elements.
import type { Tensor } from '@tensorweave/tensor';
import { convertToTensor, op } from '../execute.js';
import type { TensorLike } from '../values.js';
import { flag } from './checks.js';
import { conj } from './elementwise-cast.js';
import { type Axes, axesInput, upTo } from './support.js';

/**
 * Permutes the axes: axis `i` of the result is axis `permutation[i]` of `x`. By default it reverses them.
 * With `conjugate`, complex numbers are conjugated too.
 */
export function transpose(x: TensorLike, permutation?: TensorLike | null, conjugate = false): Tensor {
  const input = convertToTensor(x);
  const { rank } = input.shape;
  const reversed = (): TensorLike =>
    rank === null ? reverse(axesInput(input, null), 0) : upTo(rank).reverse();
  const result = op('Transpose', [input, permutation ?? reversed()]);
  return flag(conjugate, 'conjugate') ? conj(result) : result;
}

/** Reverses the order of the elements along the given axes. */
export function reverse(x: TensorLike, axes?: Axes): Tensor {
  const input = convertToTensor(x);
  return op('ReverseV2', [input, axesInput(input, typeof axes === 'number' ? [axes] : axes)]);
}

/** Repeats `x` along each axis as often as `multiples` says. */
export function tile(x: TensorLike, multiples: TensorLike): Tensor {
  return op('Tile', [x, multiples]);
}

/** Puts `[before, after]` copies of `value` around each axis. */
export function pad(x: TensorLike, paddings: TensorLike, value: TensorLike = 0): Tensor {
  return value === 0 ? op('Pad', [x, paddings]) : op('PadV2', [x, paddings, value]);
}

/** Pads with the mirror image of `x`, in which `symmetric` repeats the border and `reflect` does not. */
export function mirrorPad(x: TensorLike, paddings: TensorLike, mode: 'reflect' | 'symmetric'): Tensor {
  return op('MirrorPad', [x, paddings], { mode: String(mode).toUpperCase() });
}

/** Shifts elements along an axis, or along several by a shift each. Those that fall off one end come back at the other. */
export function roll(x: TensorLike, shift: TensorLike, axis: TensorLike = 0): Tensor {
  return op('Roll', [x, shift, axis]);
}

/** Moves channels into square blocks of pixels. */
export function depthToSpace(x: TensorLike, blockSize: number, dataFormat: 'NHWC' | 'NCHW' = 'NHWC'): Tensor {
  return op('DepthToSpace', [x], { block_size: blockSize, data_format: dataFormat });
}

/** Moves square blocks of pixels into channels. */
export function spaceToDepth(x: TensorLike, blockSize: number, dataFormat: 'NHWC' | 'NCHW' = 'NHWC'): Tensor {
  return op('SpaceToDepth', [x], { block_size: blockSize, data_format: dataFormat });
}

/** Pads the spatial axes, and moves each position within a block into the batch. */
export function spaceToBatchND(x: TensorLike, blockShape: TensorLike, paddings: TensorLike): Tensor {
  return op('SpaceToBatchND', [x, blockShape, paddings]);
}

/** Undoes `spaceToBatchND`. */
export function batchToSpaceND(x: TensorLike, blockShape: TensorLike, crops: TensorLike): Tensor {
  return op('BatchToSpaceND', [x, blockShape, crops]);
}
