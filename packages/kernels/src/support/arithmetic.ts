// Arithmetic on any numeric dtype, so that a sum, product or scatter is written once for numbers, bigints
// and complex numbers. Floats are worked in float64 and rounded at the end; integers wrap.
import {
  allocate,
  type Complex,
  checkTensorSize,
  type DType,
  dtypeKind,
  integerRange,
  type NumberArray,
  Tensor,
  TensorweaveError,
  type TypedArray,
} from '@tensorweave/tensor';
import { isBigInt, numbersOf } from './operands.js';
import { fromNumbers } from './results.js';

export type Value = number | bigint | Complex;

/** An array that a kernel works in. */
export interface Workspace<V = Value> {
  readonly length: number;
  [index: number]: V;
}

export interface Arithmetic<V = Value> {
  readonly zero: V;
  readonly one: V;
  /** Where a maximum and a minimum start: the infinities, or the ends of an integer's range. */
  readonly lowest: V;
  readonly highest: V;
  add(a: V, b: V): V;
  subtract(a: V, b: V): V;
  multiply(a: V, b: V): V;
  /** Truncates for integers, whose divisor must not be 0. */
  divide(a: V, b: V): V;
  /** These pass NaN on. Complex numbers have no order. */
  min(a: V, b: V): V;
  max(a: V, b: V): V;
  conjugate(a: V): V;
  fromNumber(value: number): V;
  /** A tensor's elements, not to be written. */
  read(x: Tensor): Readonly<Workspace<V>>;
  filled(size: number, value: V): Workspace<V>;
  /** Takes over a workspace from `filled`. */
  toTensor(dims: readonly number[], values: Workspace<V>): Tensor;
}

function floatArithmetic(dtype: DType): Arithmetic<number> {
  return {
    zero: 0,
    one: 1,
    lowest: Number.NEGATIVE_INFINITY,
    highest: Number.POSITIVE_INFINITY,
    add: (a, b) => a + b,
    subtract: (a, b) => a - b,
    multiply: (a, b) => a * b,
    divide: (a, b) => a / b,
    min: (a, b) => Math.min(a, b),
    max: (a, b) => Math.max(a, b),
    conjugate: (a) => a,
    fromNumber: (value) => value,
    read: numbersOf,
    filled: (size, value) => allocate('float64', size).fill(value),
    toTensor: (dims, values) => fromNumbers(dtype, dims, values),
  };
}

/** Results are exact in their low 32 bits, which is all that storing one keeps. */
function integerArithmetic(dtype: DType): Arithmetic<number> {
  const [lowest, highest] = integerRange(dtype).map(Number);
  return {
    ...floatArithmetic(dtype),
    lowest,
    highest,
    add: (a, b) => (a + b) | 0,
    subtract: (a, b) => (a - b) | 0,
    multiply: Math.imul,
    divide: (a, b) => Math.trunc(a / b),
    filled: (size, value) => (allocate(dtype, size) as NumberArray).fill(value),
    toTensor: (dims, values) => new Tensor(dtype, dims, values as NumberArray),
  };
}

function bigintArithmetic(dtype: DType): Arithmetic<bigint> {
  const [lowest, highest] = integerRange(dtype);
  const wrap = dtype === 'int64' ? BigInt.asIntN : BigInt.asUintN;
  return {
    zero: 0n,
    one: 1n,
    lowest,
    highest,
    add: (a, b) => wrap(64, a + b),
    subtract: (a, b) => wrap(64, a - b),
    multiply: (a, b) => wrap(64, a * b),
    divide: (a, b) => a / b,
    min: (a, b) => (b < a ? b : a),
    max: (a, b) => (b > a ? b : a),
    conjugate: (a) => a,
    fromNumber: BigInt,
    read: (x) => x.values as BigInt64Array,
    filled: (size, value) => (allocate(dtype, size) as BigInt64Array).fill(value),
    toTensor: (dims, values) => new Tensor(dtype, dims, values as TypedArray),
  };
}

function unordered(): never {
  throw new TensorweaveError('UNIMPLEMENTED', 'complex numbers have no order');
}

function complexArithmetic(dtype: DType): Arithmetic<Complex> {
  return {
    zero: { re: 0, im: 0 },
    one: { re: 1, im: 0 },
    lowest: { re: Number.NEGATIVE_INFINITY, im: 0 },
    highest: { re: Number.POSITIVE_INFINITY, im: 0 },
    add: (a, b) => ({ re: a.re + b.re, im: a.im + b.im }),
    subtract: (a, b) => ({ re: a.re - b.re, im: a.im - b.im }),
    multiply: (a, b) => ({ re: a.re * b.re - a.im * b.im, im: a.re * b.im + a.im * b.re }),
    divide(a, b) {
      // Scaling keeps the squares from overflowing.
      const scale = Math.max(Math.abs(b.re), Math.abs(b.im));
      const [re, im] = [b.re / scale, b.im / scale];
      const norm = (re * re + im * im) * scale;
      return { re: (a.re * re + a.im * im) / norm, im: (a.im * re - a.re * im) / norm };
    },
    min: unordered,
    max: unordered,
    conjugate: ({ re, im }) => ({ re, im: -im }),
    fromNumber: (re) => ({ re, im: 0 }),
    read(x) {
      const parts = numbersOf(x);
      return Array.from({ length: x.size }, (_, i) => ({ re: parts[2 * i], im: parts[2 * i + 1] }));
    },
    filled(size, value) {
      checkTensorSize('variant', size);
      return new Array<Complex>(size).fill(value);
    },
    toTensor(dims, values) {
      const parts = allocate(dtype, values.length) as NumberArray;
      for (let i = 0; i < values.length; i++) [parts[2 * i], parts[2 * i + 1]] = [values[i].re, values[i].im];
      return new Tensor(dtype, dims, parts);
    },
  };
}

const cache = new Map<DType, Arithmetic>();

function create(dtype: DType): Arithmetic {
  if (isBigInt(dtype)) return bigintArithmetic(dtype);
  const kind = dtypeKind(dtype);
  if (kind === 'float') return floatArithmetic(dtype);
  if (kind === 'int' || kind === 'uint') return integerArithmetic(dtype);
  if (kind === 'complex') return complexArithmetic(dtype);
  throw new TensorweaveError('UNIMPLEMENTED', `there is no arithmetic on ${dtype}`);
}

export function arithmeticOf(dtype: DType): Arithmetic {
  const arithmetic = cache.get(dtype) ?? create(dtype);
  cache.set(dtype, arithmetic);
  return arithmetic;
}
