// The engine, with its pool of threads.
import { BareEngine, canCompileOrWarn, type Threading, type WasmEngineOptions } from './bare-engine.js';
import { Pool } from './threads/pool.js';
import { threadSupport } from './threads/spawn.js';
import { warnOnce } from './warnings.js';

const MAX_DEFAULT_THREADS = 4;
const MAX_THREADS = 64;

const POOLED: Threading = {
  count(requested) {
    if (requested === 1) return 1;
    const { processors, obstacle } = threadSupport();
    if (!obstacle)
      return requested ? Math.min(requested, MAX_THREADS) : Math.min(processors, MAX_DEFAULT_THREADS);
    if (requested) warnOnce(`Tensorweave runs on one thread, though more were asked for: ${obstacle}.`);
    return 1;
  },
  wake: (helpers) => Pool.wake(helpers),
  release: (heap) => Pool.release(heap),
};

/** Compiles regions. It is cheap to make, and need not be disposed. */
export class WasmEngine extends BareEngine {
  constructor(options: WasmEngineOptions = {}) {
    super({ ...options, threading: POOLED });
  }
}

/** The back end that `'wasm'` names. Where WebAssembly cannot be compiled it gives no engine, and warns once. */
export function wasm(options: WasmEngineOptions = {}): WasmEngine | undefined {
  return canCompileOrWarn() ? new WasmEngine(options) : undefined;
}
