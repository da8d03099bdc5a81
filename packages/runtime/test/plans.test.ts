// How often a program is planned, counted in the regions that its engine is asked to compile.
import { TensorweaveError, tensor } from '@tensorweave/tensor';
import { wasm } from '@tensorweave/wasm';
import { expect, test } from 'vitest';
import { Footprint, PlanCache } from '../src/execute/plan-cache.js';
import { EagerExecutor, profile, Session } from '../src/index.js';
import { builder } from './build.js';

/** The wasm engine, which lists the regions that it compiles. */
function spied(more = {}, maxNodes = Number.POSITIVE_INFINITY) {
  const regions = [];
  const backend = () => {
    const engine = wasm({ threads: 1 });
    const compile = (region) => {
      if (region.nodes.length > maxNodes) throw new TensorweaveError('RESOURCE_EXHAUSTED', 'no room');
      regions.push(region);
      return engine.compile(region);
    };
    return { name: 'wasm', supports: engine.supports, worthCompiling: () => true, compile, ...more };
  };
  const countIn = (work) => {
    const before = regions.length;
    work();
    return regions.length - before;
  };
  return { regions, backend, countIn };
}

const ones = (...shape) => tensor(new Float32Array(shape.reduce((a, b) => a * b)).fill(1), { shape });
const times = (count, step) => Array.from({ length: count }, (_, i) => step(i));

const inSession = (build) => (backend) => {
  const b = builder();
  const y = build(b.input('x'), b);
  const session = new Session(b.graph, { backend });
  return (x) => session.run([y], { feeds: { 'x:0': x } })[0];
};
const PROGRAMS = {
  'a session': inSession((x, { op }) => op('Neg', [x])),
  'a later stage': (backend) => {
    const run = inSession((x, { op }) => op('Neg', [op('GatherNd', [x, op('Where', [x])])]))(backend);
    return (x) => run(tensor(new Float32Array(600).fill(1, 0, x.size)));
  },
  'an eager op': (backend) => {
    const executor = new EagerExecutor({ backend });
    return (x) => executor.execute('Neg', [x])[0];
  },
};

test.each([
  ['a session', 17],
  ['a session', 1200],
  ['a later stage', 100],
  ['a later stage', 340],
  ['an eager op', 100],
  ['an eager op', 2200],
])('%s stops planning on a cycle of %i shapes', (name, count) => {
  const { backend, countIn } = spied();
  const run = PROGRAMS[name](backend);
  const cycle = () => times(count, (i) => run(ones(256 + i)).size === 256 + i).every(Boolean);
  expect(countIn(cycle)).toBeGreaterThanOrEqual(Math.min(count, 256));
  expect(countIn(() => expect(cycle()).toBe(true))).toBe(0);
});

test('a stage that does not depend on the input shape is planned once for all of them', () => {
  const { backend, regions } = spied();
  const run = inSession((x, { op }) => op('Exp', [op('Unique', [x])]))(backend);
  expect(times(5, (i) => run(ones(1 + i)).item())).toEqual(times(5, () => expect.closeTo(Math.E)));
  expect(regions.length).toBe(1);
});

test('a stage that does depend on it is not shared', () => {
  const size = (x, op) => op('Cast', [op('Size', [x])], { DstT: 'float32' });
  const run = inSession((x, { op }) => op('Mul', [op('Unique', [x]), size(x, op)]))('wasm');
  expect(times(3, (i) => run(ones(1 + i)).item())).toEqual([1, 2, 3]);
});

/** Asks a cache for a plan, and gives whether one had to be made. */
function request(cache, key, bytes) {
  const found = cache.find(key, []);
  if (found) found.lastUsed = cache.now;
  if (found || !cache.makeRoom(key, false)) return false;
  const footprint = new Footprint();
  footprint.add(bytes);
  cache.add({ key, assumptions: { holdFor: () => true }, footprint, lastUsed: cache.now });
  return true;
}

test('plans are bounded by their memory, outlast any cycle, and make way once they are out of use', () => {
  const cache = new PlanCache();
  const made = (keys) => keys.filter((key) => request(cache, key, 2 ** 22)).length;
  expect(made(times(50, (i) => i))).toBe(32);
  expect(made(times(5000, (i) => i % 50))).toBe(0);
  expect(made(times(100, (i) => 100 + (i % 5)))).toBe(5);
  expect(times(200, (key) => cache.find(key, [])).filter(Boolean).length).toBe(32);
});

function dense() {
  const spy = spied();
  const { graph, op, input, variable, read } = builder();
  const w = variable('w');
  const y = op('MatMul', [input('x'), read(w)]);
  const assignment = op('AssignVariableOp', [w, input('value')]);
  const session = new Session(graph, { backend: spy.backend });
  let scale = 0;
  return {
    ...spy,
    assign: () => session.run([], { feeds: { 'value:0': [[++scale]] }, targets: [assignment] }),
    predict: () => expect(session.run([y], { feeds: { 'x:0': [[1]] } })[0].item()).toBe(scale),
    isFrozen: () => spy.regions.at(-1).inputs.length === 1,
  };
}

test('a weight is a constant again once it has stayed the same for a while', () => {
  const { assign, predict, isFrozen, countIn } = dense();
  assign();
  predict();
  assign();
  times(10, predict);
  expect(isFrozen()).toBe(false);
  times(10, predict);
  expect(isFrozen()).toBe(true);
  expect(countIn(() => times(300, predict))).toBe(0);
  // The plan that reads it was kept.
  assign();
  expect(countIn(() => times(10, predict))).toBe(0);
  expect(countIn(() => times(30, predict))).toBe(1);
});

test.each([1, 10, 20, 100])('a weight that changes every %i runs soon causes no more plans', (period) => {
  const { assign, predict, countIn } = dense();
  const round = () => [assign(), times(period, predict)];
  expect(countIn(() => times(5, round))).toBeLessThanOrEqual(5);
  expect(countIn(() => times(5, round))).toBe(0);
});

/** Keeps 8 layers of 4 kB alive to the end, as training does, or else only the last. */
function layers({ backend }, keepsAll) {
  const run = inSession((x, { op }) => {
    const all = [x];
    times(8, (i) => all.push(op('AddV2', [all[i], all[i]])));
    return keepsAll ? all.reduceRight((sum, layer) => op('AddV2', [sum, layer])) : all[8];
  })(backend);
  const { result, ops } = profile(() => run(ones(1024)));
  expect([result.values[1023], ops.every(({ backend }) => backend === 'wasm')]).toEqual([
    keepsAll ? 511 : 256,
    true,
  ]);
}

test("a region is split where its live values would pass the engine's limit, and only there", () => {
  const [kept, chain] = [0, 1].map(() => spied({ maxRegionBytes: 5 * 4096 }));
  layers(kept, true);
  layers(chain, false);
  expect(kept.regions.map(({ nodes }) => nodes.length)).toEqual([4, 4, 2, 2, 2, 2]);
  expect(chain.regions.length).toBe(1);
});

test('a region that its engine finds too large is halved', () => {
  const spy = spied({}, 5);
  layers(spy, true);
  expect(spy.regions.map(({ nodes }) => nodes.length)).toEqual([4, 4, 4, 4]);
});
