// Tensors made from a few numbers.
import {
  type DType,
  isInteger,
  type Scalar,
  type ShapeLike,
  type Tensor,
  type TensorValue,
  tensor,
} from '@tensorweave/tensor';
import { handBuiltContext } from '../context/current.js';
import { convertAll, op, ownDType } from '../execute.js';
import { asTensor, describe, dtypeOf, type TensorLike } from '../values.js';
import { reshape, shape as shapeOf } from './array.js';
import { concat } from './array-slice.js';
import { add, div, maximum, mul, sub } from './elementwise-binary.js';
import { cast } from './elementwise-cast.js';
import { equal, where } from './elementwise-logic.js';
import { narrowed, toDType, widened } from './precision.js';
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

const NARROWEST_FIRST: readonly DType[] = ['int32', 'int64', 'float16', 'bfloat16', 'float32', 'float64'];

/** The widest dtype of the tensors, in which a plain fraction counts as float32 beside integers. */
function dtypeOfRange(bounds: readonly TensorLike[]): DType {
  const [widest = 'float32'] = bounds
    .flatMap((bound) => ownDType(bound) ?? [])
    .sort((a, b) => NARROWEST_FIRST.indexOf(b) - NARROWEST_FIRST.indexOf(a));
  const hasFraction = bounds.some((bound) => typeof bound === 'number' && !Number.isInteger(bound));
  return hasFraction && isInteger(widest) ? 'float32' : widest;
}

/** From `start` up to, but without, `stop`. The dtype is the widest of the tensors among the arguments, or else float32. */
export function range(start: TensorLike, stop: TensorLike, step?: TensorLike, dtype?: DType): Tensor {
  if (stop === undefined) throw argumentError('range takes a start and a stop, as in range(0, n)');
  const isFalling = typeof start === 'number' && typeof stop === 'number' && stop < start;
  const bounds = [start, stop, step ?? (isFalling ? -1 : 1)];
  const type = dtype ?? dtypeOfRange(bounds);
  return op(
    'Range',
    bounds.map((bound) => toDType(bound, type)),
  );
}

/**
 * `count` evenly spaced numbers, of which the first is `start` and the last is `stop`. Ends that have axes broadcast,
 * and the steps go along a new first axis. Between integer tensors the result is float64.
 */
export function linspace(start: TensorLike, stop: TensorLike, count: TensorLike): Tensor {
  // The op has no gradient, and takes only scalars and a positive count.
  if (typeof start === 'number' && typeof stop === 'number' && typeof count === 'number' && count > 0)
    return op('LinSpace', [start, stop, count]);
  const ends = convertAll([start, stop]);
  const [first, last] = ends.map((end) => (isInteger(dtypeOf(end)) ? cast(end, 'float64') : widened(end)));
  const span = sub(last, first);
  const total = toDType(count, 'int32');
  const lastIndex = maximum(sub(total, 1), 1);
  const column = span.shape.dims?.map(() => 1) ?? onesLike(shapeOf(span));
  const indices = reshape(
    range(0, total, 1),
    Array.isArray(column) ? [-1, ...column] : concat([[-1], column]),
  );
  const step = div(span, cast(lastIndex, dtypeOf(span)));
  const stepped = add(first, mul(step, cast(indices, dtypeOf(span))));
  // The ends are exact, whatever the steps add up to.
  return narrowed(where(equal(indices, 0), first, where(equal(indices, lastIndex), last, stepped)), ends[0]);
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
  if (batchShape !== null && batchShape.length === undefined)
    throw argumentError(`the batch shape must be an array, got ${describe(batchShape)}`);
  const width = columns ?? rows;
  const matrix = oneHot(range(0, rows, 1, 'int32'), width, 1, 0, dtype);
  return batchShape?.length ? op('BroadcastTo', [matrix, [...batchShape, rows, width]]) : matrix;
}

/** A tensor of twice the rank, with `x` on its diagonal: for a vector, a matrix. */
export function diag(x: TensorLike): Tensor {
  return op('Diag', [x]);
}
