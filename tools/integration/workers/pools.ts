// Pools whose workers run script.ts, bundled from the sources.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { buildSync } from 'esbuild';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { WorkerPool, type WorkerPoolOptions } from '../../../packages/workers/src/index.js';
import { root } from '../../build/workspace.js';

interface Options extends WorkerPoolOptions {
  /** Otherwise the pool is closed when its test ends. */
  readonly shared?: true;
  readonly wrap?: (worker: Worker) => Worker;
}

/** For the calling file. The result opens a pool. */
export function usePools(): (options?: Options) => Promise<WorkerPool> {
  const folder = mkdtempSync(join(tmpdir(), 'tensorweave-'));
  const script = join(folder, 'script.cjs');
  beforeAll(() => {
    buildSync({
      entryPoints: [join(import.meta.dirname, 'script.ts')],
      outfile: script,
      tsconfig: join(root, 'tsconfig.json'),
      bundle: true,
      platform: 'node',
      logLevel: 'error',
    });
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  return async ({ shared, wrap = (worker: Worker) => worker, ...options } = {}) => {
    const pool = await WorkerPool.open({ worker: () => wrap(new Worker(script)), ...options });
    if (!shared) onTestFinished(() => pool.close());
    return pool;
  };
}
