// The ways in which a random graph grows. Each takes a value, adds some ops that read it, and gives their result.
import type { Attrs } from '@tensorweave/op-defs';
import { isTensorweaveError, sizeOf, tensor } from '@tensorweave/tensor';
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
  (g, x) =>
    g.op(g.pick(['Abs', 'Neg', 'Relu', 'Relu6', 'Square', 'LeakyRelu', 'Identity', 'ZerosLike']), [x]),
  (g, x) =>
    g.op(g.pick(['Tanh', 'Sigmoid', 'Erf', 'Erfc', 'Elu', 'Selu', 'Softplus', 'Softsign']), [x], {}, true),
  (g, x) => g.op(g.pick(['Sin', 'Cos']), [x], {}, true),
  (g, x) =>
    x.isExact ? g.op('Cast', [g.op('Cast', [x], { DstT: 'int32' })], { DstT: 'float32' }) : undefined,
  (g, x) => (x.magnitude < 6 ? g.op(g.pick(['Exp', 'Expm1']), [x], {}, true) : undefined),
  (g, x) => (x.isExact ? g.op(g.pick(['Floor', 'Ceil', 'Round', 'Sign']), [x]) : undefined),
  (g, x) =>
    x.isExact
      ? g.op(g.pick(['Log', 'Log1p', 'Sqrt', 'Rsqrt', 'Reciprocal']), [g.op('Abs', [x])], {}, true)
      : undefined,
  (g, x) =>
    g.op(
      g.pick(['AddV2', 'Sub', 'Mul', 'Maximum', 'Minimum', 'SquaredDifference']),
      g.shuffled([x, partner(g, x)]),
    ),
  (g, x) => g.op(g.pick(['AddV2', 'Mul']), [x, partner(g, x)]),
  (g, x) => g.op('RealDiv', [x, positive(g, channelsOf(x))], {}, true),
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
  (g, x) => g.op(g.pick(['DepthToSpace', 'SpaceToDepth']), [asImage(g, x)], { block_size: 2 }),
];

const MULTIPLYING: Move[] = [
  (g, x) => {
    const [adj_x, adj_y] = [g.chance(0.3), g.chance(0.3)];
    const matrix = [x.dims.at(adj_x ? -2 : -1) ?? 1, g.size()];
    const batch = g.chance(0.5) ? [] : x.dims.slice(0, -2).map((dim) => (g.chance(0.3) ? 1 : dim));
    const y = g.like([...batch, ...(adj_y ? matrix.reverse() : matrix)]);
    return x.dims.length === 2
      ? g.op('MatMul', [x, y], { transpose_a: adj_x, transpose_b: adj_y })
      : g.op('BatchMatMulV2', [x, y], { adj_x, adj_y });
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
  (g, x) => g.op(g.pick(['Relu', 'Relu6']), [g.op('BiasAdd', [x, g.leaf(channelsOf(x))])]),
  (g, x) => g.op('BiasAddGrad', [x]),
  (g, x) => g.op('LRN', [asImage(g, x)], { depth_radius: g.int(0, 3), beta: g.pick([0.5, 0.75, 0.6]) }, true),
  (g, x) => g.op('AddV2', [g.op('Mul', [x, positive(g, channelsOf(x))]), g.leaf(channelsOf(x), true)]),
  (g, input) => {
    const x = asImage(g, input);
    const [scale, offset, mean, variance] = [0, 1, 2, 3].map(() => positive(g, channelsOf(x)));
    const attrs = { is_training: g.chance(0.3), epsilon: 0.5 };
    if (g.chance(0.7)) return g.op('FusedBatchNorm', [x, scale, offset, mean, variance], attrs, true);
    return g.op('FusedBatchNormGrad', [g.leaf(x.dims, true), x, scale, mean, variance], attrs, true);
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

const FAMILIES = [ELEMENTWISE, ELEMENTWISE, REDUCING, MOVING, MULTIPLYING, LAYERS];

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
