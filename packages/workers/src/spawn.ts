// Starts a worker on the standard script, which is beside this module.
import { nodeThreads, type WorkerLike } from './port.js';

export function spawnWorker(): WorkerLike {
  const node = nodeThreads();
  // Vite and webpack know this expression, word for word, and bundle the script.
  if (!node) return new Worker(new URL('./tensorweave-worker.js', import.meta.url), { type: 'module' });
  const script = process.getBuiltinModule('node:path').join(import.meta.dirname, 'tensorweave-worker.js');
  // The host's flags are for its own script: with `--input-type`, a worker could not start.
  return new node.Worker(script, { execArgv: [] });
}

export const ADVICE_ON_SCRIPT =
  'If your bundler does not follow `new Worker(new URL(…))`, as esbuild does not, write a file tensorweave-worker.js ' +
  "that calls serveWorkerPool() from 'tensorweave', and bundle it beside your own script, or start it with the " +
  'option `worker`. In a page, the script must be of the same origin, and the content security policy must allow it.';
