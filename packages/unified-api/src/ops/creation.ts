// Tensors made from a few numbers.

import type { ShapeLike } from '@tensorweave/tensor';
import { type DType, type Scalar, type Tensor, type TensorValue, tensor } from '@tensorweave/tensor';
import { handBuiltContext } from '../context/current.js';
import { convertToTensor, op, ownDType } from '../execute.js';
import { asTensor, type TensorLike } from '../values.js';
import { cast } from './elementwise-cast.js';
import { argumentError, type ShapeArgument, shapeInput } from './support.js';

function ofRank(
  rank: number,
  values: TensorValue,
  shape: readonly number[] | null | undefined,
  dtype?: DType,
): Tensor {
  const result = tensor(values, { shape: shape ?? undefined, dtype });
  if (result.rank === rank) return result;
  throw argumentError(`expected values or a shape of rank ${rank}, got shape ${result.shape}`);
}

/** A tensor of rank 0. */
export function scalar(value: Scalar, dtype?: DType): Tensor {
  return ofRank(0, value, undefined, dtype);
}

/** A vector. */
export function tensor1d(values: TensorValue, dtype?: DType): Tensor {
  return ofRank(1, values, undefined, dtype);
}

/** A matrix, from nested arrays or from flat values and a shape. */
export function tensor2d(values: TensorValue, shape?: readonly number[] | null, dtype?: DType): Tensor {
  return ofRank(2, values, shape, dtype);
}

/** Like `tensor2d`, of rank 3. */
export function tensor3d(values: TensorValue, shape?: readonly number[] | null, dtype?: DType): Tensor {
  return ofRank(3, values, shape, dtype);
}

/** Like `tensor2d`, of rank 4. */
export function tensor4d(values: TensorValue, shape?: readonly number[] | null, dtype?: DType): Tensor {
  return ofRank(4, values, shape, dtype);
}

/** In a hand-built graph: an input, for a session to feed. */
export function placeholder(dtype: DType, shape: ShapeLike = null, name?: string): Tensor {
  const context = handBuiltContext();
  if (!context)
    throw argumentError('placeholder belongs inside withGraph; a traced function takes arguments');
  return asTensor(context.addNode('Placeholder', [], { name, attrs: { dtype, shape } }).outputs[0]);
}

/** A tensor whose every element is `value`. */
export function fill(shape: ShapeArgument, value: TensorLike, dtype?: DType): Tensor {
  return op('Fill', [shapeInput(shape), value], dtype && { T: dtype });
}

/** Zeros; for other dtypes, false or the empty string. */
export function zeros(shape: ShapeArgument, dtype: DType = 'float32'): Tensor {
  return fill(shape, dtype === 'string' ? '' : 0, dtype);
}

/** Ones; for bool, true. */
export function ones(shape: ShapeArgument, dtype: DType = 'float32'): Tensor {
  return fill(shape, 1, dtype);
}

/** Zeros with the dtype and shape of `x`. */
export function zerosLike(x: TensorLike): Tensor {
  return op('ZerosLike', [x]);
}

/** Ones with the dtype and shape of `x`. */
export function onesLike(x: TensorLike): Tensor {
  return op('OnesLike', [x]);
}

/** From `start` up to, but without, `stop`. The dtype is that of a tensor among the arguments, or else float32. */
export function range(start: TensorLike, stop: TensorLike, step?: TensorLike, dtype?: DType): Tensor {
  if (stop === undefined) throw argumentError('range takes a start and a stop, as in range(0, n)');
  const isFalling = typeof start === 'number' && typeof stop === 'number' && stop < start;
  const bounds = [start, stop, step ?? (isFalling ? -1 : 1)];
  const type = dtype ?? ownDType(bounds) ?? 'float32';
  return op(
    'Range',
    bounds.map((bound) => cast(convertToTensor(bound, type), type)),
  );
}

/** `count` evenly spaced numbers, of which the first is `start` and the last is `stop`. */
export function linspace(start: TensorLike, stop: TensorLike, count: TensorLike): Tensor {
  return op('LinSpace', [start, stop, count]);
}

/** Adds a last axis of `depth` elements, which are `offValue` but for an `onValue` at each index. */
export function oneHot(
  indices: TensorLike,
  depth: TensorLike,
  onValue: TensorLike = 1,
  offValue: TensorLike = 0,
  dtype?: DType,
): Tensor {
  return op('OneHot', [indices, depth, onValue, offValue], dtype && { T: dtype });
}

/** An identity matrix, or a batch of them. */
export function eye(
  rows: number,
  columns = rows,
  batchShape: readonly number[] = [],
  dtype: DType = 'float32',
): Tensor {
  const matrix = oneHot(range(0, rows, 1, 'int32'), columns, 1, 0, dtype);
  return batchShape.length === 0 ? matrix : op('BroadcastTo', [matrix, [...batchShape, rows, columns]]);
}

/** A tensor of twice the rank, with `x` on its diagonal: for a vector, a matrix. */
export function diag(x: TensorLike): Tensor {
  return op('Diag', [x]);
}
