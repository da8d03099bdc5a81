// Comparisons and boolean logic. The operands broadcast.
import type { Tensor } from '@tensorweave/tensor';
import { op } from '../execute.js';
import type { TensorLike } from '../values.js';

/** `a === b` */
export function equal(a: TensorLike, b: TensorLike): Tensor {
  return op('Equal', [a, b]);
}

/** `a !== b` */
export function notEqual(a: TensorLike, b: TensorLike): Tensor {
  return op('NotEqual', [a, b]);
}

/** `a < b` */
export function less(a: TensorLike, b: TensorLike): Tensor {
  return op('Less', [a, b]);
}

/** `a <= b` */
export function lessEqual(a: TensorLike, b: TensorLike): Tensor {
  return op('LessEqual', [a, b]);
}

/** `a > b` */
export function greater(a: TensorLike, b: TensorLike): Tensor {
  return op('Greater', [a, b]);
}

/** `a >= b` */
export function greaterEqual(a: TensorLike, b: TensorLike): Tensor {
  return op('GreaterEqual', [a, b]);
}

/** `a && b` */
export function logicalAnd(a: TensorLike, b: TensorLike): Tensor {
  return op('LogicalAnd', [a, b]);
}

/** `a || b` */
export function logicalOr(a: TensorLike, b: TensorLike): Tensor {
  return op('LogicalOr', [a, b]);
}

/** Whether exactly one of the two is true. */
export function logicalXor(a: TensorLike, b: TensorLike): Tensor {
  return op('NotEqual', [a, b], { T: 'bool' });
}

/** `!x` */
export function logicalNot(x: TensorLike): Tensor {
  return op('LogicalNot', [x]);
}

/** Whether each element is infinite. */
export function isInf(x: TensorLike): Tensor {
  return op('IsInf', [x]);
}

/** Whether each element is NaN. */
function isNotANumber(x: TensorLike): Tensor {
  return op('IsNan', [x]);
}

/** Whether each element is neither infinite nor NaN. */
function isFiniteNumber(x: TensorLike): Tensor {
  return op('IsFinite', [x]);
}

export { isFiniteNumber as isFinite, isNotANumber as isNaN };

/** `condition ? a : b`. For the positions of the true elements, see `argWhere`. */
export function where(condition: TensorLike, a: TensorLike, b: TensorLike): Tensor {
  return op('SelectV2', [condition, a, b]);
}
