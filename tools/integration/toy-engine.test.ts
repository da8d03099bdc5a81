// A back end of one's own plugs in through public names alone.
import * as tw from 'tensorweave';
import { expect, test } from 'vitest';
import { DIGITS_MODEL, IMAGES, PREDICTIONS } from '../install/digits.js';

const FORMULAS = { Neg: (x) => -x, Relu: (x) => Math.max(x, 0), Square: (x) => x * x };

/** Interprets chains of three elementwise ops. */
const toy: tw.EngineFactory = () => ({
  name: 'toy',
  supports: ({ op, attrs }) => op in FORMULAS && attrs.T === 'float32',
  worthCompiling: () => true,
  compile: (region) => ({
    run(inputs, _, checkDeadline) {
      const values = new Map(region.inputs.map((value, i) => [value, inputs[i]]));
      for (const {
        op,
        inputs: [x],
        outputs: [y],
      } of region.nodes) {
        checkDeadline?.();
        values.set(y, new tw.Tensor(y.dtype, y.dims, (x.constant ?? values.get(x)).values.map(FORMULAS[op])));
      }
      return region.outputs.map((value) => values.get(value));
    },
  }),
});

const toyWith = (changes) => (options) => ({ ...toy(options), ...changes });

/** Runs exp(-(x²)), of which the toy takes two ops. */
function runGaussian(backend, options?) {
  const graph = new tw.Graph();
  const [x] = graph.createOp('Placeholder', [], { name: 'x', attrs: { dtype: 'float32' } }).outputs;
  const y = ['Square', 'Neg', 'Exp'].reduce((input, type) => graph.createOp(type, [input]).outputs[0], x);
  const session = new tw.Session(graph, { backend, ...options });
  const [result] = session.run([y], { feeds: { x: [0, 100] } });
  session.dispose();
  return result.array();
}

const placesOf = ({ ops }) => ops.map(({ op, backend }) => `${op} on ${backend}`).sort();

test('a session gives it regions of the ops that it supports, and the profile names it', () => {
  const profiled = tw.profile(() => runGaussian(toy));
  expect(profiled.result).toEqual([1, 0]);
  expect(placesOf(profiled)).toEqual(['Exp on reference', 'Square+Neg on toy']);
});

test('configure gives it eager ops and traced functions', () => {
  const previous = tw.configure({ backend: toy, compile: 'always' });
  try {
    const profiled = tw.profile(() =>
      tw
        .traced((x) => tw.relu(x))(tw.neg([1, -2]))
        .array(),
    );
    expect(profiled.result).toEqual([0, 2]);
    expect(placesOf(profiled)).toEqual(['Neg on toy', 'Relu on toy']);
  } finally {
    tw.configure(previous);
  }
});

test('a loaded model runs on it', async () => {
  const model = await tw.loadModel(DIGITS_MODEL, { backend: toy });
  const profiled = tw.profile(() => model.signatures.serving_default({ image: IMAGES }));
  expect(tw.argMax(profiled.result.output_0, 1).array().join('')).toEqual(PREDICTIONS);
  expect(placesOf(profiled)).toContain('Relu on toy');
});

test("it gets the threads, is disposed with its session, and is overruled by compile: 'always'", () => {
  const seen = [];
  const reluctant = (options) => {
    seen.push(options.threads);
    return { ...toy(options), worthCompiling: () => false, dispose: () => seen.push('disposed') };
  };
  expect(placesOf(tw.profile(() => runGaussian(reluctant, { threads: 3 })))).not.toContain(
    'Square+Neg on toy',
  );
  expect(seen).toEqual([3, 'disposed']);
  expect(placesOf(tw.profile(() => runGaussian(reluctant, { compile: 'always' })))).toContain(
    'Square+Neg on toy',
  );
});

test('where it gives no engine, the plain kernels serve', () => {
  expect(runGaussian(() => undefined)).toEqual([1, 0]);
});

const broken = () => {
  throw new TypeError('a bug');
};

test.each([
  ['a bug in supports', toyWith({ supports: broken }), 'a bug'],
  ['a bug in compile', toyWith({ compile: broken }), 'a bug'],
  ['a bug in run', toyWith({ compile: () => ({ run: broken }) }), 'a bug'],
  [
    'a wrong result',
    toyWith({ compile: () => ({ run: () => [tw.tensor(1)] }) }),
    'must give tensors (float32[2]), got (float32[])',
  ],
  ['a missing method', toyWith({ compile: undefined }), 'the backend must give an engine'],
  ['an engine in place of its factory', toy({}), 'a function that makes an engine'],
])('%s is an error', (_, backend, message) => expect(() => runGaussian(backend)).toThrow(message));
