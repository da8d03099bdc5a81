// Cases that put special values through every op whose generated code does arithmetic.
import type { AttrsLike } from '@tensorweave/op-defs';
import { sizeOf, type Tensor, tensor } from '@tensorweave/tensor';
import { type Case, type Input, program } from '../../oracle/cases.js';

const MAX = (2 - 2 ** -23) * 2 ** 127;
const withSigns = (items: readonly number[]): number[] => items.flatMap((item) => [item, -item]);
const NOT_FINITE = [Number.NaN, ...withSigns([Number.POSITIVE_INFINITY])];
const EDGES = [...NOT_FINITE, ...withSigns([0, 1e-9, 0.5, 1, 2, 3, 64, 1e9])];
const EXTREMES = withSigns([1e-30, 1e30, MAX]);
/** Where a function of one operand overflows, saturates, changes its formula or has a pole. */
const THRESHOLDS = withSigns([
  1e-4,
  Math.PI / 2,
  2.5,
  Math.PI,
  6,
  9,
  20,
  87,
  88.5,
  104,
  2 ** 23 + 1,
  2 ** 31,
]);
const SUBNORMALS = withSigns([2 ** -140, 2 ** -127]);

const UNARY = `Abs Ceil Cos Elu Erf Erfc Exp Expm1 Floor Inv IsFinite IsInf IsNan LeakyRelu Log Log1p Neg OnesLike
  Reciprocal Relu Relu6 Rint Round Rsqrt Selu Sigmoid Sign Sin Softplus Softsign Sqrt Square Tan Tanh ZerosLike`;
const BINARY = `Add AddN AddV2 Div DivNoNan Maximum Minimum Mul MulNoNan Pow RealDiv SquaredDifference Sub
  Xdivy Xlog1py Xlogy Equal NotEqual Less LessEqual Greater GreaterEqual LeakyReluGrad Relu6Grad ReluGrad`;
/** At the extremes, TensorFlow's own answer depends on which of its intermediate results overflows or underflows. */
const COMPOUND = `EluGrad FloorDiv InvGrad ReciprocalGrad RsqrtGrad SeluGrad SigmoidGrad SoftplusGrad SoftsignGrad
  SqrtGrad TanhGrad`;
const EXPONENTS = [-4, -3, -2, -1.5, -1, -0.5, 0.5, 1, 1.5, 2, 2.5, 3, 4];

const each = (names: string, cases: (name: string) => Case | Case[]): Case[] =>
  names.split(/\s+/).flatMap(cases);

const apply = (type: string, inputs: readonly Input[], attrs?: AttrsLike, note = ''): Case =>
  program(`${type}${note}${attrs ? ` ${JSON.stringify(attrs)}` : ''}`, (add) => add(type, inputs, attrs));

/** Small numbers of both signs, none of them zero. */
const ordinary = (...shape: number[]): Tensor =>
  tensor(
    Array.from({ length: sizeOf(shape) }, (_, i) => (((i * 5) % 7) - 3.5) / 2),
    { shape },
  );

/** Ordinary numbers, with one that is not finite here and there. */
function sprinkled(...shape: number[]): Tensor {
  const items = Array.from(ordinary(...shape).values as Float32Array);
  for (const [i, item] of NOT_FINITE.entries())
    items[Math.floor((items.length * (3 * i + 1)) / 9) + i] = item;
  return tensor(items, { shape });
}

/** Two operands in which each item meets each. */
const allPairs = (items: readonly number[]): Tensor[] => [
  tensor(items.flatMap((item) => items.map(() => item))),
  tensor(items.flatMap(() => items)),
];

function elementwise(edges: readonly number[]): Case[] {
  const x = tensor([...edges, ...EXTREMES, ...THRESHOLDS]);
  return [
    ...each(UNARY, (type) => apply(type, [x])),
    ...each(BINARY, (type) => apply(type, allPairs([...edges, ...EXTREMES]))),
    ...each(COMPOUND, (type) => apply(type, allPairs(edges))),
    ...each('bool int32', (DstT) => apply('Cast', [x], { DstT })),
    apply('ClipByValue', [...allPairs(edges), tensor(edges.flatMap(() => edges.toReversed()))]),
    apply('ClipByValue', [x, tensor(-1), tensor(2)], undefined, ' between scalars'),
    // A constant scalar gets code of its own.
    ...EXPONENTS.map((exponent) => apply('Pow', [x, tensor(exponent)], undefined, ` to ${exponent}`)),
    ...each('Maximum Minimum', (type) =>
      [0, Number.NaN].flatMap((bound) => [
        apply(type, [x, tensor(bound)], undefined, ` with ${bound} second`),
        apply(type, [tensor(bound), x], undefined, ` with ${bound} first`),
      ]),
    ),
  ];
}

function alongRows(): Case[] {
  const items = [...NOT_FINITE, 0, -0, 2, -100, 1e30];
  const rows = tensor(items.flatMap((a) => items.map((b) => [a, b])));
  const labels = tensor(items.flatMap(() => items.map((_, i) => [i % 2, 1 - (i % 2)])));
  return [
    ...each('Sum Mean Prod Max Min ArgMax ArgMin', (type) => apply(type, [rows, 1])),
    ...each('Softmax LogSoftmax', (type) => apply(type, [rows])),
    apply('SoftmaxCrossEntropyWithLogits', [rows, labels]),
    apply('L2Loss', [tensor([1, Number.NEGATIVE_INFINITY])]),
  ];
}

function layers(): Case[] {
  const image = sprinkled(1, 6, 6, 2);
  const [channels, variances] = [ordinary(2), tensor([0, 2])];
  const valid = { strides: [1, 1, 1, 1], padding: 'VALID' };
  const same = { ...valid, padding: 'SAME' };
  const pool = { ksize: [1, 2, 2, 1], strides: [1, 2, 2, 1], padding: 'SAME' };
  return [
    apply('MatMul', [sprinkled(9, 4), ordinary(4, 5)]),
    apply('BatchMatMulV2', [ordinary(2, 3, 4), sprinkled(2, 4, 5)]),
    ...each('Conv2D DepthwiseConv2dNative', (type) => apply(type, [image, ordinary(2, 2, 2, 2)], same)),
    apply('Conv2DBackpropInput', [[1, 7, 7, 2], ordinary(2, 2, 2, 2), image], valid),
    apply('Conv2DBackpropFilter', [ordinary(1, 7, 7, 2), [2, 2, 2, 2], image], valid),
    apply('ConcatV2', [image, ordinary(1, 6, 1, 2), 2]),
    apply('PadV2', [
      sprinkled(3, 5),
      [
        [1, 0],
        [2, 1],
      ],
      tensor(-0),
    ]),
    apply('BiasAdd', [image, channels]),
    apply('BiasAddGrad', [sprinkled(3, 6)]),
    ...each('MaxPool AvgPool', (type) => apply(type, [image], pool)),
    apply('MaxPoolGrad', [image, ordinary(1, 3, 3, 2), ordinary(1, 3, 3, 2)], pool, ' of special pixels'),
    apply('MaxPoolGrad', [ordinary(1, 6, 6, 2), ordinary(1, 3, 3, 2), sprinkled(1, 3, 3, 2)], pool),
    apply('AvgPoolGrad', [[1, 12, 12, 2], image], pool),
    apply('LRN', [sprinkled(1, 3, 3, 4)], { depth_radius: 4, beta: 0.75 }),
    ...each('ResizeBilinear ResizeNearestNeighbor', (type) => apply(type, [image, [9, 3]])),
    ...[false, true].map((is_training) =>
      program(`FusedBatchNormV3, training: ${is_training}`, (add) =>
        add('FusedBatchNormV3', [image, channels, channels, channels, variances], { is_training }).slice(
          0,
          1,
        ),
      ),
    ),
  ];
}

/** The inputs are constants, so that TensorFlow is asked for no gradients. */
export function specialValueCases({ subnormals }: { subnormals: boolean }): Case[] {
  return [...elementwise(subnormals ? [...EDGES, ...SUBNORMALS] : EDGES), ...alongRows(), ...layers()];
}
