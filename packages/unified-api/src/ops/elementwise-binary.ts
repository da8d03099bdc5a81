// Arithmetic on pairs of elements. The operands broadcast, and plain data takes the other operand's dtype.
import { isInteger, type Tensor } from '@tensorweave/tensor';
import { convertAll, convertToTensor, op, ownDType } from '../execute.js';
import { dtypeOf, type TensorLike } from '../values.js';
import { checkList, fitTo } from './checks.js';

const isText = (value: TensorLike): boolean =>
  Array.isArray(value)
    ? isText(value[0])
    : typeof value === 'string' || (value as Tensor | undefined)?.dtype === 'string';

/** `a + b`, which for strings joins them. */
export function add(a: TensorLike, b: TensorLike): Tensor {
  return op(isText(a) || isText(b) ? 'Add' : 'AddV2', [a, b]);
}

/** `a - b` */
export function sub(a: TensorLike, b: TensorLike): Tensor {
  return op('Sub', [a, b]);
}

/** `a * b` */
export function mul(a: TensorLike, b: TensorLike): Tensor {
  return op('Mul', [a, b]);
}

/** `a / b`. Integers stay integers, and are rounded down. */
export function div(a: TensorLike, b: TensorLike): Tensor {
  const operands = convertAll([a, b]);
  return op(isInteger(dtypeOf(operands[0])) ? 'FloorDiv' : 'RealDiv', operands);
}

/** `a / b`, and 0 where `b` is 0. */
export function divNoNan(a: TensorLike, b: TensorLike): Tensor {
  return op('DivNoNan', [a, b]);
}

/** `floor(a / b)` */
export function floorDiv(a: TensorLike, b: TensorLike): Tensor {
  return op('FloorDiv', [a, b]);
}

/** The remainder of `floorDiv`, which has the sign of `b`. */
export function mod(a: TensorLike, b: TensorLike): Tensor {
  return op('FloorMod', [a, b]);
}

/** `a ** b` */
export function pow(a: TensorLike, b: TensorLike): Tensor {
  return op('Pow', [a, b]);
}

/** The greater of the two. */
export function maximum(a: TensorLike, b: TensorLike): Tensor {
  return op('Maximum', [a, b]);
}

/** The lesser of the two. */
export function minimum(a: TensorLike, b: TensorLike): Tensor {
  return op('Minimum', [a, b]);
}

/** `(a - b) ** 2` */
export function squaredDifference(a: TensorLike, b: TensorLike): Tensor {
  return op('SquaredDifference', [a, b]);
}

/** The angle of the point whose y is `a` and whose x is `b`. */
export function atan2(a: TensorLike, b: TensorLike): Tensor {
  return op('Atan2', [a, b]);
}

/** `a * log(b)`, and 0 where `a` is 0. */
export function xlogy(a: TensorLike, b: TensorLike): Tensor {
  return op('Xlogy', [a, b]);
}

/** `a & b` */
export function bitwiseAnd(a: TensorLike, b: TensorLike): Tensor {
  return op('BitwiseAnd', [a, b]);
}

/** `a | b` */
export function bitwiseOr(a: TensorLike, b: TensorLike): Tensor {
  return op('BitwiseOr', [a, b]);
}

/** `a ^ b` */
export function bitwiseXor(a: TensorLike, b: TensorLike): Tensor {
  return op('BitwiseXor', [a, b]);
}

/** The sum of tensors of one shape. */
export function addN(tensors: readonly TensorLike[]): Tensor {
  checkList(tensors, 'addN');
  return op('AddN', [...tensors]);
}

/** Brings each element into `[min, max]`. The bounds broadcast to the shape of `x`, unless that is a scalar. */
export function clipByValue(x: TensorLike, min: TensorLike, max: TensorLike): Tensor {
  const input = convertToTensor(x, ownDType([max, min]));
  const bound = (value: TensorLike, name: string): TensorLike =>
    input.shape.rank === 0 ? value : fitTo(convertToTensor(value, dtypeOf(input)), input, name);
  return maximum(minimum(input, bound(max, 'max')), bound(min, 'min'));
}
