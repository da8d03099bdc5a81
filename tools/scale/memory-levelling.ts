// Checks that memory levels off in one synchronous loop, with no clean-up call and no turn of the event loop.
// Run it with `npm run scale:eager` or `npm run scale:traces`.
import * as tw from 'tensorweave';

interface Workload {
  readonly steps: number;
  start(): (step: number) => unknown;
}

const SAMPLES = 10;
/** How far the peak of the second half may lie above that of the first. */
const ALLOWED_MB = { live: 4, resident: 48 };

const WORKLOADS: Record<string, Workload> = {
  // Training steps large enough for the WebAssembly kernels, with a tape, an optimizer and a guarded value in each.
  eager: {
    steps: 100_000,
    start() {
      const weights = new tw.Variable(tw.randomNormal([32, 16], 0, 0.1, 'float32', 1));
      const adam = new tw.Adam({ learningRate: 0.001 });
      return (step) => {
        const x = tw.fill([16, 32], step % 7);
        const loss = adam.minimize(() => tw.mean(tw.square(tw.tanh(tw.matMul(x, weights)))), [weights]);
        return new tw.TensorArray({ dtype: 'float32', size: 1 }).write(0, loss).stack();
      };
    },
  },
  // No shape comes twice, so one function is traced anew on every call, and the other planned anew.
  traces: {
    steps: 30_000,
    start() {
      const scale = new tw.Variable(0.5);
      const body = (x: tw.Tensor): tw.Tensor => tw.sum(tw.relu(tw.add(tw.mul(x, scale), 1)), -1);
      const functions = [tw.function(body), tw.function(body, { inputSignature: [tw.tensorSpec(null)] })];
      return (step) => {
        const x = tw.ones([1 + (step % 30), 1 + (Math.floor(step / 30) % 25), 1 + Math.floor(step / 750)]);
        return functions.map((fn) => fn(x));
      };
    },
  },
};

function megabytes(): typeof ALLOWED_MB {
  if (!globalThis.gc) throw new Error('run this with node --expose-gc');
  // The second collection waits for the first to release its buffers.
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, external, rss } = process.memoryUsage();
  return { live: (heapUsed + external) / 1e6, resident: rss / 1e6 };
}

const workload = WORKLOADS[process.argv[2]];
if (!workload) throw new Error(`name a workload: ${Object.keys(WORKLOADS).join(' or ')}`);
const run = workload.start();
const samples: (typeof ALLOWED_MB)[] = [];
for (let step = 0; step < workload.steps; step++) {
  run(step);
  if ((step + 1) % (workload.steps / SAMPLES) !== 0) continue;
  const sample = megabytes();
  samples.push(sample);
  console.log(
    `${step + 1} steps: ${sample.live.toFixed(1)} MB live, ${sample.resident.toFixed(0)} MB resident`,
  );
}

for (const kind of ['live', 'resident'] as const) {
  const peak = (part: typeof samples): number => Math.max(...part.map((sample) => sample[kind]));
  const growth = peak(samples.slice(SAMPLES / 2)) - peak(samples.slice(0, SAMPLES / 2));
  const isLevel = growth <= ALLOWED_MB[kind];
  console.log(
    `${isLevel ? 'ok  ' : 'FAIL'} ${kind} memory grew by ${growth.toFixed(1)} MB in the second half`,
  );
  if (!isLevel) process.exitCode = 1;
}
