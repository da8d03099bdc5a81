// Python's subscript on a tensor: `x[:, 1:, ..., None]`.
import type { Tensor } from '@tensorweave/tensor';
import { booleanMask, stridedSlice } from '@tensorweave/unified-api';
import { take } from './numpy.js';
import { isTensorOperand, type Operand, toDType, toTensor } from './promotion.js';

type Bound = number | Tensor | null | undefined;

interface Slice {
  readonly start?: Bound;
  readonly stop?: Bound;
  readonly step?: Bound;
}

/** Keras 2 writes a slice as its bounds, and Keras 3 puts them in `config`. Null is a new axis. */
export type Subscript =
  Bound | (Slice & { readonly class_name?: '__slice__' | '__ellipsis__'; readonly config?: Slice });

const index = (value: number | Tensor): number | Tensor =>
  typeof value === 'number' ? value : toDType(value, 'int32');

export function getItem(operand: Operand, key: Subscript | readonly Subscript[]): Tensor {
  const x = toTensor(operand);
  if (isTensorOperand(key) && key.dtype === 'bool') return booleanMask(x, key);
  if (isTensorOperand(key) && key.shape.rank !== 0) return take(x, key, 0);

  const items: readonly Subscript[] = Array.isArray(key) ? key : [key];
  const [begin, end, strides]: (number | Tensor)[][] = [[], [], []];
  let [beginMask, endMask, ellipsisMask, newAxisMask, shrinkMask] = [0, 0, 0, 0, 0];
  for (const [axis, item] of items.entries()) {
    const bit = 1 << axis;
    let bounds: Slice = {};
    if (item === null || item === undefined) newAxisMask |= bit;
    else if (typeof item === 'number' || isTensorOperand(item)) {
      shrinkMask |= bit;
      bounds = { start: item, stop: typeof item === 'number' ? item + 1 : item };
    } else if (item.class_name === '__ellipsis__') ellipsisMask |= bit;
    else {
      bounds = item.config ?? item;
      if ((bounds.start ?? null) === null) beginMask |= bit;
      if ((bounds.stop ?? null) === null) endMask |= bit;
    }
    begin.push(index(bounds.start ?? 0));
    end.push(index(bounds.stop ?? 0));
    strides.push(index(bounds.step ?? 1));
  }
  return stridedSlice(x, begin, end, strides, beginMask, endMask, ellipsisMask, newAxisMask, shrinkMask);
}
