// The elementwise functions, reductions and products of `keras.ops`, by the class that each leaves in a config.
import {
  type DType,
  integerRange,
  invalidArgument,
  isFloating,
  isInteger,
  type Tensor,
} from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import { dimOf, dimsOf, rankOf, upTo } from '../support.js';
import {
  type Axes,
  along,
  axesOf,
  deviation,
  expandAxes,
  flatten,
  moveAxes,
  norm,
  sortAlong,
  tensordot,
  variance,
} from './numpy.js';
import type { Operation, Operations } from './operation.js';
import { type Operand, promote, promoteToFloat, toDType, toFloat, toTensor, truth } from './promotion.js';

type Unary = (x: Tensor) => Tensor;
type Binary = (a: Tensor, b: Tensor) => Tensor;
type Reduction = (x: Tensor, axis?: Axes, keepDims?: boolean) => Tensor;

const unary = (fn: Unary): Operation => ['x', (x: Operand) => fn(toTensor(x))];
const floatUnary = (fn: Unary): Operation => ['x', (x: Operand) => fn(toFloat(x))];

const binary = (fn: Binary, convert = promote): Operation => [
  'x1|x x2|y',
  (a: Operand, b: Operand) => fn(...(convert(a, b) as [Tensor, Tensor])),
];
const floatBinary = (fn: Binary): Operation => binary(fn, promoteToFloat);
const logical = (fn: Binary): Operation => binary(fn, (...operands) => operands.map(truth));
const reduction = (fn: Reduction): Operation => ['x axis keepdims', fn];

const raw =
  (type: string) =>
  (...inputs: Tensor[]): Tensor =>
    tf.executeOp(type, inputs)[0];

/** NumPy sums and multiplies narrow integers in 32 bits. */
function accumulable(x: Tensor): Tensor {
  if (['bool', 'int8', 'int16'].includes(x.dtype)) return tf.cast(x, 'int32');
  return ['uint8', 'uint16'].includes(x.dtype) ? tf.cast(x, 'uint32') : x;
}

const extreme = (reduce: Reduction, ofBools: Reduction, ofTwo: Binary): Operation => [
  'x axis keepdims initial',
  (x: Tensor, axis?: Axes, keepDims?: boolean, initial?: number) => {
    const result = (x.dtype === 'bool' ? ofBools : reduce)(x, axis, keepDims);
    return initial === undefined ? result : ofTwo(result, toDType(initial, x.dtype));
  },
];

const indexOfExtreme = (find: (x: Tensor, axis: number) => Tensor): Operation => [
  'x axis keepdims',
  (x: Tensor, axis?: number, keepDims?: boolean) =>
    expandAxes(along(x, axis, find), keepDims ? axesOf(x, axis) : []),
];

const scan = (accumulate: (x: Tensor, axis: number) => Tensor): Operation => [
  'x axis dtype',
  (x: Tensor, axis?: number, dtype?: DType) =>
    along(tf.cast(x, dtype ?? (x.dtype === 'bool' ? 'int32' : x.dtype)), axis, accumulate),
];

const withoutNaN = (x: Tensor, filler: number): Tensor => tf.where(tf.isNaN(x), filler, x);

const nanMean: Reduction = (x, axis, keepDims) =>
  tf.div(
    tf.sum(withoutNaN(x, 0), axis, keepDims),
    tf.sum(tf.cast(tf.logicalNot(tf.isNaN(x)), x.dtype), axis, keepDims),
  );

const nanVariance: Reduction = (x, axis, keepDims) =>
  nanMean(tf.squaredDifference(x, nanMean(x, axis, true)), axis, keepDims);

const nanExtreme = (reduce: Reduction, filler: number): Operation =>
  reduction((x, axis, keepDims) =>
    tf.where(tf.all(tf.isNaN(x), axis, keepDims), Number.NaN, reduce(withoutNaN(x, filler), axis, keepDims)),
  );

function quantile(input: Tensor, q: Operand, axis?: Axes, method = 'linear', keepDims = false): Tensor {
  const axes = axesOf(input, axis);
  const moved = moveAxes(toFloat(input), axes, upTo(axes.length));
  const [sorted] = sortAlong(tf.reshape(moved, [-1, ...dimsOf(moved).slice(axes.length)]), 0);
  const position = tf.mul(toDType(q, 'float64'), tf.sub(toDType(dimOf(sorted, 0), 'float64'), 1));
  const at = (round: Unary): Tensor => tf.gather(sorted, tf.cast(round(position), 'int32'));
  const fraction = tf.cast(tf.sub(position, tf.floor(position)), sorted.dtype);
  const weight =
    method === 'midpoint'
      ? 0.5
      : expandAxes(
          fraction,
          upTo(rankOf(sorted) - 1).map((i) => -1 - i),
        );
  const round = { lower: tf.floor, higher: tf.ceil, nearest: tf.round }[method];
  const result = round ? at(round) : tf.add(at(tf.floor), tf.mul(tf.sub(at(tf.ceil), at(tf.floor)), weight));
  return expandAxes(result, keepDims ? axes.map((reduced) => reduced + rankOf(position)) : []);
}

function average(x: Operand, weights?: Operand, axis?: Axes): Tensor {
  if (weights === undefined) return tf.mean(toFloat(x), axis);
  const [values, shares] = promoteToFloat(x, weights);
  return rankOf(values) === rankOf(shares) || axis === undefined
    ? tf.div(tf.sum(tf.mul(values, shares), axis), tf.sum(shares, axis))
    : tf.div(tensordot(values, shares, [axis, 0]), tf.sum(shares));
}

function matmul(a: Tensor, b: Tensor): Tensor {
  if (rankOf(b) === 1) return tensordot(a, b, 1);
  return rankOf(a) === 1 ? tensordot(a, b, [0, -2]) : tf.matMul(a, b);
}

function dot(a: Tensor, b: Tensor): Tensor {
  if (rankOf(a) === 0 || rankOf(b) === 0) return tf.mul(a, b);
  return tensordot(a, b, [-1, rankOf(b) === 1 ? -1 : -2]);
}

function logAddExp(a: Tensor, b: Tensor): Tensor {
  const gap = tf.sub(a, b);
  // The gap of two infinities is NaN.
  return tf.where(tf.isNaN(gap), tf.add(a, b), tf.add(tf.maximum(a, b), tf.softplus(tf.neg(tf.abs(gap)))));
}

function isClose(a: Operand, b: Operand, rtol = 1e-5, atol = 1e-8, equalNaN = false): Tensor {
  const [x, y] = promote(a, b);
  if (!isFloating(x.dtype)) return tf.equal(x, y);
  const isNear = tf.lessEqual(tf.abs(tf.sub(x, y)), tf.add(atol, tf.mul(rtol, tf.abs(y))));
  return equalNaN ? tf.logicalOr(isNear, tf.logicalAnd(tf.isNaN(x), tf.isNaN(y))) : isNear;
}

const GREATEST_FLOAT: Partial<Record<DType, number>> = {
  float16: 65504,
  bfloat16: 3.3895313892515355e38,
  float32: 3.4028234663852886e38,
  float64: Number.MAX_VALUE,
};

function nanToNum(x: Tensor, nan = 0, posinf?: number, neginf?: number): Tensor {
  const greatest = GREATEST_FLOAT[x.dtype];
  if (greatest === undefined) return x;
  const finite = tf.where(tf.greater(x, 0), toDType(posinf ?? greatest, x.dtype), neginf ?? -greatest);
  return tf.where(tf.isInf(x), finite, withoutNaN(x, nan));
}

function round(x: Tensor, decimals = 0): Tensor {
  if (decimals === 0 || (decimals > 0 && isInteger(x.dtype))) return tf.round(x);
  return tf.cast(tf.div(tf.round(tf.mul(toFloat(x), 10 ** decimals)), 10 ** decimals), x.dtype);
}

export function saturateCast(x: Tensor, dtype: DType): Tensor {
  if (!isInteger(dtype)) return tf.cast(x, dtype);
  const [least, greatest] = integerRange(dtype).map(Number);
  return tf.cast(tf.clipByValue(tf.cast(x, 'float64'), least, greatest), dtype);
}

/**
 * Keras 3 on TensorFlow takes an addend with one long axis for a bias, and adds it along the last axis or else the
 * second, whichever has its size. That may not be where it would broadcast, but models were trained so.
 */
export function kerasAdd(a: Tensor, b: Tensor): Tensor {
  if (a.dtype === 'bool') return tf.logicalOr(a, b);
  const [size = null, ...others] = b.shape.dims?.filter((dim) => dim !== 1) ?? [];
  const rank = a.shape.rank ?? 0;
  const axis =
    rank > 1 && size !== null && others.length === 0
      ? [rank - 1, 1].find((at) => a.shape.dim(at) === size)
      : undefined;
  return tf.add(
    a,
    axis === undefined
      ? b
      : tf.reshape(
          b,
          upTo(rank - axis).map((i) => (i === 0 ? size : 1)),
        ),
  );
}

const invert: Unary = (x) => (x.dtype === 'bool' ? tf.logicalNot(x) : raw('Invert')(x));
const truncate: Unary = (x) => (isFloating(x.dtype) ? tf.where(tf.less(x, 0), tf.ceil(x), tf.floor(x)) : x);
const ignoringNaN = (pick: Binary): Operation =>
  binary((a, b) =>
    isFloating(a.dtype) ? tf.where(tf.isNaN(a), b, tf.where(tf.isNaN(b), a, pick(a, b))) : pick(a, b),
  );

export const KERAS_MATH: Operations = {
  Abs: unary(tf.abs),
  Absolute: unary(tf.abs),
  Fabs: floatUnary(tf.abs),
  Negative: unary(tf.neg),
  Sign: unary(tf.sign),
  Square: unary(tf.square),
  Reciprocal: unary(tf.reciprocal),
  Trunc: unary(truncate),
  Round: ['x decimals', round],
  Floor: floatUnary(tf.floor),
  Ceil: floatUnary(tf.ceil),
  Sqrt: floatUnary(tf.sqrt),
  Rsqrt: floatUnary(tf.rsqrt),
  Cbrt: floatUnary((x) => tf.mul(tf.sign(x), tf.pow(tf.abs(x), 1 / 3))),
  Exp: floatUnary(tf.exp),
  Exp2: floatUnary((x) => tf.pow(2, x)),
  Expm1: floatUnary(tf.expm1),
  Log: floatUnary(tf.log),
  Log2: floatUnary((x) => tf.div(tf.log(x), Math.LN2)),
  Log10: floatUnary((x) => tf.div(tf.log(x), Math.LN10)),
  Log1p: floatUnary(tf.log1p),
  Sin: floatUnary(tf.sin),
  Cos: floatUnary(tf.cos),
  Tan: floatUnary(tf.tan),
  Sinh: floatUnary(tf.sinh),
  Cosh: floatUnary(tf.cosh),
  Tanh: floatUnary(tf.tanh),
  Arcsin: floatUnary(tf.asin),
  Arccos: floatUnary(tf.acos),
  Arctan: floatUnary(tf.atan),
  Arcsinh: floatUnary(tf.asinh),
  Arccosh: floatUnary(tf.acosh),
  Arctanh: floatUnary(tf.atanh),
  Sinc: floatUnary((x) =>
    tf.where(tf.equal(x, 0), 1, tf.divNoNan(tf.sin(tf.mul(x, Math.PI)), tf.mul(x, Math.PI))),
  ),
  Deg2rad: floatUnary((x) => tf.mul(x, Math.PI / 180)),
  Rad2deg: floatUnary((x) => tf.mul(x, 180 / Math.PI)),
  Erf: floatUnary(tf.erf),
  Erfc: floatUnary(tf.erfc),
  Erfinv: floatUnary(raw('Erfinv')),
  I0: floatUnary(raw('BesselI0')),
  Real: unary(tf.real),
  Imag: unary(tf.imag),
  Conj: unary(tf.conj),
  Conjugate: unary(tf.conj),
  Isnan: floatUnary(tf.isNaN),
  Isinf: floatUnary(tf.isInf),
  Isfinite: floatUnary(tf.isFinite),
  Isposinf: floatUnary((x) => tf.equal(x, Number.POSITIVE_INFINITY)),
  Isneginf: floatUnary((x) => tf.equal(x, Number.NEGATIVE_INFINITY)),
  Signbit: unary((x) => tf.less(tf.bitcast(tf.cast(x, 'float32'), 'int32'), 0)),
  NanToNum: ['x nan posinf neginf', nanToNum],
  Clip: ['x x_min x_max', (x: Tensor, low: Operand, high: Operand) => tf.clipByValue(x, low, high)],
  Cast: ['x dtype', (x: Tensor, dtype: DType) => tf.cast(x, dtype)],
  SaturateCast: ['x dtype', saturateCast],

  Add: binary(kerasAdd),
  Subtract: binary(tf.sub),
  Multiply: binary((a, b) => (a.dtype === 'bool' ? tf.logicalAnd(a, b) : tf.mul(a, b))),
  Divide: floatBinary(tf.div),
  TrueDivide: floatBinary(tf.div),
  DivideNoNan: floatBinary(tf.divNoNan),
  FloorDivide: binary(tf.floorDiv),
  Mod: binary(tf.mod),
  Fmod: binary((a, b) => tf.mul(tf.sign(a), tf.mod(tf.abs(a), tf.abs(b)))),
  Power: binary(tf.pow),
  Maximum: binary(tf.maximum),
  Minimum: binary(tf.minimum),
  Fmax: ignoringNaN(tf.maximum),
  Fmin: ignoringNaN(tf.minimum),
  Arctan2: floatBinary(tf.atan2),
  Hypot: floatBinary((a, b) => tf.sqrt(tf.add(tf.square(a), tf.square(b)))),
  Ldexp: floatBinary((a, b) => tf.mul(a, tf.pow(2, b))),
  Nextafter: floatBinary(raw('NextAfter')),
  Heaviside: floatBinary((a, b) => tf.where(tf.equal(a, 0), b, tf.cast(tf.greater(a, 0), a.dtype))),
  Logaddexp: floatBinary(logAddExp),
  Logaddexp2: floatBinary((a, b) => tf.div(logAddExp(tf.mul(a, Math.LN2), tf.mul(b, Math.LN2)), Math.LN2)),

  Equal: binary(tf.equal),
  NotEqual: binary(tf.notEqual),
  Less: binary(tf.less),
  LessEqual: binary(tf.lessEqual),
  Greater: binary(tf.greater),
  GreaterEqual: binary(tf.greaterEqual),
  Isclose: ['x1 x2 rtol atol equal_nan', isClose],
  AllClose: ['x1 x2 rtol atol equal_nan', (...args: Parameters<typeof isClose>) => tf.all(isClose(...args))],
  LogicalNot: unary((x) => tf.logicalNot(truth(x))),
  LogicalAnd: logical(tf.logicalAnd),
  LogicalOr: logical(tf.logicalOr),
  LogicalXor: logical(tf.logicalXor),
  BitwiseNot: unary(invert),
  BitwiseInvert: unary(invert),
  BitwiseAnd: binary(tf.bitwiseAnd),
  BitwiseOr: binary(tf.bitwiseOr),
  BitwiseXor: binary(tf.bitwiseXor),
  LeftShift: binary(raw('LeftShift')),
  BitwiseLeftShift: binary(raw('LeftShift')),
  RightShift: binary(raw('RightShift')),
  BitwiseRightShift: binary(raw('RightShift')),

  Sum: reduction((x, ...rest) => tf.sum(accumulable(x), ...rest)),
  Prod: reduction((x, ...rest) => tf.prod(accumulable(x), ...rest)),
  Mean: reduction((x, ...rest) => tf.mean(toFloat(x), ...rest)),
  Average: ['x weights axis', average],
  Var: reduction(variance),
  Std: reduction(deviation),
  Max: extreme(tf.max, tf.any, tf.maximum),
  Amax: extreme(tf.max, tf.any, tf.maximum),
  Min: extreme(tf.min, tf.all, tf.minimum),
  Amin: extreme(tf.min, tf.all, tf.minimum),
  Ptp: reduction((...args) => tf.sub(tf.max(...args), tf.min(...args))),
  All: reduction((x, ...rest) => tf.all(truth(x), ...rest)),
  Any: reduction((x, ...rest) => tf.any(truth(x), ...rest)),
  CountNonzero: reduction((x, axis) => tf.sum(truth(x), axis)),
  Logsumexp: reduction(tf.logSumExp),
  Argmax: indexOfExtreme(tf.argMax),
  Argmin: indexOfExtreme(tf.argMin),
  Cumsum: scan(tf.cumsum),
  Cumprod: scan(tf.cumprod),
  Median: reduction((x, axis, keepDims) => quantile(x, 0.5, axis, 'linear', keepDims)),
  // Keras drops the method of this one.
  Quantile: [
    'x q axis keepdims',
    (x: Tensor, q: Operand, axis?: Axes, keepDims?: boolean) => quantile(x, q, axis, 'linear', keepDims),
  ],
  Percentile: [
    'x q axis method keepdims',
    (x: Tensor, q: Operand, axis?: Axes, method?: string, keepDims?: boolean) =>
      quantile(x, tf.div(toDType(q, 'float64'), 100), axis, method, keepDims),
  ],
  Nansum: reduction((x, ...rest) => tf.sum(withoutNaN(x, 0), ...rest)),
  Nanprod: reduction((x, ...rest) => tf.prod(withoutNaN(x, 1), ...rest)),
  Nanmean: reduction(nanMean),
  Nanvar: reduction(nanVariance),
  Nanstd: reduction((...args) => tf.sqrt(nanVariance(...args))),
  Nanmax: nanExtreme(tf.max, Number.NEGATIVE_INFINITY),
  Nanmin: nanExtreme(tf.min, Number.POSITIVE_INFINITY),
  Nancumsum: scan((x, axis) => tf.cumsum(withoutNaN(x, 0), axis)),
  Nancumprod: scan((x, axis) => tf.cumprod(withoutNaN(x, 1), axis)),
  Norm: [
    'x ord axis keepdims',
    (x: Tensor, order?: number | string, axis?: Axes, keepDims?: boolean) =>
      norm(toFloat(x), order, axesOf(x, axis), keepDims),
  ],

  Matmul: binary(matmul),
  Dot: binary(dot),
  Inner: binary((a, b) => tensordot(a, b, [-1, -1])),
  Vdot: binary((a, b) => tensordot(flatten(a), flatten(b), 1)),
  Outer: binary(tf.outerProduct),
  Tensordot: [
    'x1 x2 axes',
    (a: Operand, b: Operand, axes: number | Axes[] = 2) =>
      tensordot(...(promote(a, b) as [Tensor, Tensor]), axes),
  ],
  Einsum: [
    '*operands subscripts',
    (operands: Operand[], subscripts: string) => tf.einsum(subscripts, ...promote(...operands)),
  ],
  Cross: [
    'x1 x2 axisa axisb axisc',
    (a: Operand, b: Operand, ...[first = -1, second = -1, last = -1]: number[]) => {
      const [u, v] = promote(a, b).map((x, i) => moveAxes(x, i === 0 ? first : second, -1));
      const turned = (x: Tensor, turns: number): Tensor => tf.roll(x, -turns, -1);
      if (dimOf(u, -1) !== 3 || dimOf(v, -1) !== 3)
        throw invalidArgument('it takes vectors of three elements');
      return moveAxes(
        tf.sub(tf.mul(turned(u, 1), turned(v, 2)), tf.mul(turned(u, 2), turned(v, 1))),
        -1,
        last,
      );
    },
  ],
  CDist: floatBinary((a, b) => tf.norm(tf.sub(tf.expandDims(a, -2), tf.expandDims(b, -3)), 2, -1)),
  Det: floatUnary(tf.linalg.det),
  Logdet: floatUnary((x) => tf.executeOp('LogMatrixDeterminant', [x])[1]),
  Slogdet: ['x', (x: Tensor) => tf.executeOp('LogMatrixDeterminant', [x])],
  Inv: floatUnary(tf.linalg.inv),
  Pinv: ['x rcond', tf.linalg.pinv],
  Cholesky: [
    'x upper',
    (x: Tensor, isUpper = false) => moveAxes(tf.linalg.cholesky(x), -1, isUpper ? -2 : -1),
  ],
  Eigh: ['x', tf.linalg.eigh],
  Qr: ['x mode', (x: Tensor, mode?: string) => tf.linalg.qr(x, mode === 'complete')],
  Solve: ['a b', (a: Operand, b: Operand) => solving(tf.linalg.solve, a, b)],
  SolveTriangular: [
    'a b lower',
    (a: Operand, b: Operand, isLower = false) =>
      solving((matrix, rhs) => tf.linalg.triangularSolve(matrix, rhs, isLower), a, b),
  ],
  SVD: [
    'x full_matrices compute_uv',
    (x: Tensor, isFull = true, withVectors = true) => {
      const [s, u, v] = tf.linalg.svd(x, isFull);
      return withVectors ? [u, s, moveAxes(v, -1, -2)] : s;
    },
  ],
};

/** The right-hand side may be vectors. */
function solving(solve: Binary, a: Operand, b: Operand): Tensor {
  const [matrix, rhs] = promoteToFloat(a, b);
  return rankOf(rhs) < rankOf(matrix)
    ? tf.squeeze(solve(matrix, tf.expandDims(rhs, -1)), -1)
    : solve(matrix, rhs);
}
