// Generated WGSL against the plain kernels: random graphs, special values, and the sizes at which each tiling begins.
import * as tw from 'tensorweave';
import { afterAll, describe, expect, test } from 'vitest';
import { mismatch } from '../integration/wasm/random-graph.js';
import { randomGraph } from '../integration/wasm/random-ops.js';
import { specialValueCases } from '../integration/wasm/special-values.js';
import { buildCase } from '../oracle/cases.js';
import { openWatched } from './dawn.js';

const GRAPHS = Number(process.env.GRAPHS ?? 60);
const LOW_LIMITS = {
  maxBufferSize: 2 ** 14,
  maxStorageBuffersPerShaderStage: 3,
  maxComputeWorkgroupsPerDimension: 3,
  maxComputeInvocationsPerWorkgroup: 128,
};

const full = await openWatched({ compile: 'always' });
const plain = await openWatched({ compile: 'always', without: ['subgroups', 'timestamp-query'] });
const limited = await openWatched({ compile: 'always', without: ['subgroups'], limits: LOW_LIMITS });
afterAll(() => Promise.all([full, plain, limited].map(({ gpu }) => gpu.close())));

async function checkRandomGraphs({ gpu }, firstSeed) {
  for (let seed = firstSeed; seed < firstSeed + GRAPHS; seed++) {
    const g = randomGraph(seed);
    const outputs = g.chooseOutputs();
    const feeds = Object.fromEntries(g.feeds.map(({ symbol, expected }) => [symbol.name, expected]));
    const symbols = outputs.map(({ symbol }) => symbol);
    const results = await gpu.session(g.graph).run(symbols, { feeds });
    const fault = results.map((result, i) => mismatch(result, outputs[i])).find(Boolean);
    if (fault) throw new Error(`graph ${seed}: ${fault}\n${g}`);
  }
}

test('random graphs', { timeout: 5000 * GRAPHS }, async () => {
  const { submissions } = await full.count(() => checkRandomGraphs(full, 0));
  expect(submissions).toBeGreaterThan(GRAPHS / 2);
});

test('random graphs, within low limits', { timeout: 5000 * GRAPHS }, async () => {
  await checkRandomGraphs(limited, 10_000);
  expect(limited.most.bytes).toBeLessThanOrEqual(LOW_LIMITS.maxBufferSize);
  expect(limited.most.workgroups).toBe(LOW_LIMITS.maxComputeWorkgroupsPerDimension);
});

/** Quarters from -1 to 1, whose sums and products are exact in any order. */
const numbers = (...shape) =>
  tw.tensor(
    new Float32Array(shape.reduce((a, b) => a * b, 1)).map((_, i) => (((i * 7 + (i >> 5)) % 9) - 4) / 4),
    { shape },
  );

async function expectSame({ gpu }, fn, inputs, tolerance = 0) {
  const { result, ops } = await gpu.profile(() => gpu.function(fn)(...inputs));
  const [got, expected] = [result, fn(...inputs)];
  expect(got.dims).toEqual(expected.dims);
  const isWrong = (item, i) => !(Math.abs(got.values[i] - item) <= tolerance * Math.abs(item));
  expect(expected.values.findIndex(isWrong)).toBe(-1);
  return [...new Set(ops.map(({ backend }) => backend))];
}

describe.each([
  ['with subgroups', full],
  ['without subgroups', plain],
])('reductions %s', (_, watched) => {
  test.each([
    [[70, 9], 1],
    [[21, 100], 1],
    [[5, 700], 1],
    [[3, 5000], 1],
    [[2, 40_001], 1],
    [[100, 21], 0],
    [[3000, 19], 0],
    [[17, 16_390], 0],
  ])('of %j along axis %i', async (shape, axis) => {
    // The second reduction needs the first, and both kinds of result are stored.
    const normalize = (x) => {
      const centred = tw.sub(x, tw.max(x, axis, true));
      return tw.sub(centred, tw.sum(centred, axis, true));
    };
    expect(await expectSame(watched, normalize, [numbers(...shape)])).toEqual(['webgpu']);
    await expectSame(watched, (x) => tw.sum(x, axis), [numbers(...shape)]);
  });

  test('pass on a NaN from any lane', async () => {
    const x = tw.tensor(
      new Float32Array(3 * 700).map((_, i) => (i === 333 || i === 2099 ? Number.NaN : i)),
      { shape: [3, 700] },
    );
    const greatest = await watched.gpu.function((x) => tw.max(x, 1))(x);
    expect(greatest.array()).toEqual([Number.NaN, 1399, Number.NaN]);
    expect(watched.shaders.some((code) => code.includes('enable subgroups'))).toBe(watched === full);
  });
});

test.each([
  ['few rows', 2, 300, 37],
  ['few rows, and a depth that is cut into parts', 1, 4100, 5],
  ['few columns', 70, 19, 7],
  ['square tiles', 45, 68, 35],
  ['large tiles', 710, 18, 770],
])('a product with %s', async (_, rows, depth, columns) => {
  const [weights, bias] = [numbers(depth, columns), numbers(columns)];
  await expectSame(full, (x) => tw.relu(tw.add(tw.matMul(x, weights), bias)), [numbers(rows, depth)]);
  await expectSame(full, (x, y) => tw.matMul(x, y, true, true), [
    numbers(depth, rows),
    numbers(columns, depth),
  ]);
});

test('a step with more weights than there are bindings', async () => {
  const weights = [1, 2, 3].map((n) => tw.mul(numbers(1024), n));
  const fn = (x) => weights.reduce((sum, weight) => tw.mul(tw.add(sum, weight), 2), x);
  expect(await expectSame(limited, fn, [numbers(1024)])).toEqual(['webgpu']);
  expect(limited.most.bindings).toBe(LOW_LIMITS.maxStorageBuffersPerShaderStage);
});

test('a region too large for a buffer is cut, and only a node that is too large by itself stays on the host', async () => {
  const x = numbers(30, 30);
  const fanOut = (x) => {
    const terms = [1, 2, 3, 4, 5, 6].map((n) => tw.matMul(tw.add(x, n), x));
    return terms.reduceRight((sum, term) => tw.add(tw.transpose(sum), term));
  };
  expect(await expectSame(limited, fanOut, [x])).toEqual(['webgpu']);
  const widened = (x) => tw.sum(tw.tile(tw.neg(x), [8, 1]), 0);
  expect(await expectSame(limited, widened, [x])).toHaveLength(2);
  expect(limited.most.bytes).toBeLessThanOrEqual(LOW_LIMITS.maxBufferSize);
});

/** A smaller result may be flushed to zero, and WGSL may drop the sign of a zero. */
const FLUSHED = 2 ** -125;

test.each(specialValueCases({ subnormals: false }))('special values: $label', async (testCase) => {
  const { graph, fetches } = buildCase(testCase, 'full');
  // One operand is fed, or the op would be folded.
  const fed = graph.operations.find(({ attrs: { value } }) => value?.dtype === 'float32' && value.rank > 0);
  const feeds = { [fed.name]: fed.attrs.value };
  const before = full.counts.submissions;
  const results = await full.gpu.session(graph).run(fetches, { feeds });
  expect(full.counts.submissions).toBe(before + 1);
  const differences = new tw.Session(graph, { backend: 'reference' })
    .run(fetches, { feeds })
    .flatMap(({ values }, output) =>
      Array.from(values, (expected, index) => ({
        output,
        index,
        expected,
        got: results[output].values[index],
      })),
    )
    .filter(({ got, expected }) =>
      Number.isFinite(expected)
        ? !(Math.abs(got - expected) <= 1e-5 * Math.abs(expected) + FLUSHED)
        : !Object.is(got, expected),
    );
  expect(differences).toEqual([]);
});

test.each([
  ['Exp', -87, 88],
  ['Expm1', -3, 3],
  ['Log', 1e-3, 9],
  ['Log1p', -0.99, 3],
  ['Tanh', -10, 10],
  ['Erf', -4, 4],
  ['Erfc', -4, 9],
  ['Sin', -1e4, 1e4],
  ['Cos', -7, 7],
])('%s is within 10^-6 of the true value, relatively', async (op, low, high) => {
  const x = tw.tensor(new Float32Array(4001).map((_, i) => low + ((high - low) * i) / 4000));
  const got = await full.gpu.function((x) => tw.executeOp(op, [x])[0])(x);
  const [expected] = tw.executeOp(op, [tw.cast(x, 'float64')]);
  const errors = expected.values.map((item, i) => Math.abs(got.values[i] - item) / (Math.abs(item) || 1));
  expect(Math.max(...errors)).toBeLessThan(1e-6);
});
