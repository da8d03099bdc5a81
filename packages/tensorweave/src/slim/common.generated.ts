// Generated from the op families by `npm run generate:op-defs`. Do not edit.
import type { FamilyLoader } from './tables.js';

/** The names of each family's ops, and how to fetch it. */
export const FAMILIES: readonly (readonly [ops: string, load: FamilyLoader])[] = [
  ['ConjugateTranspose MirrorPad MirrorPadGrad Pad PadV2 Reverse ReverseSequence ReverseV2 Roll Tile Transpose', () => import('./families/array-layout.generated.js')],
  ['Assert BroadcastArgs BroadcastGradientArgs BroadcastTo CheckNumerics Const DeepCopy Empty EnsureShape ExpandDims Fill GuaranteeConst Identity IdentityN InvertPermutation LinSpace NoOp OnesLike Placeholder PlaceholderV2 PlaceholderWithDefault PreventGradient Print PrintV2 Range Rank Reshape Shape ShapeN Size Snapshot Squeeze StopGradient ZerosLike', () => import('./families/array.generated.js')],
  ['Concat ConcatOffset ConcatV2 Pack Slice Split SplitV StridedSlice StridedSliceGrad TensorStridedSliceUpdate Unpack', () => import('./families/array-slice.generated.js')],
  ['Conv2D Conv2DBackpropFilter Conv2DBackpropInput Conv3D Conv3DBackpropFilterV2 Conv3DBackpropInputV2 DepthwiseConv2dNative DepthwiseConv2dNativeBackpropFilter DepthwiseConv2dNativeBackpropInput', () => import('./families/convolution.generated.js')],
  ['Abs Acos Acosh Add AddN AddV2 ApproximateEqual Asin Asinh Atan Atan2 Atanh Cast Ceil ClipByValue Cos Cosh Div DivNoNan Equal Erf Erfc Exp Expm1 Floor FloorDiv FloorMod Greater GreaterEqual Inv InvGrad IsFinite IsInf IsNan Less LessEqual Log Log1p LogicalAnd LogicalNot LogicalOr Maximum Minimum Mod Mul MulNoNan Neg NotEqual Pow RealDiv Reciprocal ReciprocalGrad Rint Round Rsqrt RsqrtGrad Select SelectV2 Sigmoid SigmoidGrad Sign Sin Sinh Sqrt SqrtGrad Square SquaredDifference Sub Tan Tanh TanhGrad TruncateDiv TruncateMod Xdivy Xlog1py Xlogy', () => import('./families/elementwise.generated.js')],
  ['Case For If PartitionedCall StatefulPartitionedCall StatelessCase StatelessIf StatelessWhile SymbolicGradient While', () => import('./families/functions.generated.js')],
  ['FusedDepthwiseConv2dNative FusedPadConv2D FusedResizeAndPadConv2D Prelu _FusedConv2D _FusedDepthwiseConv2dNative _FusedMatMul', () => import('./families/fused.generated.js')],
  ['MatchingFiles MergeV2Checkpoints ReadFile Restore RestoreSlice RestoreV2 Save SaveSlices SaveV2 ShardedFilename ShardedFilespec WriteFile', () => import('./families/io.generated.js')],
  ['BatchMatMul BatchMatMulV2 BatchMatMulV3 Einsum MatMul', () => import('./families/matmul.generated.js')],
  ['BatchNormWithGlobalNormalization BiasAdd BiasAddV1 Elu FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3 LRN LeakyRelu LogSoftmax Relu Relu6 Selu Softmax Softplus Softsign', () => import('./families/nn.generated.js')],
  ['AvgPool AvgPool3D AvgPool3DGrad AvgPoolGrad MaxPool MaxPool3D MaxPool3DGrad MaxPool3DGradGrad MaxPoolGrad MaxPoolGradGrad MaxPoolGradGradV2 MaxPoolGradGradWithArgmax MaxPoolGradV2 MaxPoolGradWithArgmax MaxPoolV2 MaxPoolWithArgmax', () => import('./families/pooling.generated.js')],
  ['All Any ArgMax ArgMin Cumprod Cumsum CumulativeLogsumexp EuclideanNorm Max Mean Min Prod Sum', () => import('./families/reduction.generated.js')],
  ['Assign AssignVariableOp DestroyResourceOp DestroyTemporaryVariable DisableCopyOnRead IsVariableInitialized ReadVariableOp TemporaryVariable VarHandleOp VarIsInitializedOp Variable VariableShape VariableV2', () => import('./families/variables.generated.js')],
];
