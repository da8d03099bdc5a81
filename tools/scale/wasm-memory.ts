// Checks that the wasm backend's memory stays bounded with nothing disposed, inside synchronous loops.
// Run it with `npm run scale:wasm`. Each check has a process of its own, so that its peak is its own.
import { spawnSync } from 'node:child_process';
import { Graph } from '@tensorweave/graph-core';
import { profile, Session } from '@tensorweave/runtime';
import { Tensor } from '@tensorweave/tensor';

const MB = 1e6;

const filled = (dims: number[], value: number): Tensor =>
  new Tensor('float32', dims, new Float32Array(dims[0] * dims[1]).fill(value));

/** A stack of dense layers, each of which averages its input. */
function denseLayers(width: number, depth: number): (x: Tensor) => number {
  const graph = new Graph();
  let [y] = graph.createOp('Placeholder', [], {
    name: 'x',
    attrs: { dtype: 'float32', shape: [null, width] },
  }).outputs;
  for (let layer = 0; layer < depth; layer++) {
    const attrs = { dtype: 'float32', value: filled([width, width], (1 + layer / 1e6) / width) };
    [y] = graph.createOp(
      'Relu',
      graph.createOp('MatMul', [y, graph.createOp('Const', [], { attrs }).outputs[0]]).outputs,
    ).outputs;
  }
  const session = new Session(graph);
  return (x) => {
    const [first] = session.run([y], { feeds: { x } })[0].values as Float32Array;
    if (Math.abs(first - 1) > 0.01) throw new Error(`expected 1, got ${first}`);
    return first;
  };
}

const peakMegabytes = (): number => (process.resourceUsage().maxRSS * 1024) / MB;

/** Gives the peak after half of the shapes and after all of them, and whether it has levelled off. */
function overNewShapes(run: (index: number) => void): [string, boolean] {
  const peaks = [0, 15_000].map((start) => {
    for (let index = start; index < start + 15_000; index++) run(index);
    return peakMegabytes();
  });
  return [`peak ${peaks.map(Math.round).join(' MB, then ')} MB`, peaks[1] < 1.15 * peaks[0]];
}

/** A graph of one op on one placeholder of any shape. */
function singleOp(op: string, attrs = {}): (x: Tensor) => void {
  const graph = new Graph();
  const { outputs } = graph.createOp(
    op,
    graph.createOp('Placeholder', [], { name: 'x', attrs: { dtype: 'float32' } }).outputs,
    { attrs },
  );
  const session = new Session(graph);
  return (x) => session.run(outputs, { feeds: { x } });
}

const CHECKS: Record<string, () => [figure: string, holds: boolean]> = {
  '10,000 live sessions': () => {
    const x = filled([8, 32], 1);
    const sessions = Array.from({ length: 10_000 }, () => denseLayers(32, 1));
    for (let round = 0; round < 2; round++) for (const run of sessions) run(x);
    return [`peak ${Math.round(peakMegabytes())} MB`, peakMegabytes() < 1000];
  },
  '500 dropped models of 4 MB': () => {
    for (let i = 0; i < 500; i++) denseLayers(1024, 1)(filled([16, 1024], 1));
    return [`peak ${Math.round(peakMegabytes())} MB`, peakMegabytes() < 700];
  },
  '30,000 new shapes': () => {
    const run = singleOp('Softmax');
    return overNewShapes((index) => run(filled([50 + (index % 150), 50 + Math.floor(index / 150)], 1)));
  },
  '30,000 new shapes, each with a new kernel': () => {
    const run = singleOp('MaxPool', { ksize: [1, 1, 2, 1], strides: [1, 1, 1, 1], padding: 'VALID' });
    return overNewShapes((index) => {
      const dims = [1, 1, 2, 2048 + index];
      run(new Tensor('float32', dims, new Float32Array(2 * dims[3])));
    });
  },
  '500 MB of weights': () => {
    const before = peakMegabytes();
    const run = denseLayers(2048, 30);
    for (const rows of [1, 8, 1, 3]) run(filled([rows, 2048], 1));
    const times = (peakMegabytes() - before) / ((30 * 2048 * 2048 * 4) / MB);
    return [`the peak grew by ${times.toFixed(2)} times the weights`, times < 2.1];
  },
  '5 GiB of intermediates': () => {
    // Each layer is read again at the end, as in training, so all are alive at once.
    const graph = new Graph();
    const layers = [...graph.createOp('Placeholder', [], { name: 'x', attrs: { dtype: 'float32' } }).outputs];
    const attrs = { dtype: 'float32', value: filled([16, 16], 1 / 16) };
    const [weights] = graph.createOp('Const', [], { attrs }).outputs;
    for (let i = 0; i < 20; i++) layers.push(graph.createOp('MatMul', [layers[i], weights]).outputs[0]);
    const y = layers.reduceRight((sum, layer) => graph.createOp('AddV2', [sum, layer]).outputs[0]);
    const { result, ops } = profile(() =>
      new Session(graph).run([y], { feeds: { x: filled([2 ** 22, 16], 1) } }),
    );
    const isCompiled = ops.every(({ backend }) => backend === 'wasm');
    const last = result[0].values.at(-1);
    return [`${isCompiled ? 'all' : 'not all'} compiled, giving ${last}`, isCompiled && last === 21];
  },
  'addresses past 2 GiB': () => {
    const run = denseLayers(4096, 36);
    for (const rows of [1, 5]) run(filled([rows, 4096], 1));
    return [`peak ${Math.round(peakMegabytes())} MB`, true];
  },
};

const [chosen] = process.argv.slice(2);
if (chosen) {
  const [figure, holds] = CHECKS[chosen]();
  console.log(`${holds ? 'ok  ' : 'FAIL'} ${chosen}: ${figure}`);
  process.exitCode = holds ? 0 : 1;
} else {
  for (const name of Object.keys(CHECKS)) {
    const { status } = spawnSync(process.execPath, [...process.execArgv, process.argv[1], name], {
      stdio: 'inherit',
    });
    if (status !== 0) process.exitCode = 1;
  }
}
