// Each of the compiler's passes gives the steps that it should, and they compute what the unfused ones do.
import { describe, expect, test } from 'vitest';
import { lower } from '../../../packages/compiler/src/lowering/index.js';
import { eliminateDeadSteps } from '../../../packages/compiler/src/passes/eliminate-dead-steps.js';
import { foldPads } from '../../../packages/compiler/src/passes/fold-pads.js';
import { foldScales } from '../../../packages/compiler/src/passes/fold-scales.js';
import { fuseEpilogues } from '../../../packages/compiler/src/passes/fuse-epilogues.js';
import { fuseLoops } from '../../../packages/compiler/src/passes/fuse-loops.js';
import { packWeights } from '../../../packages/compiler/src/passes/pack-weights.js';
import { restoreDilations } from '../../../packages/compiler/src/passes/restore-dilations.js';
import { scheduleRegion } from '../../../packages/compiler/src/schedule.js';
import { WEBASSEMBLY } from '../../../packages/wasm/src/assembler/webassembly.js';
import { targetOf } from '../../../packages/wasm/src/compiled-region.js';
import { dense, floats, ints, run, runUnfused, sketch, weights } from '../../../packages/wasm/test/sketch.js';

const TARGET = targetOf(WEBASSEMBLY);
const VALID = { strides: [1, 1, 1, 1], padding: 'VALID' };
const KEEP = { keep_dims: true };

/** Each step as its kind and the ops in it: `product Conv2D+Relu`. */
const outline = ({ steps }) =>
  steps.map(({ kind, nodes }) => `${kind} ${[...new Set(nodes.map(({ op }) => op))].join('+')}`);

const arenaBytes = (region) => scheduleRegion(region, TARGET).placement.bytes;

/** The passes must not change what a region computes. */
function expectSameAsUnfused(region) {
  const expected = runUnfused(region);
  for (const [i, { values }] of run(region).entries()) {
    expect([...values]).toEqual([...expected[i].values].map((value) => expect.closeTo(value, 3)));
  }
}

function expectSteps(region, pass, steps) {
  expect(outline(pass(region))).toEqual(steps);
  expectSameAsUnfused(region);
}

const pointwise = (s, x) => s.op('Conv2D', [x, weights(1, 1, 6, 6)], x.dims, VALID);

describe('lowering', () => {
  test('reshapes, transposes, slices and same-type casts take no step', () => {
    const region = sketch((s) => {
      const matrix = s.op(
        'Reshape',
        [s.op('Cast', [s.input([24])], [24], { DstT: 'float32' }), ints([4, 6])],
        [4, 6],
      );
      const part = s.op(
        'Slice',
        [s.op('Transpose', [matrix, ints([1, 0])], [6, 4]), ints([1, 1]), ints([5, 2])],
        [5, 2],
      );
      return s.op('Neg', [part]);
    });
    expectSteps(region, lower, ['loop Neg']);
  });

  test('a convolution reads its patches in place, with no im2col buffer', () => {
    const region = sketch((s) =>
      s.op('Conv2D', [s.input([1, 20, 20, 16]), weights(3, 3, 16, 16)], [1, 18, 18, 16], VALID),
    );
    expect(arenaBytes(region)).toBe(4 * 16 * (20 * 20 + 18 * 18));
  });
});

describe('foldPads', () => {
  const pass = (region) => eliminateDeadSteps(lower(foldPads(region)));
  const padded = (paddings, dims) =>
    sketch((s) => {
      const x = s.op('Pad', [s.input([1, 5, 5, 4]), ints(paddings)], dims);
      return s.op('DepthwiseConv2dNative', [x, weights(3, 3, dims[3], 1)], dims, {
        ...VALID,
        padding: 'SAME',
      });
    });
  const none = [0, 0];

  test('a convolution does the padding, on top of its own', () => {
    expectSteps(padded([none, [1, 2], [0, 1], none], [1, 8, 6, 4]), pass, [
      'window Pad+DepthwiseConv2dNative',
    ]);
  });

  test('padding of the channels stays', () => {
    expectSteps(padded([none, none, none, [0, 1]], [1, 5, 5, 5]), pass, [
      'loop Pad',
      'loop Pad',
      'window DepthwiseConv2dNative',
    ]);
  });
});

describe('restoreDilations', () => {
  const pass = (region) => eliminateDeadSteps(lower(restoreDilations(region)));
  const steps = ['product SpaceToBatchND+Conv2D+BatchToSpaceND'];

  test('a SpaceToBatchND sandwich is one dilated convolution', () => {
    const [blocks, extra] = [
      ints([2, 3]),
      ints([
        [0, 1],
        [0, 2],
      ]),
    ];
    const region = sketch((s) => {
      const batched = s.op('SpaceToBatchND', [s.input([1, 9, 10, 2]), blocks, extra], [6, 5, 4, 2]);
      const y = s.op('Conv2D', [batched, weights(3, 2, 2, 5)], [6, 3, 3, 5], VALID);
      return s.op('BatchToSpaceND', [y, blocks, extra], [1, 5, 7, 5]);
    });
    expectSteps(region, pass, steps);
  });

  test('so is that of a one-dimensional convolution', () => {
    const [blocks, extra] = [ints([4]), ints([[0, 1]])];
    const region = sketch((s) => {
      const batched = s.op('SpaceToBatchND', [s.input([1, 19, 2]), blocks, extra], [4, 5, 2]);
      const y = s.op(
        'Conv2D',
        [s.op('ExpandDims', [batched, ints(1)], [4, 1, 5, 2]), weights(1, 3, 2, 5)],
        [4, 1, 3, 5],
        VALID,
      );
      return s.op('BatchToSpaceND', [s.op('Squeeze', [y], [4, 3, 5]), blocks, extra], [1, 11, 5]);
    });
    expectSteps(region, pass, steps);
  });
});

test('eliminateDeadSteps drops what no output needs', () => {
  const region = sketch((s) => {
    const x = s.input([3]);
    s.op('Exp', [s.op('Abs', [x])]);
    return s.op('Neg', [x]);
  });
  expect(outline(eliminateDeadSteps(lower(region)))).toEqual(['loop Neg']);
});

describe('foldScales', () => {
  const pass = (region) => foldScales(lower(region));
  const positive = floats([1, 2, 3, 4, 5, 6]);

  test('FusedBatchNorm goes into the weights of a convolution', () => {
    const region = sketch((s) => {
      const y = pointwise(s, s.input([1, 3, 3, 6]));
      return s.op('FusedBatchNormV3', [y, weights(6), positive, weights(6), positive], y.dims, {
        is_training: false,
      });
    });
    expectSteps(region, pass, ['product Conv2D', 'loop FusedBatchNormV3']);
    expect(pass(region).steps[1].instructions).toBe(1);
  });

  test('so do the Mul and Add that Keras writes, after a depthwise convolution too', () => {
    const region = sketch((s) => {
      const y = s.op(
        'DepthwiseConv2dNative',
        [s.input([1, 4, 4, 6]), weights(2, 2, 6, 1)],
        [1, 3, 3, 6],
        VALID,
      );
      return s.op('AddV2', [
        s.op('Mul', [positive, s.op('BiasAdd', [y, positive])], y.dims),
        weights(1, 1, 1, 6),
      ]);
    });
    expectSteps(region, pass, ['window DepthwiseConv2dNative', 'loop BiasAdd+Mul+AddV2']);
  });

  test.each([
    ['that varies by pixel', (s, y) => s.op('Mul', [y, weights(3, 1)])],
    ['that is not finite', (s, y) => s.op('RealDiv', [y, floats(0)])],
    ['of a value that is needed unscaled', (s, y) => [y, s.op('Mul', [y, positive])]],
  ])('a factor %s stays', (_, scale) => {
    const [product] = pass(sketch((s) => scale(s, pointwise(s, s.input([1, 3, 3, 6]))))).steps;
    expect(product).not.toHaveProperty('scale');
  });
});

describe('fuseLoops', () => {
  const pass = (region) => fuseLoops(lower(region));

  test('a chain with broadcasts, a comparison, Select and a cast is one loop', () => {
    const region = sketch((s) => {
      const x = s.op('AddV2', [s.input([3, 5, 7]), s.input([5, 1])]);
      const mask = s.op('Greater', [x, s.input([7])], x.dims, {}, 'bool');
      return s.op('Mul', [
        s.op('SelectV2', [mask, x, floats(3)]),
        s.op('Cast', [mask], x.dims, { DstT: 'float32' }),
      ]);
    });
    expect(pass(region).steps).toHaveLength(1);
    expect(pass(region).steps[0].stores).toHaveLength(1);
    expectSameAsUnfused(region);
  });

  test('softmax is one loop, with what leads up to it', () => {
    expectSteps(
      sketch((s) => s.op('Softmax', [s.op('Mul', [s.input([2, 3, 37]), floats(0.5)])])),
      pass,
      ['loop Mul+Softmax'],
    );
  });

  test.each([0, 1, 2])('layer normalization along axis %i is one loop', (axis) => {
    const region = sketch((s) => {
      const x = s.input([5, 6, 19]);
      const mean = (y) => s.op('Mean', [y, ints([axis])], x.dims.with(axis, 1), KEEP);
      const centred = s.op('Sub', [x, mean(x)]);
      const deviation = s.op('Rsqrt', [s.op('AddV2', [mean(s.op('Square', [centred])), floats(0.001)])]);
      return s.op('Mul', [s.op('Mul', [centred, deviation]), weights(19)]);
    });
    expectSteps(region, pass, ['loop Mean+Sub+Square+AddV2+Rsqrt+Mul']);
  });

  test('GELU is one loop, through a reshape', () => {
    const region = sketch((s) => {
      const x = s.op('Reshape', [s.op('BiasAdd', [s.input([6, 5]), weights(5)]), ints([2, 15])], [2, 15]);
      return s.op('Mul', [
        s.op('Mul', [x, floats(0.5)]),
        s.op('Erfc', [s.op('Mul', [x, floats(-Math.SQRT1_2)])]),
      ]);
    });
    expect(pass(region).steps).toHaveLength(1);
    expectSameAsUnfused(region);
  });

  test('work on a broadcast operand is not repeated for each copy', () => {
    expectSteps(
      sketch((s) => s.op('Mul', [s.input([50, 4]), s.op('Tanh', [s.input([4])])])),
      pass,
      ['loop Tanh', 'loop Mul'],
    );
  });

  test('a loop that reads other elements than were just written stays apart', () => {
    const region = sketch((s) => {
      const x = s.op('Abs', [s.input([5, 5])]);
      return s.op('Sub', [x, s.op('Transpose', [x, ints([1, 0])])]);
    });
    expectSteps(region, pass, ['loop Abs', 'loop Sub']);
  });

  test('a very long chain becomes many loops, and needs no deep recursion', () => {
    const region = sketch((s) => {
      let x = s.input([5]);
      for (let i = 0; i < 4001; i++) x = s.op('Neg', [x]);
      return x;
    });
    expect([...run(region)[0].values]).toEqual([2, 1, -0, -1, -2]);
  });
});

describe('fuseEpilogues', () => {
  const pass = (region) => fuseEpilogues(fuseLoops(lower(region)));

  test('bias, residual and activation go into a convolution', () => {
    const region = sketch((s) => {
      const x = s.input([1, 3, 3, 6]);
      return s.op('Relu6', [s.op('AddV2', [s.op('BiasAdd', [pointwise(s, x), weights(6)]), x])]);
    });
    expectSteps(region, pass, ['product Conv2D+BiasAdd+AddV2+Relu6']);
  });

  test('a result with two readers is stored as it is', () => {
    const region = sketch((s) => {
      const y = pointwise(s, s.input([1, 3, 3, 6]));
      return [y, s.op('Relu', [y])];
    });
    expectSteps(region, pass, ['product Conv2D', 'loop Relu']);
  });
});

describe('packWeights', () => {
  const pass = (region) => packWeights(lower(region), TARGET);
  const byInput = (rows) =>
    sketch((s) => s.op('MatMul', [s.input([rows, 80]), s.input([80, 70])], [rows, 70]));

  test('a constant is packed before any run', () => {
    expect(pass(dense(20, weights(80, 70))).steps).toMatchObject([
      { right: { dims: [9, 80, 8], buffer: { packing: { width: 8 } } } },
    ]);
  });

  test('another matrix is packed by the region, unless it is read only once', () => {
    expect(outline(pass(byInput(40)))).toEqual(['loop MatMul', 'loop MatMul', 'packedProduct MatMul']);
    expect(outline(pass(byInput(1)))).toEqual(['packedProduct MatMul']);
  });
});

test('placeBuffers lets a loop work in place, unless it reads other elements than it writes', () => {
  const bytesFor = (order) => {
    const region = sketch((s) => s.op('Neg', [s.op('Transpose', [s.input([4, 4]), ints(order)])]));
    return arenaBytes(region);
  };
  expect([bytesFor([0, 1]), bytesFor([1, 0])]).toEqual([64, 128]);
});

test('placeBuffers reuses the space of values that are no longer needed', () => {
  const region = sketch((s) => {
    let x = s.input([16, 16]);
    for (let i = 0; i < 10; i++) x = s.op('MatMul', [x, weights(16, 16)]);
    return x;
  });
  expect(arenaBytes(region)).toBe(2 * 16 * 16 * 4);
});
