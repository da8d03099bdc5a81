// Checks that a million watched values, or a million short-lived arguments, leave the heap as it was.
// Run it with `npm run scale:heap`.
import { setTimeout as sleep } from 'node:timers/promises';
import { addShouldUseWarning, checkUsage } from '@tensorweave/should-use';
import { fromObject, specialize } from '@tensorweave/trace-type';

const COUNT = 1_000_000;
const ALLOWED_MB = 2;

class Request {
  readonly payload = [1, 2, 3];
}

const traced = specialize((request: Request) => () => request.payload, { onRetracing() {} });

const workloads: Record<string, (i: number) => unknown> = {
  'watch and use': (i) => addShouldUseWarning({ i }).i,
  'watch and use in checkUsage': (i) => checkUsage(() => addShouldUseWarning({ i }).i),
  'type short-lived objects': () => fromObject([new Request()]),
  'trace with short-lived objects': () => traced(new Request()),
};

/** The heap in use once the event loop has turned and finalizers have run. */
async function settledMegabytes(): Promise<number> {
  if (!globalThis.gc) throw new Error('run this with node --expose-gc');
  for (let round = 0; round < 4; round++) {
    await sleep(10);
    globalThis.gc();
  }
  return process.memoryUsage().heapUsed / 1e6;
}

for (const [name, step] of Object.entries(workloads)) {
  const before = await settledMegabytes();
  const start = performance.now();
  for (let i = 0; i < COUNT; i++) step(i);
  const seconds = (performance.now() - start) / 1000;
  const growth = (await settledMegabytes()) - before;
  const isFlat = growth <= ALLOWED_MB;
  console.log(`${isFlat ? 'ok  ' : 'FAIL'} ${name}: ${growth.toFixed(2)} MB after ${seconds.toFixed(1)} s`);
  if (!isFlat) process.exitCode = 1;
}
