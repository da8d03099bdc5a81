// Pools whose workers run script.ts, bundled from the sources.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { buildSync } from 'esbuild';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { WorkerPool, type WorkerPoolOptions } from '../../../packages/workers/src/index.js';
import { root } from '../../build/workspace.js';

/** For the calling file. The result opens a pool, which is closed when its test ends unless it is `shared`. */
export function usePools(): (options?: WorkerPoolOptions & { shared?: true }) => Promise<WorkerPool> {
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

  return async ({ shared, ...options } = {}) => {
    const pool = await WorkerPool.open({ worker: () => new Worker(script), ...options });
    if (!shared) onTestFinished(() => pool.close());
    return pool;
  };
}
