// Runs a region's steps for the profiler.
import type { Recorder } from '@tensorweave/runtime';
import type { GeneratedRegion } from '../wgsl/generate.js';
import { Usage } from './buffers.js';
import type { Commands } from './commands.js';
import type { LoadedRegion } from './loaded-region.js';

const BACKEND = 'webgpu';
/** A query set holds 4,096 timestamps at most. */
const MAX_TIMED_STEPS = 2048;

/** Each step is timed by the GPU's clock. With no such clock, or no steps, the region is timed as a whole by ours. */
export async function runTimed(
  commands: Commands,
  { steps, region }: GeneratedRegion,
  loaded: LoadedRegion,
  recorder: Recorder,
): Promise<void> {
  const { device } = commands;
  if (!device.features.has('timestamp-query') || steps.length === 0) {
    const start = performance.now();
    loaded.encode(commands.open().beginComputePass());
    await commands.read([]);
    recorder(region.nodes, BACKEND, performance.now() - start);
    return;
  }
  for (let first = 0; first < steps.length; first += MAX_TIMED_STEPS) {
    const timed = steps.slice(first, first + MAX_TIMED_STEPS);
    const count = 2 * timed.length;
    const bytes = count * BigInt64Array.BYTES_PER_ELEMENT;
    const encoder = commands.open();
    const querySet = device.createQuerySet({ type: 'timestamp', count });
    const buffer = device.createBuffer({ size: bytes, usage: Usage.timestamps });
    try {
      for (const i of timed.keys()) {
        const timestampWrites = {
          querySet,
          beginningOfPassWriteIndex: 2 * i,
          endOfPassWriteIndex: 2 * i + 1,
        };
        loaded.encode(encoder.beginComputePass({ timestampWrites }), first + i, first + i + 1);
      }
      encoder.resolveQuerySet(querySet, 0, count, buffer, 0);
      const nanoseconds = new BigInt64Array((await commands.read([{ buffer, bytes }]))[0]);
      for (const [i, { nodes }] of timed.entries())
        recorder(nodes, BACKEND, Math.max(0, Number(nanoseconds[2 * i + 1] - nanoseconds[2 * i]) / 1e6));
    } finally {
      querySet.destroy();
      buffer.destroy();
    }
  }
}
