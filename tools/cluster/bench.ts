// `npm run bench:cluster`: times RemoteSession beside Python's own client, on the same graph and servers.
import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { Cluster, mapBatches, RemoteSession } from '@tensorweave/remote';
import * as tw from 'tensorweave';
import { tensorflowPython } from '../oracle/ask.js';
import { LocalCluster } from './cluster.js';

const ROUNDS = 7;
const TASKS = ['/job:worker/task:0', '/job:worker/task:1'];
const LAYERS = [784, 512, 512, 10];

interface Workload {
  readonly feed: string;
  readonly shape: readonly number[];
  /** The calls take turns among these. */
  readonly fetches: readonly string[];
  readonly calls: number;
  readonly inFlight: number;
}

/** Gives the milliseconds per call. */
type Trial = () => Promise<number>;

function buildWorkloads(graph: tw.Graph): Record<string, Workload> {
  const [x, rows] = tw.withGraph(graph, () => [
    tw.placeholder('float32', null, 'x'),
    tw.placeholder('float32', [null, LAYERS[0]], 'rows'),
  ]);
  const onEachTask = (build: () => tw.Tensor): string[] =>
    TASKS.map((task) => tw.withGraph(graph, () => tw.device(task, build)).name);
  const layer = (input: tw.TensorLike, i: number): tw.Tensor =>
    tw.relu(tw.matMul(input, tw.fill(LAYERS.slice(i, i + 2), 1 / LAYERS[i])));
  const negated = onEachTask(() => tw.neg(x));
  const dense = onEachTask(() => layer(layer(layer(rows, 0), 1), 2));
  const echo = (shape: number[], task: number, calls: number, inFlight = 1): Workload => ({
    feed: 'x:0',
    shape,
    fetches: [negated[task]],
    calls,
    inFlight,
  });
  return {
    'A scalar, on the connected task': echo([], 0, 500),
    'A scalar, on the other task': echo([], 1, 500),
    'A scalar, 8 in flight': echo([], 0, 1000, 8),
    '1 MB there and back': echo([250_000], 0, 100),
    '200 MB there and back': echo([50_000_000], 0, 1),
    'A dense network on 256 rows, both tasks, 4 in flight': {
      feed: 'rows:0',
      shape: [256, LAYERS[0]],
      fetches: dense,
      calls: 100,
      inFlight: 4,
    },
  };
}

async function timed(calls: number, inFlight: number, call: (index: number) => unknown): Promise<number> {
  const start = performance.now();
  if (inFlight === 1) for (let i = 0; i < calls; i++) await call(i);
  else
    for await (const _ of mapBatches([async (i: number) => call(i)], Array(calls).keys(), {
      maxInFlight: inFlight,
    }));
  return (performance.now() - start) / calls;
}

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Prints a row. The two take turns, so that a change in the machine's load reaches both; the first round warms up. */
async function compare(name: string, first: Trial, second: Trial): Promise<void> {
  const rounds: [number, number][] = [];
  for (let round = 0; round <= ROUNDS; round++) rounds.push([await first(), await second()]);
  rounds.shift();
  const times = [0, 1].map((side) => median(rounds.map((round) => round[side])));
  const ratios = rounds.map(([a, b]) => a / b);
  const cells = times.map(
    (ms) => `${Number(ms.toPrecision(3))} ms (${Number((1000 / ms).toPrecision(2))}/s)`,
  );
  const range = `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`;
  console.log(`| ${name} | ${cells.join(' | ')} | ${median(ratios).toFixed(2)} (${range}) |`);
}

async function besidePython(target: string, folder: string): Promise<void> {
  const graph = new tw.Graph();
  const workloads = buildWorkloads(graph);
  const graphFile = join(folder, 'graph.pb');
  writeFileSync(graphFile, tw.exportGraphDef(graph));
  await using session = await RemoteSession.connect(target, graph);
  const python = spawn(
    tensorflowPython(),
    [fileURLToPath(new URL('bench_client.py', import.meta.url)), target, graphFile],
    {
      env: { ...process.env, TF_CPP_MIN_LOG_LEVEL: '3', no_grpc_proxy: '127.0.0.1' },
      stdio: ['pipe', 'pipe', 'inherit'],
    },
  );
  const replies = createInterface(python.stdout)[Symbol.asyncIterator]();

  console.log('| Call | RemoteSession | Python | Ratio of times (range) |\n| --- | --- | --- | --- |');
  for (const [name, workload] of Object.entries(workloads)) {
    const { feed, shape, fetches, calls, inFlight } = workload;
    const feeds = { [feed]: tw.ones(shape) };
    await compare(
      name,
      () => timed(calls, inFlight, (i) => session.run([fetches[i % fetches.length]], { feeds })),
      async () => {
        python.stdin.write(`${JSON.stringify(workload)}\n`);
        return Number((await replies.next()).value) / calls;
      },
    );
  }
  python.stdin.end();
}

async function besideLocal(target: string): Promise<void> {
  const model = await tw.loadModel(new URL('../../examples/digits/model', import.meta.url));
  const classify = model.signatures.serving_default;
  await using cluster = await Cluster.connect(target);
  const remote = cluster.function(classify);

  console.log('\n| Digits model | Cluster | Local | Ratio of times (range) |\n| --- | --- | --- | --- |');
  for (const [size, calls] of [
    [1, 300],
    [64, 200],
    [4096, 10],
  ]) {
    const image = tw.ones([size, 8, 8, 1]);
    await compare(
      `Batch of ${size}`,
      () => timed(calls, 1, () => remote({ image })),
      () => timed(calls, 1, () => classify({ image })),
    );
  }
}

const servers = await LocalCluster.start(TASKS.length);
const folder = mkdtempSync(join(tmpdir(), 'tensorweave-bench-'));
try {
  console.log(
    `${cpus().length} × ${cpus()[0].model}, Node ${process.version}, load ${loadavg()[0].toFixed(1)}\n`,
  );
  await besidePython(servers.targets[0], folder);
  await besideLocal(servers.targets[0]);
} finally {
  await servers.stop();
  rmSync(folder, { recursive: true });
}
