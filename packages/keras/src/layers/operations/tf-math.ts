// TensorFlow's elementwise functions, reductions and products, by the name that a TFOpLambda has for each.
import { type DType, isInteger, type Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import { saturateCast } from './keras-math.js';
import { type Axes, deviation, moveAxes, norm, tensordot, variance } from './numpy.js';
import type { Operation, Operations } from './operation.js';
import { type Operand, promote, toDType, toTensor, truth } from './promotion.js';

type Binary = (a: Tensor, b: Tensor) => Tensor;

const unary = (type: string): Operation => ['x', (x: Tensor) => tf.executeOp(type, [x])];

const binary = (fn: string | Binary): Operation => [
  'x y|other',
  (x: Operand, y: Operand) => {
    const [a, b] = promote(x, y);
    return typeof fn === 'string' ? tf.executeOp(fn, [a, b]) : fn(a, b);
  },
];

const reduction = (fn: (x: Tensor, axis?: Axes, keepDims?: boolean) => Tensor): Operation => [
  'input_tensor axis|reduction_indices keepdims|keep_dims',
  fn,
];

const indexOfExtreme = (type: string): Operation => [
  'input axis|dimension output_type',
  (x: Tensor, axis = 0, dtype: DType = 'int64') => tf.executeOp(type, [x, axis], { output_type: dtype }),
];

/** Python's `/` divides wide integers in float64. */
const inexact = (x: Tensor): Tensor =>
  isInteger(x.dtype) ? tf.cast(x, /8|16/.test(x.dtype) ? 'float32' : 'float64') : x;

const trueDivide: Binary = (a, b) => tf.div(inexact(a), inexact(b));

const matMul = (a: Operand, b: Operand, ...flags: (boolean | undefined)[]): Tensor =>
  tf.matMul(...(promote(a, b) as [Tensor, Tensor]), flags[0] || flags[2], flags[1] || flags[3]);

export const TF_MATH: Operations = {
  'math.abs': ['x', (x: Tensor) => tf.abs(x)],
  'math.negative': unary('Neg'),
  'math.sign': unary('Sign'),
  'math.square': unary('Square'),
  'math.reciprocal': unary('Reciprocal'),
  'math.sqrt': unary('Sqrt'),
  'math.rsqrt': unary('Rsqrt'),
  'math.floor': unary('Floor'),
  'math.ceil': unary('Ceil'),
  'math.round': unary('Round'),
  'math.rint': unary('Rint'),
  'math.exp': unary('Exp'),
  'math.expm1': unary('Expm1'),
  'math.log': unary('Log'),
  'math.log1p': unary('Log1p'),
  'math.sin': unary('Sin'),
  'math.cos': unary('Cos'),
  'math.tan': unary('Tan'),
  'math.sinh': unary('Sinh'),
  'math.cosh': unary('Cosh'),
  'math.tanh': unary('Tanh'),
  'math.asin': unary('Asin'),
  'math.acos': unary('Acos'),
  'math.atan': unary('Atan'),
  'math.asinh': unary('Asinh'),
  'math.acosh': unary('Acosh'),
  'math.atanh': unary('Atanh'),
  'math.erf': unary('Erf'),
  'math.erfc': unary('Erfc'),
  'math.erfinv': unary('Erfinv'),
  'math.lgamma': unary('Lgamma'),
  'math.digamma': unary('Digamma'),
  'math.sigmoid': unary('Sigmoid'),
  'math.softplus': unary('Softplus'),
  'math.log_sigmoid': ['x', tf.logSigmoid],
  'math.is_nan': unary('IsNan'),
  'math.is_inf': unary('IsInf'),
  'math.is_finite': unary('IsFinite'),
  'math.logical_not': unary('LogicalNot'),
  'math.real': ['input', tf.real],
  'math.imag': ['input', tf.imag],
  'math.conj': ['x', tf.conj],
  'math.angle': unary('Angle'),
  'bitwise.invert': unary('Invert'),
  cast: ['x dtype', tf.cast],
  'dtypes.saturate_cast': ['value dtype', saturateCast],
  clip_by_norm: [
    't clip_norm axes',
    (x: Tensor, limit: Operand, axes?: Axes) =>
      tf.div(tf.mul(x, limit), tf.maximum(tf.norm(x, 'euclidean', axes, true), limit)),
  ],
  clip_by_value: ['t clip_value_min clip_value_max', tf.clipByValue],

  '__operators__.add': binary(tf.add),
  '__operators__.eq': binary('Equal'),
  '__operators__.ne': binary('NotEqual'),
  'math.add': binary(tf.add),
  'math.subtract': binary('Sub'),
  'math.multiply': binary('Mul'),
  'math.scalar_mul': ['scalar x', (scalar: Operand, x: Tensor) => tf.mul(scalar, x)],
  'math.multiply_no_nan': binary('MulNoNan'),
  'math.divide': binary(trueDivide),
  'math.truediv': binary(trueDivide),
  realdiv: binary('RealDiv'),
  'math.divide_no_nan': binary((a, b) => tf.divNoNan(inexact(a), inexact(b))),
  'math.floordiv': binary('FloorDiv'),
  floor_div: binary('FloorDiv'),
  'math.floormod': binary('FloorMod'),
  'math.pow': binary('Pow'),
  'math.maximum': binary('Maximum'),
  'math.minimum': binary('Minimum'),
  'math.squared_difference': binary('SquaredDifference'),
  'math.xlogy': binary('Xlogy'),
  'math.atan2': ['y x', tf.atan2],
  'math.equal': binary('Equal'),
  'math.not_equal': binary('NotEqual'),
  'math.less': binary('Less'),
  'math.less_equal': binary('LessEqual'),
  'math.greater': binary('Greater'),
  'math.greater_equal': binary('GreaterEqual'),
  'math.logical_and': binary('LogicalAnd'),
  'math.logical_or': binary('LogicalOr'),
  'math.logical_xor': binary(tf.logicalXor),
  'bitwise.bitwise_and': binary('BitwiseAnd'),
  'bitwise.bitwise_or': binary('BitwiseOr'),
  'bitwise.bitwise_xor': binary('BitwiseXor'),
  'bitwise.left_shift': binary('LeftShift'),
  'bitwise.right_shift': binary('RightShift'),
  'dtypes.complex': ['real imag', tf.complex],
  'math.add_n': ['inputs', tf.addN],

  'math.reduce_sum': reduction(tf.sum),
  'math.reduce_prod': reduction(tf.prod),
  'math.reduce_mean': reduction(tf.mean),
  'math.reduce_max': reduction(tf.max),
  'math.reduce_min': reduction(tf.min),
  'math.reduce_all': reduction(tf.all),
  'math.reduce_any': reduction(tf.any),
  'math.reduce_variance': reduction(variance),
  'math.reduce_std': reduction(deviation),
  'math.reduce_logsumexp': reduction(tf.logSumExp),
  'math.reduce_euclidean_norm': reduction((x, axis, keepDims) => tf.norm(x, 'euclidean', axis, keepDims)),
  'math.count_nonzero': [
    'input axis keepdims dtype',
    (x: Tensor, axis?: Axes, keepDims?: boolean, dtype: DType = 'int64') =>
      tf.cast(tf.sum(truth(x), axis, keepDims), dtype),
  ],
  'math.argmax': indexOfExtreme('ArgMax'),
  'math.argmin': indexOfExtreme('ArgMin'),
  'math.cumsum': ['x axis exclusive reverse', tf.cumsum],
  'math.cumprod': ['x axis exclusive reverse', tf.cumprod],
  'math.l2_normalize': ['x axis|dim epsilon', tf.l2Normalize],
  'math.unsorted_segment_sum': [
    'data segment_ids num_segments',
    (data: Tensor, ids: Operand, count: Operand) =>
      tf.unsortedSegmentSum(data, toTensor(ids), toDType(count, 'int32')),
  ],
  norm: ['tensor ord axis keepdims|keep_dims', norm],
  'linalg.normalize': [
    'tensor ord axis',
    (x: Tensor, order?: number | string, axis?: Axes) => {
      const length = norm(x, order, axis, true);
      return [tf.div(x, length), length];
    },
  ],

  'linalg.matmul': [
    'a b transpose_a transpose_b adjoint_a adjoint_b a_is_sparse b_is_sparse grad_a grad_b',
    matMul,
  ],
  'linalg.matvec': [
    'a b transpose_a|adjoint_a',
    (a: Operand, b: Operand, isTransposed?: boolean) =>
      tf.squeeze(matMul(a, tf.expandDims(toTensor(b), -1), isTransposed), -1),
  ],
  tensordot: [
    'a b axes',
    (a: Operand, b: Operand, axes: number | Axes[]) =>
      tensordot(...(promote(a, b) as [Tensor, Tensor]), axes),
  ],
  'linalg.matrix_transpose': [
    'a conjugate',
    (x: Tensor, isConjugated?: boolean) => moveAxes(isConjugated ? tf.conj(x) : x, -1, -2),
  ],
  'linalg.band_part': ['input num_lower num_upper', tf.linalg.bandPart],
  'linalg.diag_part': ['input', tf.linalg.diagPart],
  'linalg.diag': ['diagonal', (x: Tensor) => tf.executeOp('MatrixDiag', [x])],
  'linalg.trace': ['x', tf.linalg.trace],
  'linalg.det': ['input', tf.linalg.det],
  'linalg.inv': [
    'input adjoint',
    (x: Tensor, adjoint = false) => tf.executeOp('MatrixInverse', [x], { adjoint }),
  ],
  'linalg.cross': ['a b', tf.linalg.cross],
};
