// The ways in which a random graph grows. Each takes a value, adds some ops that read it, and gives their result.
import type { Attrs } from '@tensorweave/op-defs';
import { type DType, isTensorweaveError, sizeOf, tensor } from '@tensorweave/tensor';
import { RandomGraph, type Value } from './random-graph.js';

type Move = (g: RandomGraph, x: Value) => Value | undefined;

const MAX_SIZE = 20_000;
const MAX_MAGNITUDE = 1000;

const axesOf = ({ dims }: Value): number[] => dims.map((_, axis) => axis);
const anyAxis = (g: RandomGraph, x: Value): number => g.int(0, Math.max(0, x.dims.length - 1));
const channelsOf = ({ dims }: Value): number[] => dims.slice(-1);
const positive = (g: RandomGraph, dims: readonly number[]): Value =>
  g.constant(
    tensor(
      new Float32Array(sizeOf(dims)).map(() => g.int(1, 8) / 4),
      { shape: [...dims] },
    ),
  );

/** An operand that broadcasts with `x`. */
function partner(g: RandomGraph, x: Value): Value {
  if (g.chance(0.4)) return g.like(x.dims);
  return g.like(
    x.dims
      .map((dim) => (g.chance(0.4) ? 1 : dim === 1 && g.chance(0.2) ? 3 : dim))
      .slice(g.int(0, x.dims.length)),
  );
}

function asImage(g: RandomGraph, x: Value): Value {
  if (x.dims.length === 4) return x;
  return g.chance(0.5)
    ? g.leaf([g.int(1, 2), g.int(1, 12), g.int(1, 23), g.size()], false)
    : g.op('Reshape', [x, g.ints([1, 1, 1, 1, ...x.dims].slice(-4))]);
}

function windowAttrs(g: RandomGraph, isSquare: boolean): Attrs {
  const stride = g.pick([1, 1, 2, 3]);
  return {
    strides: [1, stride, isSquare ? stride : g.pick([1, 2]), 1],
    padding: g.pick(['SAME', 'SAME', 'VALID']),
  };
}

const biasAndActivation = (g: RandomGraph): Attrs => ({
  num_args: 1,
  fused_ops: ['BiasAdd', ...g.pick([[], ['Relu'], ['Relu6'], ['Elu'], ['LeakyRelu']])],
});

function convolution(op: string, gradientPrefix: string, outputs: (g: RandomGraph) => number): Move {
  return (g, input) => {
    const source = asImage(g, input);
    const pad = (): number[] => [g.int(0, 2), g.int(0, 2)];
    const x = g.chance(0.2) ? g.op('Pad', [source, g.ints([[0, 0], pad(), pad(), [0, 0]])]) : source;
    const filter = g.leaf([g.int(1, 3), g.int(1, 5), x.dims[3], outputs(g)], true);
    const attrs = {
      ...windowAttrs(g, op !== 'Conv2D'),
      dilations: g.chance(0.2) ? [1, g.int(1, 2), g.int(2, 3), 1] : [1, 1, 1, 1],
    };
    // A filter that is computed has to be packed on each run.
    const y = g.op(op, [x, g.chance(0.3) ? g.op('Neg', [filter]) : filter], attrs);
    if (g.chance(0.6)) return y;
    if (g.chance(0.5)) return g.op(`${gradientPrefix}Input`, [g.ints([...x.dims]), filter, y], attrs);
    // With padding, a gradient that is not finite may or may not reach the taps that read no pixel.
    return g.op(`${gradientPrefix}Filter`, [x, g.ints([...filter.dims]), g.leaf(y.dims, true)], attrs);
  };
}

const ELEMENTWISE: Move[] = [
  (g, x) => g.op(g.pick(['Abs', 'Neg', 'Relu', 'Relu6', 'Square', 'LeakyRelu']), [x]),
  (g, x) =>
    g.op(g.pick(['Identity', 'Snapshot', 'StopGradient', 'PreventGradient', 'ZerosLike', 'OnesLike']), [x]),
  (g, x) =>
    g.op(g.pick(['Tanh', 'Sigmoid', 'Erf', 'Erfc', 'Elu', 'Selu', 'Softplus', 'Softsign']), [x], {}, true),
  (g, x) => g.op(g.pick(x.isExact ? ['Sin', 'Cos', 'Tan'] : ['Sin', 'Cos']), [x], {}, true),
  (g, x) =>
    x.isExact ? g.op('Cast', [g.op('Cast', [x], { DstT: 'int32' })], { DstT: 'float32' }) : undefined,
  (g, x) => (x.magnitude < 6 ? g.op(g.pick(['Exp', 'Expm1']), [x], {}, true) : undefined),
  (g, x) => (x.isExact ? g.op(g.pick(['Floor', 'Ceil', 'Round', 'Rint', 'Sign']), [x]) : undefined),
  (g, x) =>
    x.isExact
      ? g.op(g.pick(['Log', 'Log1p', 'Sqrt', 'Rsqrt', 'Reciprocal', 'Inv']), [g.op('Abs', [x])], {}, true)
      : undefined,
  (g, x) =>
    g.op(
      g.pick(['AddV2', 'Sub', 'Mul', 'Maximum', 'Minimum', 'SquaredDifference']),
      g.shuffled([x, partner(g, x)]),
    ),
  (g, x) => g.op(g.pick(['Add', 'AddV2', 'Mul']), [x, partner(g, x)]),
  (g, x) => g.op('Prelu', [x, g.leaf(channelsOf(x), true)]),
  (g, x) => g.op('ClipByValue', [x, ...[0, 1].map(() => g.leaf(g.pick([[], x.dims])))]),
  (g, x) => g.op(g.pick(['Div', 'RealDiv']), [x, positive(g, channelsOf(x))], {}, true),
  // These jump where an operand is zero, or a quotient whole.
  (g, x) => {
    const op = g.pick(['DivNoNan', 'MulNoNan', 'FloorDiv', 'Xdivy', 'Xlogy', 'Xlog1py']);
    return x.isExact ? g.op(op, [x, g.leaf(x.dims)], {}, true) : undefined;
  },
  (g, x) => {
    const op = g.pick(['InvGrad', 'ReciprocalGrad', 'RsqrtGrad', 'SqrtGrad']);
    return x.isExact ? g.op(op, [g.leaf(x.dims), x], {}, true) : undefined;
  },
  (g, x) =>
    g.op(
      g.pick(['LeakyReluGrad', 'SeluGrad', 'SoftplusGrad', 'SoftsignGrad']),
      [x, g.leaf(x.dims)],
      {},
      true,
    ),
  // The magnitude, or the magnitude negated.
  (g, x) => {
    const bits = g.op('BitwiseAnd', [g.op('Bitcast', [x], { type: 'int32' }), g.ints(2 ** 31 - 1)]);
    return g.op('Bitcast', [g.op('BitwiseOr', [bits, g.ints(g.pick([0, -(2 ** 31)]))])], { type: 'float32' });
  },
  (g, x) => {
    const mask = g.op(g.pick(['IsInf', 'IsFinite']), [x]);
    const rows = g.op('Less', [g.leaf(x.dims.slice(0, 1)), g.leaf([])]);
    return g.op('Select', [g.chance(0.5) ? rows : g.op('LogicalAnd', [mask, mask]), x, g.like(x.dims)]);
  },
  (g, x) =>
    x.isExact
      ? g.op(
          'Pow',
          [g.op('Abs', [x]), g.constant(tensor(g.pick([-2, -0.5, 0, 0.3, 0.5, 1.5, 2.2, 3])))],
          {},
          true,
        )
      : undefined,
  (g, x) => g.op('AddN', [x, g.like(x.dims), g.like(x.dims)]),
  (g, x) =>
    g.op(g.pick(['ReluGrad', 'Relu6Grad', 'TanhGrad', 'SigmoidGrad', 'EluGrad']), [x, g.leaf(x.dims)]),
  (g, x) => {
    const y = partner(g, x);
    if (!x.isExact || !y.isExact) return undefined;
    const test = g.op(g.pick(['Less', 'LessEqual', 'Greater', 'GreaterEqual', 'Equal', 'NotEqual']), [x, y]);
    const mask = g.chance(0.3) ? g.op('LogicalOr', [g.op('LogicalNot', [test]), g.op('IsNan', [x])]) : test;
    return g.chance(0.5)
      ? g.op('SelectV2', [mask, x, partner(g, x)])
      : g.op('Cast', [mask], { DstT: 'float32' });
  },
];

const REDUCING: Move[] = [
  (g, x) => {
    const op = g.pick(['Sum', 'Mean', 'Max', 'Min']);
    return g.op(
      op,
      [x, g.ints(axesOf(x).filter(() => g.chance(0.5)))],
      { keep_dims: g.chance(0.5) },
      op === 'Mean',
    );
  },
  (g, x) => {
    if (!x.isExact || x.dims.length === 0) return undefined;
    const attrs = { output_type: 'int32' };
    const positions = g.op(g.pick(['ArgMax', 'ArgMin']), [x, g.ints(anyAxis(g, x))], attrs);
    return g.op('Cast', [positions], { DstT: 'float32' });
  },
  // A long product would overflow, or not, by the order of its factors.
  (g, x) => {
    const axis = anyAxis(g, x);
    return x.isExact && x.dims[axis] <= 8 ? g.op('Prod', [x, g.ints(axis)], {}, true) : undefined;
  },
  (g, x) => g.op('L2Loss', [x], {}, true),
  (g, x) => g.op(g.pick(['Softmax', 'LogSoftmax']), [x], {}, true),
  (g, x) => g.pick(g.apply('SoftmaxCrossEntropyWithLogits', [x, positive(g, x.dims)], {}, true)),
  (g, x) => g.op('Sub', [x, g.op(g.pick(['Sum', 'Max']), [x, g.ints([anyAxis(g, x)])], { keep_dims: true })]),
  // Layer normalization.
  (g, x) => {
    const axis = g.ints([anyAxis(g, x)]);
    const centred = g.op('Sub', [x, g.op('Mean', [x, axis], { keep_dims: true }, true)]);
    const variance = g.op('Mean', [g.op('Square', [centred]), axis], { keep_dims: true });
    return g.op('Mul', [centred, g.op('Rsqrt', [g.op('AddV2', [variance, positive(g, [])])])]);
  },
];

const MOVING: Move[] = [
  (g, x) => g.op('Transpose', [x, g.ints(g.shuffled(axesOf(x)))]),
  (g, x) =>
    g.op('Reshape', [
      x,
      g.ints(g.chance(0.5) ? g.shuffled(x.dims) : [sizeOf(x.dims.slice(0, -1)), ...channelsOf(x)]),
    ]),
  (g, x) => g.op('ExpandDims', [x, g.ints(g.int(0, x.dims.length))]),
  (g, x) => g.op('Squeeze', [x]),
  (g, x) => g.op('Sub', [x, g.op('Fill', [g.ints([...x.dims]), g.like([])])]),
  (g, x) => {
    const begin = x.dims.map((dim) => g.int(0, dim >> 1));
    const size = x.dims.map((dim) => (g.chance(0.5) ? -1 : (dim + 1) >> 1));
    return g.op('Slice', [x, g.ints(begin), g.ints(size)]);
  },
  (g, x) => {
    const axis = anyAxis(g, x);
    if (!(x.dims[axis] > 1)) return undefined;
    return g.pick(g.apply('SplitV', [x, g.ints([1, -1]), g.ints(axis)], { num_split: 2 }));
  },
  (g, x) => {
    const axis = anyAxis(g, x);
    return x.dims[axis] <= 8 ? g.pick(g.apply('Unpack', [x], { axis, num: x.dims[axis] })) : undefined;
  },
  (g, x) => g.op('Concat', [g.ints(anyAxis(g, x)), x, g.like(x.dims)]),
  (g, x) => g.op('PadV2', [x, g.ints(x.dims.map(() => [g.int(0, 1), g.int(0, 2)])), g.leaf([])]),
  (g, x) => g.op('ReverseV2', [x, g.ints([anyAxis(g, x)])]),
  (g, x) => {
    const [begin, strides] = [
      x.dims.map((dim) => g.int(0, dim >> 1)),
      x.dims.map(() => g.pick([1, 1, 2, -1])),
    ];
    return g.op('StridedSlice', [x, g.ints(begin), g.ints(begin), g.ints(strides)], { end_mask: 255 });
  },
  (g, x) => g.pick(g.apply('Split', [g.ints(anyAxis(g, x)), x], { num_split: g.int(1, 3) })),
  (g, x) => {
    const axis = anyAxis(g, x);
    return g.op('ConcatV2', [
      ...g.shuffled([x, g.like(x.dims), g.like(x.dims.with(axis, g.size()))]),
      g.ints(axis),
    ]);
  },
  (g, x) => g.op('Pack', [x, g.like(x.dims)], { axis: g.int(0, x.dims.length) }),
  (g, x) => g.op('Pad', [x, g.ints(x.dims.map(() => [g.int(0, 2), g.int(0, 1)]))]),
  (g, x) =>
    g.op('MirrorPad', [x, g.ints(x.dims.map(() => [g.int(0, 1), g.int(0, 1)]))], {
      mode: g.pick(['REFLECT', 'SYMMETRIC']),
    }),
  (g, x) => g.op('Tile', [x, g.ints(x.dims.map(() => g.int(1, 2)))]),
  (g, x) => g.op('BroadcastTo', [x, g.ints([2, ...x.dims.map((dim) => (dim === 1 ? 5 : dim))])]),
  (g, x) => g.op('DepthToSpace', [g.op('Tile', [asImage(g, x), g.ints([1, 1, 1, 4])])], { block_size: 2 }),
  (g, x) => g.op('SpaceToDepth', [g.op('Tile', [asImage(g, x), g.ints([1, 2, 2, 1])])], { block_size: 2 }),
];

/** By stride: the least height, width, channels and outputs. */
const WINOGRAD_SIZES = [
  [
    [19, 22, 17, 21],
    [5, 6, 90, 90],
  ],
  [[29, 29, 128, 128]],
];

const MULTIPLYING: Move[] = [
  (g, x) => {
    const [adj_x, adj_y] = [g.chance(0.3), g.chance(0.3)];
    const matrix = [x.dims.at(adj_x ? -2 : -1) ?? 1, g.size()];
    const batch = g.chance(0.5) ? [] : x.dims.slice(0, -2).map((dim) => (g.chance(0.3) ? 1 : dim));
    const y = g.like([...batch, ...(adj_y ? matrix.reverse() : matrix)]);
    return x.dims.length === 2
      ? g.op('MatMul', [x, y], { transpose_a: adj_x, transpose_b: adj_y })
      : g.chance(0.7)
        ? g.op('BatchMatMulV2', [x, y], { adj_x, adj_y })
        : g.op('BatchMatMulV3', [x, y], { adj_x, adj_y, Tout: 'float32' });
  },
  (g, x) => g.op('BatchMatMul', [x, g.like([...x.dims.slice(0, -2), ...channelsOf(x), g.size()])]),
  (g, input) => {
    const x = g.op('Reshape', [input, g.ints([-1, input.dims.at(-1) || 1])]);
    const columns = g.size();
    const operands = [x, g.leaf([x.dims[1], columns], true), g.leaf([columns])];
    return g.op('_FusedMatMul', operands, biasAndActivation(g), true);
  },
  (g, input) => {
    const x = asImage(g, input);
    const op = g.pick(['_FusedConv2D', 'FusedDepthwiseConv2dNative', '_FusedDepthwiseConv2dNative']);
    const outputs = g.int(1, op === '_FusedConv2D' ? 9 : 2);
    const filter = g.leaf([g.int(1, 3), g.int(1, 3), x.dims[3], outputs], true);
    const bias = g.leaf([op === '_FusedConv2D' ? outputs : outputs * x.dims[3]]);
    const types: Attrs = op === '_FusedConv2D' ? { TArgs: ['float32'] } : {};
    return g.op(op, [x, filter, bias], { ...windowAttrs(g, true), ...biasAndActivation(g), ...types }, true);
  },
  (g) => {
    const x = g.leaf([g.int(1, 2), g.int(2, 5), g.int(2, 5), g.int(2, 7), g.int(1, 5)], false);
    const filter = g.leaf([g.int(1, 2), g.int(1, 2), g.int(1, 2), x.dims[4], g.int(1, 9)], true);
    const attrs = { strides: [1, g.int(1, 2), 1, g.int(1, 2), 1], padding: g.pick(['SAME', 'VALID']) };
    const y = g.op('Conv3D', [x, filter], attrs);
    if (g.chance(0.5)) return g.op('Conv3DBackpropInputV2', [g.ints([...x.dims]), filter, y], attrs);
    return g.op('Conv3DBackpropFilterV2', [x, g.ints([...filter.dims]), g.leaf(y.dims, true)], attrs);
  },
  (g, x) => {
    const sizes = new Map<string, number>([
      ...x.dims.map((dim, axis) => ['abcdefgh'[axis], dim] as const),
      ['z', g.size()],
    ]);
    const labels = [...sizes.keys()];
    const second = g.shuffled(labels.filter(() => g.chance(0.6)));
    const output = g.shuffled([...new Set([...labels.slice(0, -1), ...second])].filter(() => g.chance(0.7)));
    const equation = `${labels.slice(0, -1).join('')},${second.join('')}->${output.join('')}`;
    return g.op(
      'Einsum',
      [
        x,
        g.leaf(
          second.map((label) => sizes.get(label) as number),
          true,
        ),
      ],
      { equation },
    );
  },
  convolution('Conv2D', 'Conv2DBackprop', (g) => g.size()),
  convolution('DepthwiseConv2dNative', 'DepthwiseConv2dNativeBackprop', (g) => g.pick([1, 1, 1, 2])),
  // Large enough for Winograd's algorithm, which spreads what is not finite further.
  (g) => {
    if (g.chance(0.8)) return undefined;
    const stride = g.chance(0.1) ? 2 : 1;
    const [height, width, channels, outputs] = g
      .pick(WINOGRAD_SIZES[stride - 1])
      .map((size) => size + g.int(0, 3));
    const x = g.feed(g.leaf([g.int(1, 2), height, width, channels], true).expected);
    const attrs = { strides: [1, stride, stride, 1], padding: g.pick(['SAME', 'VALID']) };
    return g.op('Conv2D', [x, g.leaf([3, 3, channels, outputs], true)], attrs, true);
  },
  // A dilated convolution, as TensorFlow writes it.
  (g, input) => {
    const x = asImage(g, input);
    const blocks = [g.int(1, 2), g.int(2, 3)];
    const extra = blocks.map((block, i) => (block - (x.dims[i + 1] % block)) % block);
    const batched = g.op('SpaceToBatchND', [
      x,
      g.ints(blocks),
      g.ints(blocks.map((block, i) => [block, block + extra[i]])),
    ]);
    const y = g.op('Conv2D', [batched, g.leaf([3, 3, x.dims[3], g.size()], true)], {
      strides: [1, 1, 1, 1],
      padding: 'VALID',
    });
    return g.op('BatchToSpaceND', [y, g.ints(blocks), g.ints(extra.map((count) => [g.int(0, 1), count]))]);
  },
];

const LAYERS: Move[] = [
  (g, x) =>
    g.op(g.pick(['Relu', 'Relu6']), [g.op(g.pick(['BiasAdd', 'BiasAddV1']), [x, g.leaf(channelsOf(x))])]),
  (g, x) => g.op('BiasAddGrad', [x]),
  (g, x) => g.op('LRN', [asImage(g, x)], { depth_radius: g.int(0, 3), beta: g.pick([0.5, 0.75, 0.6]) }, true),
  (g, x) => g.op('AddV2', [g.op('Mul', [x, positive(g, channelsOf(x))]), g.leaf(channelsOf(x), true)]),
  (g, input) => {
    const x = asImage(g, input);
    const [scale, offset, mean, variance] = [0, 1, 2, 3].map(() => positive(g, channelsOf(x)));
    const attrs = { is_training: g.chance(0.3), epsilon: 0.5 };
    const version = g.pick(['', 'V2', 'V3']);
    if (g.chance(0.5))
      return g.op(`FusedBatchNorm${version}`, [x, scale, offset, mean, variance], attrs, true);
    const saved = version === 'V3' ? [mean, variance, offset] : [mean, variance];
    return g.op(`FusedBatchNormGrad${version}`, [g.leaf(x.dims, true), x, scale, ...saved], attrs, true);
  },
  (g, input) => {
    const x = asImage(g, input);
    const statistics = [0, 1, 2, 3].map(() => positive(g, channelsOf(x)));
    const attrs = { variance_epsilon: 0.5, scale_after_normalization: g.chance(0.5) };
    return g.op('BatchNormWithGlobalNormalization', [x, ...statistics], attrs, true);
  },
  (g, input) => {
    const x = asImage(g, input);
    const { strides, padding } = windowAttrs(g, false);
    const window = [g.ints([1, g.int(1, 3), g.int(1, 3), 1]), g.ints(strides as number[])];
    const y = g.op('MaxPoolV2', [x, ...window], { padding });
    return x.isExact ? g.op('MaxPoolGradV2', [x, y, g.like(y.dims), ...window], { padding }) : y;
  },
  (g, input) => {
    const x = asImage(g, input);
    const attrs = { ...windowAttrs(g, false), ksize: [1, g.int(1, 3), g.int(1, 4), 1] };
    if (g.chance(0.5)) {
      const y = g.op('AvgPool', [x], attrs, true);
      return g.chance(0.6) ? y : g.op('AvgPoolGrad', [g.ints([...x.dims]), y], attrs, true);
    }
    const y = g.op('MaxPool', [x], attrs);
    return x.isExact && g.chance(0.4) ? g.op('MaxPoolGrad', [x, y, g.like(y.dims)], attrs) : y;
  },
  (g, x) => {
    const op = g.pick(['ResizeBilinear', 'ResizeNearestNeighbor']);
    const attrs = g.pick<Attrs>([{}, { align_corners: true }, { half_pixel_centers: true }]);
    return g.op(op, [asImage(g, x), g.ints([g.int(1, 11), g.int(1, 19)])], attrs, op === 'ResizeBilinear');
  },
];

const indexType = (g: RandomGraph): DType => g.pick(['int32', 'int64']);
const fewDims = (g: RandomGraph): number[] => Array.from({ length: g.int(0, 2) }, () => g.int(1, 7));
/** A gather that reads little of a larger table is left to its plain kernel. */
const isTable = ({ dims }: Value): boolean => dims.length > 0 && sizeOf(dims) <= 2 ** 14;

const INDEXING: Move[] = [
  (g, x) => {
    if (!isTable(x)) return undefined;
    const axis = anyAxis(g, x);
    const batch_dims = g.int(0, axis);
    const dims = [...x.dims.slice(0, batch_dims), ...fewDims(g)];
    const indices = g.integers(dims, () => g.int(0, x.dims[axis] - 1), indexType(g));
    return axis === 0 && g.chance(0.5)
      ? g.op('Gather', [x, indices])
      : g.op('GatherV2', [x, indices, g.ints(axis)], { batch_dims });
  },
  (g, x) => {
    if (!isTable(x)) return undefined;
    const depth = g.int(1, x.dims.length);
    const coordinate = (position: number): number => g.int(0, x.dims[position % depth] - 1);
    return g.op('GatherNd', [x, g.integers([...fewDims(g), depth], coordinate, indexType(g))]);
  },
  (g) => {
    const [dims, depth] = [fewDims(g), g.size()];
    const indices = g.integers(dims, () => g.int(-1, depth), indexType(g));
    return g.op('OneHot', [indices, g.ints(depth), g.leaf([]), g.leaf([])], { axis: g.int(-1, dims.length) });
  },
  (g, x) => {
    const labels = g.integers(x.dims.slice(0, 1), () => g.int(0, x.dims[1] - 1), indexType(g));
    return g.pick(g.apply('SparseSoftmaxCrossEntropyWithLogits', [x, labels], {}, true));
  },
  // Integer arithmetic over the whole range, whose result comes back as a small float.
  (g, x) => {
    const anyInteger = (): number => g.int(-(2 ** 31), 2 ** 31 - 1) >> g.pick([0, 0, 8, 28]);
    const [y, z] = [x.dims, channelsOf(x)].map((dims) => g.integers(dims, anyInteger));
    const result = g.chance(0.3)
      ? g.op(g.pick(['Abs', 'Neg', 'Sign', 'Square']), [y])
      : g.op(g.pick(['AddV2', 'Sub', 'Mul', 'Maximum', 'Minimum', 'SquaredDifference']), g.shuffled([y, z]));
    const division = g.pick(['Div', 'TruncateDiv', 'FloorDiv', 'Mod', 'TruncateMod', 'FloorMod']);
    const divided = g.op(division, [result, g.integers(x.dims, () => anyInteger() || 1)]);
    const digit = g.op('FloorMod', [divided, g.ints(13)]);
    return g.op('AddV2', [x, g.op('Cast', [digit], { DstT: 'float32' })]);
  },
  (g, x) => {
    const along = g.ints(axesOf(x).filter(() => g.chance(0.5)));
    const mask = g.op(g.pick(['Any', 'All']), [g.op('Less', [g.leaf(x.dims), g.leaf([])]), along]);
    return g.op('Cast', [g.op('Cast', [mask], { DstT: 'int32' })], { DstT: 'float32' });
  },
];

const FAMILIES = [ELEMENTWISE, ELEMENTWISE, REDUCING, MOVING, MULTIPLYING, LAYERS, INDEXING];

export function randomGraph(seed: number): RandomGraph {
  const g = new RandomGraph(seed);
  const isTame = ({ dims, magnitude }: Value): boolean =>
    dims.length <= 5 && sizeOf(dims) <= MAX_SIZE && magnitude <= MAX_MAGNITUDE;
  const fresh = (): Value => {
    const dims = Array.from({ length: g.int(0, 4) }, () => g.size());
    return sizeOf(dims) <= MAX_SIZE ? g.leaf(dims, false) : fresh();
  };
  let x = fresh();
  for (let moves = g.int(1, 12); moves > 0; moves--) {
    try {
      const y = g.pick(g.pick(FAMILIES))(g, x) ?? x;
      const next = g.chance(0.15) && g.pool.length > 0 ? g.pick(g.pool) : y;
      x = isTame(next) ? next : fresh();
    } catch (error) {
      // The move does not fit the value's shape, and the reference has said so.
      if (!isTensorweaveError(error) && !(error instanceof RangeError)) throw error;
    }
  }
  return g;
}
