// Holds every op's gradient to the one recorded from TensorFlow: in a graph, however little is known of the
// inputs' shapes, and eagerly under a tape.
import { gradients, valueAndGrad } from '@tensorweave/autodiff';
import { topologicalOrder } from '@tensorweave/graph-core';
import { Session } from '@tensorweave/runtime';
import { isComplex, isFloating, isRefDType, sizeOf, tensor } from '@tensorweave/tensor';
import { callFunction, executeOp, ImmediateContext, withContext } from '@tensorweave/unified-api';
import { describe, expect, test } from 'vitest';
import { buildCase } from '../../oracle/cases.js';
import { FAMILIES, loadCases, restore } from '../../oracle/recorded.js';
import { answersOf, expectValue } from './support.js';

const isInexact = ({ dtype }) => !dtype.endsWith('_ref') && (isFloating(dtype) || isComplex(dtype));

/** The fetches that the oracle differentiated, by index, each with the weights that it gave their elements. */
function weightsOf({ values }) {
  return values.flatMap((value, index) => {
    if (!value || !isInexact(value)) return [];
    const weights = Array.from({ length: sizeOf(value.shape) }, (_, i) => (((7 * i) % 11) - 4) / 4);
    return { index, weights: tensor(weights, { dtype: value.dtype, shape: value.shape }) };
  });
}

function inGraph({ graph, fetches, feeds }, seeds, backend) {
  const xs = Object.keys(feeds)
    .map((name) => graph.getTensor(name))
    .filter(isInexact);
  const dxs = gradients(
    seeds.map(({ index }) => fetches[index]),
    xs,
    { gradYs: seeds.map(({ weights }) => weights) },
  );
  const values = new Session(graph, { backend }).run(dxs.filter(Boolean), { feeds });
  return dxs.map((dx) => dx && values.shift());
}

function runEagerly({ fetches, feeds }) {
  const values = new Map();
  for (const { graph, type, def, attrs, inputs, outputs } of topologicalOrder(fetches.map(({ op }) => op))) {
    const args = inputs.map((input) => values.get(input));
    const body = (ref) => graph.getFunction(ref.name, ref.attrs);
    const functions = def.attrs
      .filter(({ kind }) => kind === 'func')
      .map(({ name, isList }) => [name, isList ? attrs[name].map(body) : body(attrs[name])]);
    const results =
      type === 'Placeholder'
        ? [feeds[outputs[0].name]]
        : graph.ops.has(type)
          ? executeOp(type, args, { ...attrs, ...Object.fromEntries(functions) })
          : callFunction(graph.getFunction(type, attrs), args);
    for (const [i, output] of outputs.entries()) values.set(output, results[i]);
  }
  return fetches.map((fetch) => values.get(fetch));
}

function underTape(built, seeds) {
  const forward = () => {
    const ys = runEagerly(built);
    return seeds.map(({ index }) => ys[index]);
  };
  const xs = Object.values(built.feeds).filter(isInexact);
  const gradYs = seeds.map(({ weights }) => weights);
  return withContext(new ImmediateContext(), () => valueAndGrad(forward, xs, { gradYs }).grads);
}

/** TF1's references, conditionals and TensorArray gradients exist only in graphs. */
const needsGraph = ({ graph }) =>
  graph.operations.some(
    ({ type, outputs }) =>
      /Switch|Merge|^TensorArray/.test(type) || outputs.some(({ dtype }) => isRefDType(dtype)),
  );

/** Where an element of a list is gathered twice, TensorFlow keeps one of its two gradients. These are the sums. */
const CORRECTIONS = new Map([
  ['full: TensorListGather([1,0,1], -1) {"element_dtype":"float32"}', [-0.25, 1.5, -0.5, 0.25, 0, 0]],
  ['gappy: TensorListGather([1,0,1], -1) {"element_dtype":"float32"}', [0, 0, -0.5, 0.25]],
]);

function expectedOf(label, { gradients: recorded }) {
  const expected = recorded.map((stored) => stored && restore(stored));
  return CORRECTIONS.has(label)
    ? expected.with(0, tensor(CORRECTIONS.get(label), { shape: expected[0].dims }))
    : expected;
}

function expectGradients(actual, expected) {
  expect(actual.map(Boolean), 'which inputs have a gradient').toEqual(expected.map(Boolean));
  for (const [i, dx] of actual.entries()) if (dx) expectValue(dx, expected[i]);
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
        const check = (knowledge, backend) =>
          expectGradients(inGraph(buildCase(testCase, knowledge), seeds, backend), expected);
        check('full', 'wasm');
        for (const knowledge of Object.keys(answer.inferred)) check(knowledge, 'reference');
        const built = buildCase(testCase, 'full');
        if (!needsGraph(built)) expectGradients(underTape(built, seeds), expected);
      });
    }
  });
}
