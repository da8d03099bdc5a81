// A call's tasks run in chunks, on one thread or on many.
import type { Call } from '../memory/binding.js';

/** Smaller chunks even out the load, and larger ones cost less to hand out. */
export const MIN_CHUNK_CYCLES = 15_000;
/** Only between chunks can the deadline be checked, or newly optimized code take over. */
const MAX_CHUNK_CYCLES = 300_000;

/** Runs the tasks of one of `chunks` equal parts of a call. */
export function runChunk(
  { run, argumentsAddress, launch: { tasks } }: Call,
  chunk: number,
  chunks: number,
): void {
  run(argumentsAddress, Math.floor((chunk * tasks) / chunks), Math.floor(((chunk + 1) * tasks) / chunks));
}

/** Runs a call on this thread only. */
export function runAlone(call: Call, checkDeadline: () => void): void {
  const { tasks, cycles } = call.launch;
  const chunks = Math.min(tasks, Math.ceil(cycles / MAX_CHUNK_CYCLES));
  for (let chunk = 0; chunk < chunks; chunk++) {
    if (cycles >= MIN_CHUNK_CYCLES) checkDeadline();
    runChunk(call, chunk, chunks);
  }
}
