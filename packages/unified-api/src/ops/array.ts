// Shapes, and ops that leave the elements as they are.
import type { DType, ShapeLike, Tensor } from '@tensorweave/tensor';
import { op } from '../execute.js';
import type { TensorLike } from '../values.js';
import { type Axes, listOf, type ShapeArgument, shapeInput } from './support.js';

/** The dims as a vector, known whenever the function runs. `x.shape` is what is known while it is traced. */
export function shape(x: TensorLike, dtype: DType = 'int32'): Tensor {
  return op('Shape', [x], { out_type: dtype });
}

/** The number of elements, as a scalar. */
export function size(x: TensorLike, dtype: DType = 'int32'): Tensor {
  return op('Size', [x], { out_type: dtype });
}

/** The number of axes, as an int32 scalar. */
export function rank(x: TensorLike): Tensor {
  return op('Rank', [x]);
}

/** The same elements in another shape. One dim may be -1 or `null`, to take what is left. */
export function reshape(x: TensorLike, newShape: ShapeArgument): Tensor {
  return op('Reshape', [x, shapeInput(newShape, -1)]);
}

/** Adds an axis of size 1. */
export function expandDims(x: TensorLike, axis = 0): Tensor {
  return op('ExpandDims', [x, axis]);
}

/** Removes the given axes, which must have size 1; by default, all such axes. */
export function squeeze(x: TensorLike, axes?: Axes): Tensor {
  return op('Squeeze', [x], { squeeze_dims: listOf(axes ?? []) });
}

/** Repeats `x` along its axes of size 1, and along new leading axes, to fill a shape. */
export function broadcastTo(x: TensorLike, newShape: ShapeArgument): Tensor {
  return op('BroadcastTo', [x, shapeInput(newShape)]);
}

/** `x` itself, checked against a shape that the rest of a trace may then count on. */
export function ensureShape(x: TensorLike, expected: ShapeLike): Tensor {
  return op('EnsureShape', [x], { shape: expected });
}

/** The same value as a new tensor. */
export function identity(x: TensorLike): Tensor {
  return op('Identity', [x]);
}

export { identity as clone };

/** The same value, through which no gradient flows. */
export function stopGradient(x: TensorLike): Tensor {
  return op('StopGradient', [x]);
}

/** `x` itself, unless an element is NaN or infinite, which is an error with this message. */
export function checkNumerics(x: TensorLike, message = 'checkNumerics'): Tensor {
  return op('CheckNumerics', [x], { message });
}
