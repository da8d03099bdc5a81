// Holds every op's gradient to the one recorded from TensorFlow: in a graph, however little is known of the
// inputs' shapes, and under a tape, eager and traced.
import { gradients, valueAndGrad } from '@tensorweave/autodiff';
import { Session } from '@tensorweave/runtime';
import { isComplex, isFloating, sizeOf, tensor } from '@tensorweave/tensor';
import { assertClose, runEverywhere } from '@tensorweave/unified-api-testutil';
import { describe, expect, test } from 'vitest';
import { buildCase } from '../../oracle/cases.js';
import { FAMILIES, loadCases, restore } from '../../oracle/recorded.js';
import { answersOf, modelOf, needsGraph, OPPOSITE_MODES } from './support.js';

const isInexact = ({ dtype }) => !dtype.endsWith('_ref') && (isFloating(dtype) || isComplex(dtype));

/** The fetches that the oracle differentiated, by index, each with the weights that it gave their elements. */
function weightsOf({ values }) {
  return values.flatMap((value, index) => {
    if (!value || !isInexact(value)) return [];
    const weights = Array.from({ length: sizeOf(value.shape) }, (_, i) => (((7 * i) % 11) - 4) / 4);
    return { index, weights: tensor(weights, { dtype: value.dtype, shape: value.shape }) };
  });
}

function inGraph({ graph, fetches, feeds }, seeds, options) {
  const xs = Object.keys(feeds)
    .map((name) => graph.getTensor(name))
    .filter(isInexact);
  const dxs = gradients(
    seeds.map(({ index }) => fetches[index]),
    xs,
    { gradYs: seeds.map(({ weights }) => weights) },
  );
  const values = new Session(graph, options).run(dxs.filter(Boolean), { feeds });
  return dxs.map((dx) => dx && values.shift());
}

function checkUnderTape(built, seeds, expected) {
  const backward = (ctx, inputs) => {
    const forward = () => {
      const ys = modelOf(built)(ctx, inputs);
      return seeds.map(({ index }) => ys[index]);
    };
    const gradYs = seeds.map(({ weights }) => weights);
    return valueAndGrad(forward, inputs.filter(isInexact), { gradYs }).grads;
  };
  runEverywhere(backward, Object.values(built.feeds), { expected, modes: OPPOSITE_MODES });
}

/** The right gradients of the first inputs, where TensorFlow's are wrong. */
const CORRECTIONS = [
  // A window that has no pixel in the image depends on nothing, yet it picks one.
  [
    'Dilation2D(float32[1,1,1,1], float32[2,1,1]) {"strides":[1,1,2,1],"rates":[1,2,1,1],"padding":"SAME"}',
    [0],
    [0, 0],
  ],
  // With no output channels, it leaves the gradient uninitialized.
  [
    'DepthwiseConv2dNative(float32[1,2,2,1], float32[1,1,1,0]) {"strides":[1,1,1,1],"padding":"SAME"}',
    [0, 0, 0, 0],
  ],
  // It takes the slope of I₁ at 0 to be 1, and not 1/2.
  ['BesselI1(fed float32[5] [0,1,2,-1,"NaN"])', [-0.5, 0.52568008, -0.37106672, 1.05136016, Number.NaN]],
  // It aligns the diagonals as the V3 ops do by default.
  ['MatrixDiagV2(float32[2,3], [0,1], -1, -1, float32[] 9)', [0.75, -0.5, 0, -1, 0.5, -0.75]],
  [
    'MatrixDiagPartV2(float32[3,4], [-1,2], float32[] 9)',
    [1.25, 1.5, -1, 0, 1, 0.25, 0.5, 0.75, 0, 0, -0.75, -0.5],
  ],
  // It spreads the gradient over the samples that were cropped off.
  ['RFFT(float32[2,8], [1])', [-1, 0, 0, 0, 0, 0, 0, 0, 0.75, 0, 0, 0, 0, 0, 0, 0]],
  // Where an element of a list is gathered twice, it keeps one of the two gradients.
  ['full: TensorListGather([1,0,1], -1) {"element_dtype":"float32"}', [-0.25, 1.5, -0.5, 0.25, 0, 0]],
  ['gappy: TensorListGather([1,0,1], -1) {"element_dtype":"float32"}', [0, 0, -0.5, 0.25]],
];

function expectedOf(label, { gradients: recorded }) {
  const [, ...corrected] = CORRECTIONS.find(([wrong]) => wrong === label) ?? [];
  return recorded.map((stored, i) =>
    corrected[i] ? tensor(corrected[i], { shape: stored.shape }) : stored && restore(stored),
  );
}

function expectGradients(actual, expected) {
  expect(actual.map(Boolean), 'which inputs have a gradient').toEqual(expected.map(Boolean));
  for (const [i, dx] of actual.entries()) assertClose(dx, expected[i]);
}

for (const family of FAMILIES) {
  const answers = answersOf(family);
  const cases = (await loadCases(family)).filter(({ label }) => answers[label]?.gradients);
  if (cases.length === 0) continue;
  describe(family, () => {
    for (const testCase of cases) {
      test(testCase.label, () => {
        const answer = answers[testCase.label];
        const [seeds, expected] = [weightsOf(answer), expectedOf(testCase.label, answer)];
        const check = (knowledge, options) =>
          expectGradients(inGraph(buildCase(testCase, knowledge), seeds, options), expected);
        check('full', { backend: 'wasm', compile: 'always' });
        for (const knowledge of Object.keys(answer.inferred)) check(knowledge, { backend: 'reference' });
        const built = buildCase(testCase, 'full');
        if (!needsGraph(built)) checkUnderTape(built, seeds, expected);
      });
    }
  });
}
