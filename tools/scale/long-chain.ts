// Checks that a chain of a million ops builds, infers its last shape, exports and imports on the default stack and
// heap, that one of 100,000 also runs, and that cost grows linearly. Run it with `npm run scale:chain`.
import assert from 'node:assert/strict';
import { exportGraphDef, Graph, importGraphDef } from '@tensorweave/graph-core';
import { Session } from '@tensorweave/runtime';
import { tensor } from '@tensorweave/tensor';

/** How much more ten times the ops may cost. */
const MAX_GROWTH = 15;

type Costs = Record<string, number>;

function liveMegabytes(): number {
  if (!globalThis.gc) throw new Error('run this with node --expose-gc');
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return (heapUsed + arrayBuffers) / 1e6;
}

/** Processor time, which a busy machine disturbs less than the clock. */
function timed<T>(costs: Costs, step: string, action: () => T): T {
  const start = process.cpuUsage();
  const result = action();
  const { user, system } = process.cpuUsage(start);
  costs[`${step} ms`] = (user + system) / 1000;
  return result;
}

function buildChain(length: number): Graph {
  const graph = new Graph();
  let op = graph.createOp('Placeholder', [], { name: 'x', attrs: { dtype: 'float32', shape: [null, 2] } });
  for (let i = 1; i <= length; i++) op = graph.createOp('Neg', op.outputs, { name: `n${i}` });
  return graph;
}

function roundTrip(length: number): Costs {
  const costs: Costs = {};
  const lastShape = (graph: Graph): void =>
    assert.deepEqual(graph.getTensor(`n${length}:0`).shape.dims, [null, 2]);
  const before = liveMegabytes();
  const graph = timed(costs, 'build', () => buildChain(length));
  timed(costs, 'infer', () => lastShape(graph));
  const bytes = timed(costs, 'export', () => exportGraphDef(graph));
  const copy = timed(costs, 'import', () => importGraphDef(bytes));
  lastShape(copy);
  const totalMs = Object.values(costs).reduce((sum, ms) => sum + ms);
  const megabytes = liveMegabytes() - before;
  assert.equal(copy.operationCount, graph.operationCount);
  return { ...costs, 'total ms': totalMs, 'both graphs MB': megabytes };
}

function run(length: number): Costs {
  const costs: Costs = {};
  const before = liveMegabytes();
  const session = new Session(buildChain(length));
  const [result] = timed(costs, 'total', () =>
    session.run([`n${length}:0`], { feeds: { 'x:0': tensor([[1, -2]]) } }),
  );
  assert.deepEqual(result.array(), [[1, -2]]);
  costs['graph and plan MB'] = liveMegabytes() - before;
  session.dispose();
  return costs;
}

function compare(title: string, measure: (length: number) => Costs, length: number): void {
  measure(length / 10); // Warms up the compiler, which would otherwise flatter the larger run.
  const [small, large] = [length / 10, length].map((size) => {
    measure(2); // Displaces whatever the engine still holds of the previous run.
    return measure(size);
  });
  console.log(`${title}: ${(length / 10).toLocaleString('en')} ops, then ${length.toLocaleString('en')}`);
  for (const name of Object.keys(large)) {
    const growth = large[name] / small[name];
    const isChecked = name === 'total ms' || name.endsWith('MB');
    const verdict = !isChecked ? '' : growth <= MAX_GROWTH ? 'ok' : 'FAIL';
    const figures = [small[name], large[name]].map((figure) => figure.toFixed(0).padStart(7)).join('');
    console.log(`${verdict.padEnd(5)}${name.padEnd(18)}${figures}  x${growth.toFixed(1)}`);
    if (verdict === 'FAIL') process.exitCode = 1;
  }
}

compare('Build, infer, export and import', roundTrip, 1_000_000);
compare('Plan and run', run, 100_000);
