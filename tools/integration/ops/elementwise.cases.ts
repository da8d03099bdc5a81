import { any, f32, fed, op, program } from '../../oracle/cases.js';

const EDGES = [0, -0, 1, -1, 0.5, 2.5, -3.5, Infinity, -Infinity, NaN];
const edges = fed(EDGES);
/** Every edge against every other, by broadcasting. */
const edgeColumn = fed(EDGES, 'float32', [EDGES.length, 1]);
const positive = (dtype, dims) => any(dtype, dims, [1, 4]);
const each = (names, cases) => names.split(' ').flatMap(cases);

export default [
  ...each('Abs Neg Sign Square', (name) =>
    ['float32', 'int32', 'int64'].map((dtype) => op(name, [any(dtype, [2, 3])])),
  ),
  ...each('Ceil Floor Round Rint Erf Erfc IsFinite IsInf IsNan', (name) => [
    op(name, [f32([2, 3])]),
    op(name, [edges]),
  ]),
  ...each('Exp Expm1 Sigmoid Sin Cos Tan Atan Sinh Cosh Tanh Asinh Reciprocal Inv', (name) => [
    op(name, [f32([2, 3])]),
    op(name, [any('complex128', [4])]),
  ]),
  ...each('Sqrt Rsqrt Log Log1p Acosh', (name) => [
    op(name, [positive('float32', [2, 3])]),
    op(name, [any('complex128', [4])]),
  ]),
  ...each('Asin Acos Atanh', (name) => [
    op(name, [f32([2, 3], [-0.9, 0.9])]),
    op(name, [any('complex128', [4])]),
  ]),
  ...each('Neg Sign Square', (name) => op(name, [any('complex64', [3])])),
  ...each('Sign Sqrt Log Sigmoid Tanh', (name) => op(name, [edges])),
  ...each('Erf Erfc', (name) => op(name, [any('float64', [12], [-6, 6])])),
  ...each('float16 bfloat16', (dtype) => op('Exp', [any(dtype, [3])])),
  op('Abs', [fed([-128, 127], 'int8')]),
  op('LogicalNot', [any('bool', [4])]),

  ...each('ReciprocalGrad InvGrad SqrtGrad RsqrtGrad SigmoidGrad TanhGrad', (name) => [
    op(name, [f32([2, 2]), f32([2, 2])]),
    op(name, [any('complex64', [3]), any('complex64', [3])]),
    op(name, [fed([0, Infinity]), fed([0, 0])]),
  ]),
  op('TanhGrad', [f32([2]), f32([3])]),

  ...each('Add AddV2 Sub Mul SquaredDifference Maximum Minimum', (name) =>
    ['float32', 'float64', 'int32', 'int64'].map((dtype) => op(name, [any(dtype, [2, 3]), any(dtype, [3])])),
  ),
  ...each('AddV2 Sub Mul RealDiv Pow SquaredDifference DivNoNan MulNoNan Xdivy Xlogy Xlog1py', (name) =>
    op(name, [any('complex128', [3]), any('complex128', [3])]),
  ),
  ...each('Div RealDiv Atan2 DivNoNan MulNoNan Xdivy Xlogy Xlog1py', (name) =>
    op(name, [f32([2, 1]), positive('float32', [3])]),
  ),
  ...each('Maximum Pow FloorMod DivNoNan MulNoNan Xlogy Less Equal', (name) => op(name, [edgeColumn, edges])),
  ...each('Div FloorDiv TruncateDiv Mod FloorMod TruncateMod', (name) => [
    ...['float32', 'int32', 'int64'].map((dtype) =>
      op(name, [fed([[7], [-7], [6]], dtype), fed([2, -3], dtype)]),
    ),
  ]),
  ...each('Div FloorDiv Mod FloorMod', (name) => op(name, [fed([1], 'int32'), fed([0], 'int32')])),
  op('FloorDiv', [fed([1]), fed([0.1])]),
  op('FloorDiv', [fed([-(2 ** 31)], 'int32'), fed([-1], 'int32')]),
  op('Pow', [positive('float32', [2, 3]), f32([3])]),
  ...each('int8 int32 int64', (dtype) => op('Pow', [fed([3, -7, 0], dtype), fed([41, 25, 0], dtype)])),
  op('Pow', [fed([2], 'int32'), fed([-1], 'int32')]),
  op('Mul', [fed([2 ** 31 - 1], 'int32'), fed([2 ** 31 - 3], 'int32')]),
  op('Sub', [fed([1], 'uint64'), fed([2], 'uint64')]),
  op('Add', [fed(['a', ''], 'string'), fed('é', 'string')]),
  op('Sub', [f32([]), f32([2, 2])]),
  op('Sub', [f32([2, 1, 3, 1]), f32([2, 1, 2])]),
  op('Sub', [f32([2, 1, 1]), f32([2, 3, 2])]),
  op('Sub', [f32([0, 1]), f32([3])]),
  op('Sub', [f32([2, 3]), f32([2])]),

  ...each('Less LessEqual Greater GreaterEqual Equal NotEqual', (name) =>
    ['int32', 'int64'].map((dtype) => op(name, [any(dtype, [3, 1]), any(dtype, [4])])),
  ),
  op('Equal', [fed(['a', 'ab', ''], 'string'), fed('a', 'string')]),
  op('NotEqual', [any('complex64', [2]), any('complex64', [2])]),
  ...each('Equal NotEqual', (name) =>
    op(name, [fed([1, 2], 'int32'), [1, 2, 3]], { incompatible_shape_error: false }),
  ),
  op('Equal', [f32([2, 3]), f32([3])], { incompatible_shape_error: false }),
  op('ApproximateEqual', [fed([1, 1]), fed([1.05, 1.2])], { tolerance: 0.1 }),
  ...each('LogicalAnd LogicalOr', (name) =>
    op(name, [fed([[true], [false]], 'bool'), fed([true, false], 'bool')]),
  ),

  ...[[], [3], [3, 2], [2]].map((dims) => op('Select', [any('bool', dims), f32([3, 2]), f32([3, 2])])),
  op('Select', [fed([true, false], 'bool'), any('complex64', [2]), any('complex64', [2])]),
  op('SelectV2', [any('bool', [2, 1]), f32([3]), f32([])]),
  op('SelectV2', [fed([true, false], 'bool'), fed('yes', 'string'), fed('no', 'string')]),
  op('SelectV2', [any('bool', [2]), f32([3]), f32([3])]),
  op('ClipByValue', [f32([2, 3]), fed(-1), fed(1)]),
  op('ClipByValue', [any('int64', [3]), any('int64', [3]), any('int64', [3])]),
  op('ClipByValue', [edges, fed(-1), fed(1)]),
  op('ClipByValue', [f32([2, 3]), f32([3]), f32([3])]),
  op('AddN', [f32([2, 2]), f32([2, 2]), f32([2, 2])]),
  op('AddN', [f32([2]), f32([1])]),
  program('AddN of lists', (add) => {
    const lists = [f32([2, 3]), f32([2, 3])].map((rows) => add('TensorListFromTensor', [rows, [3]])[0]);
    const [sum] = add('AddN', lists);
    return [sum, ...add('TensorListStack', [sum, [3]], { element_dtype: 'float32' })];
  }),

  ...each('bool int8 int32 int64 float16 bfloat16 float64 complex64', (dtype) => [
    op('Cast', [f32([4])], { DstT: dtype }),
    op('Cast', [any(dtype, [4])], { DstT: 'float32' }),
  ]),
  ...each('uint8 int32 uint64 bool', (DstT) =>
    op('Cast', [fed([2n ** 62n + 300n, -1n, 2n ** 32n], 'int64')], { DstT }),
  ),
  op('Cast', [fed([NaN, Infinity, 3e9])], { DstT: 'int32' }),
  program('Cast with Truncate rounds toward zero', (add) =>
    add('Bitcast', add('Cast', [fed([1.999, -1.999])], { DstT: 'bfloat16', Truncate: true }), {
      type: 'uint16',
    }),
  ),
  program('Cast of int64 to float32 rounds once', (add) =>
    add('Bitcast', add('Cast', [fed([2n ** 60n + 2n ** 36n + 1n], 'int64')], { DstT: 'float32' }), {
      type: 'int32',
    }),
  ),
  op('Cast', [fed(['1'], 'string')], { DstT: 'float32' }),
];
