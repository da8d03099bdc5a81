// Reading the lists that gradients are kept in.
import type { TensorHandle } from '@tensorweave/unified-api';
import { dtypeOf, run } from './ops.js';
import { shapeOf } from './shapes.js';

/** The element shape of a list whose elements may have any shape. */
export const ANY_SHAPE = -1;

/** An element with the dtype and shape of `model`; zeros if it was never set. */
export function itemLike(list: TensorHandle, index: TensorHandle, model: TensorHandle): TensorHandle {
  return run('TensorListGetItem', [list, index, shapeOf(model)], { element_dtype: dtypeOf(model) });
}
