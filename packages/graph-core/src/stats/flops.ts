// Floating-point operations per op, counted as TensorFlow's profiler does: a multiply and an add are two.
import { traitsOf } from '@tensorweave/op-defs';
import type { Operation } from '../operation.js';
import { maximum } from '../symbolic/arithmetic.js';
import { add, type Expr, multiply, subtract } from '../symbolic/expression.js';
import type { Dims } from '../symbolic/facts.js';
import { meaningOf } from '../symbolic/infer-op.js';
import { each, need } from '../symbolic/rule.js';
import { einsumLabels } from '../symbolic/rules/math.js';
import { type Formula, statOf } from './formula.js';
import { OpStats } from './op-stats.js';

const perElement =
  (flops: number): Formula =>
  (c) =>
    multiply(c.size, flops);

const perInputElement =
  (flops: number): Formula =>
  (c) =>
    multiply(...c.input(0), flops);

const matMul =
  (transposeAttr: string): Formula =>
  (c) =>
    multiply(2, c.size, need(c.input(0).at(c.attrs[transposeAttr] ? -2 : -1)));

/** Each element of the result takes a window of the filter over all its input channels. */
const convolve = (result: Dims, filter: Dims): Expr => multiply(2, ...result, ...filter.slice(0, -1));
const convolveDepthwise = (result: Dims, filter: Dims): Expr => multiply(2, ...result, ...filter.slice(0, 2));

/** Combining n elements into one takes n - 1 steps, and then `final` more. Named dims are taken not to be 0. */
const reduction =
  (final: number): Formula =>
  (c) => {
    const steps = subtract(multiply(...c.input(0)), c.size);
    return add(steps.value === null ? steps : maximum(steps, 0), multiply(final, c.size));
  };

/** An axis that only one operand has is summed first, and what is left is a batch of matrix products. */
const einsum: Formula = (c) => {
  const { inputs, output, sizeOf } = einsumLabels(c.attrs.equation as string, c.inputs.map(need));
  const volume = (labels: readonly string[]): Expr => multiply(...[...new Set(labels)].map(sizeOf));
  const kept = inputs.map((labels, i) =>
    labels.filter((label) => output.includes(label) || inputs[1 - i]?.includes(label)),
  );
  const sums = inputs.map((labels, i) => subtract(volume(labels), volume(kept[i])));
  if (inputs.length === 1) return sums[0];
  const contracts = kept.flat().some((label) => !output.includes(label));
  return add(...sums, multiply(contracts ? 2 : 1, volume(kept.flat())));
};

/** A scale and a shift per element. Training first takes a mean (1) and a variance (3). */
const batchNorm: Formula = (c) => multiply(c.size, c.attrs.is_training ? 6 : 2);

function formulas(): Record<string, Formula> {
  return {
    ...each(
      `Abs Acos Acosh Add AddV2 Asin Asinh AssignAdd AssignSub Atan Atan2 Atanh BiasAdd BiasAddV1 Ceil Cos Cosh Cumprod
       Cumsum Div DivNoNan Elu Equal Erf Erfc Exp Expm1 Floor FloorDiv FloorMod Greater GreaterEqual Inv IsFinite IsInf
       IsNan LeakyRelu LeakyReluGrad Less LessEqual Log Log1p Maximum Minimum Mod Mul MulNoNan Neg NotEqual Pow Prelu
       RealDiv Reciprocal Relu Relu6 Relu6Grad ReluGrad Rint Round Selu Sigmoid Sign Sin Sinh Softplus Softsign Sqrt
       Square Sub Tan Tanh TruncateDiv TruncateMod Xdivy`,
      perElement(1),
    ),
    ...each('BatchNormWithGlobalNormalization ClipByValue Rsqrt SquaredDifference Xlogy', perElement(2)),
    ...each('SigmoidGrad TanhGrad', perElement(3)),
    ...each('Softmax LogSoftmax', perElement(5)),
    ...each<Formula>('AssignAddVariableOp AssignSubVariableOp', (c) => multiply(...c.input(1))),
    AddN: (c) => multiply(c.size, c.inputs.length - 1),
    L2Loss: perInputElement(3),

    ...each('MatMul _FusedMatMul', matMul('transpose_a')),
    ...each('BatchMatMul BatchMatMulV2 BatchMatMulV3', matMul('adj_x')),
    Einsum: einsum,

    ...each<Formula>('Conv2D Conv3D _FusedConv2D', (c) => convolve(c.output, c.input(1))),
    ...each<Formula>('Conv2DBackpropInput Conv3DBackpropInputV2', (c) => convolve(c.input(2), c.input(1))),
    ...each<Formula>('Conv2DBackpropFilter Conv3DBackpropFilterV2', (c) => convolve(c.input(2), c.output)),
    ...each<Formula>(
      'DepthwiseConv2dNative FusedDepthwiseConv2dNative _FusedDepthwiseConv2dNative Dilation2D',
      (c) => convolveDepthwise(c.output, c.input(1)),
    ),
    DepthwiseConv2dNativeBackpropInput: (c) => convolveDepthwise(c.input(2), c.input(1)),
    DepthwiseConv2dNativeBackpropFilter: (c) => convolveDepthwise(c.input(2), c.output),

    ...each('FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3', batchNorm),
    ...each<Formula>('AvgPool AvgPool3D MaxPool MaxPool3D MaxPoolWithArgmax', (c) =>
      multiply(c.size, ...(c.attrs.ksize as number[])),
    ),
    // Three interpolations between two values.
    ResizeBilinear: perElement(9),
    ...each('Sum Prod Max Min ArgMax ArgMin BiasAddGrad', reduction(0)),
    Mean: reduction(1),
  };
}

/** Ops that make, move, convert or select values, or work on truth values or bits. */
const FREE_OPS = `
  All Any Assert Assign AssignVariableOp BatchToSpace(ND)? Bitcast Bitwise.* Broadcast(Args|GradientArgs|To) Cast Complex
  Concat(Offset|V2)? Const ControlTrigger DeepCopy DepthToSpace Diag(Part)? DisableCopyOnRead Dynamic(Partition|Stitch)
  Empty(TensorList)? EnsureShape ExpandDims ExtractImagePatches FakeParam Fill GuaranteeConst Imag Invert(Permutation)?
  (Resource)?Gather(V2|Nd)? IsVariableInitialized (Left|Right)Shift Logical(And|Not|Or) MatrixBandPart
  Matrix(Diag|DiagPart|SetDiag)(V2|V3)? (Mirror)?Pad(V2)? NoOp OneHot OnesLike Optional.* Pack Print(V2)? Range Rank
  ReadVariableOp Real RefIdentity Reshape ResizeNearestNeighbor Reverse(Sequence|V2)? Roll Select(V2)? ShapeN? Size Slice
  SpaceTo(Batch|BatchND|Depth) SplitV? Squeeze Stack.*V2 StridedSlice(Grad)? Tensor(Array|List).* TensorScatterUpdate
  TensorStridedSliceUpdate Tile Transpose Unpack VarHandleOp Variable(Shape|V2)? VarIsInitializedOp Where ZerosLike
  (Mutable)?HashTable.* LookupTable.* Parse(Single)?Example(V2)? (Save|Restore)V2 MergeV2Checkpoints ShardedFilename
  String.* (Static)?Regex.* AsString`;

class StandardFlops extends OpStats {
  readonly #free = new RegExp(`^(${FREE_OPS.trim().split(/\s+/).join('|')})$`);

  constructor() {
    super(
      'flops',
      Object.fromEntries(Object.entries(formulas()).map(([op, formula]) => [op, statOf(formula)])),
    );
    this.markStandard();
  }

  override isFree(op: Operation): boolean {
    const { isIdentity, isPlaceholder, controlFlow } = traitsOf(op);
    return Boolean(isIdentity || isPlaceholder || controlFlow) || this.#free.test(meaningOf(op));
  }
}

/** Flops of the product, convolution, pooling, normalization, reduction and elementwise ops. To add some, `extend()` it. */
export const standardFlops: OpStats = /* @__PURE__ */ new StandardFlops();
