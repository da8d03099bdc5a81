// Checks and times one workload on one engine, then prints "RESULT <json>". Each job has a process of its own.
import { type Engine, type Job, type JobResult, readArray, readJson, type Workload } from './engine.js';

type Loader = (workload: Workload) => Promise<{ open(job: Job): Engine | Promise<Engine> }>;

const loadOurs: Loader = ({ kind }) =>
  kind === 'model' ? import('./engines/tensorweave-slim.js') : import('./engines/tensorweave.js');

const ENGINES: Record<string, Loader> = {
  tensorweave: loadOurs,
  async 'tensorweave-native'(workload) {
    const [{ configure }, { native }] = await Promise.all([
      import('tensorweave/slim'),
      import('@tensorweave/native'),
    ]);
    configure({ backend: native });
    return loadOurs(workload);
  },
  'tensorweave-webgpu': () => import('./engines/tensorweave-webgpu.js'),
  litert: () => import('./engines/litert.js'),
  'tfjs-wasm': () => import('./engines/tfjs.js'),
  'tfjs-webgpu': () => import('./engines/tfjs-webgpu.js'),
  'jax-js': () => import('./engines/jax-js.js'),
  'ort-web': () => import('./engines/ort.js'),
  'ort-node': () => import('./engines/ort.js'),
};

/** The arguments to cycle through: one set, or one per training batch. */
function readFeeds(folder: string, { inputs, batches = 1 }: Workload): Float32Array[][] {
  const arrays = inputs.map((file) => readArray(folder, file).data);
  return Array.from({ length: batches }, (_, i) =>
    arrays.map((array) => array.slice((i * array.length) / batches, ((i + 1) * array.length) / batches)),
  );
}

/** The largest difference from TensorFlow's result, over the largest value in it, must be within the tolerance. */
function check(outputs: readonly Float32Array[], expected: Float32Array, tolerance: number): void {
  let [count, worst, scale] = [0, 0, 0];
  for (const output of outputs) {
    for (const value of output) {
      worst = Math.max(worst, Math.abs(value - expected[count]));
      scale = Math.max(scale, Math.abs(expected[count++]));
    }
  }
  if (!(count === expected.length && worst <= tolerance * scale))
    throw new Error(`wrong result, off by ${worst / scale}`);
}

async function measure(job: Job): Promise<JobResult> {
  const workload: Workload = readJson(job.dir, 'meta.json');
  const feeds = readFeeds(job.dir, workload);

  const start = performance.now();
  const engine = await (await ENGINES[job.engine](workload)).open(job);
  const call = await engine[workload.kind]?.(job.dir, workload);
  if (!call) return {};
  const outputs: Float32Array[] = [];
  for (const [a, b] of feeds) outputs.push(await call(a, b));
  const firstResultMs = performance.now() - start;
  check(outputs, readArray(job.dir, 'expected.npy').data, workload.tolerance);

  const time = async (calls: number): Promise<number> => {
    const begin = performance.now();
    for (let i = 0; i < calls; i++) {
      const feed = feeds[i % feeds.length];
      const result = call(feed[0], feed[1]);
      // A synchronous engine does not pay for a microtask.
      if (result instanceof Promise) await result;
    }
    return performance.now() - begin;
  };

  // V8 is slow to optimize short calls, so they may warm up for four times as long.
  let [callsPerRound, calls, spent, perCall] = [1, 0, 0, 0];
  const isWarm = (): boolean =>
    spent >= job.warmupMs && (spent >= 4 * job.warmupMs || calls >= (perCall < 2 ? 100_000 : 3));
  while (job.rounds > 0 && !isWarm()) {
    const ms = await time(callsPerRound);
    [calls, spent, perCall] = [calls + callsPerRound, spent + ms, ms / callsPerRound];
    callsPerRound = Math.max(1, Math.round(job.roundMs / perCall));
  }
  const roundsMs: number[] = [];
  while (roundsMs.length < job.rounds)
    roundsMs.push((await time(callsPerRound)) / callsPerRound / (workload.ops ?? 1));
  return {
    version: engine.version,
    firstResultMs,
    roundsMs,
    peakRssMiB: process.resourceUsage().maxRSS / 1024,
  };
}

const result = await measure(JSON.parse(process.argv[2])).catch(
  (error): JobResult => ({ failed: String(error) }),
);
process.stdout.write(`\nRESULT ${JSON.stringify(result)}\n`, () => process.exit());
