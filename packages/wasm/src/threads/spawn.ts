// Starts workers in Node and in browsers, and says why where it cannot.
import { WORKER_SOURCE } from './protocol.js';

export interface WorkerHandle {
  postMessage(message: unknown): void;
}

export interface ThreadSupport {
  readonly processors: number;
  /** Why only one thread can be used, if that is so. */
  obstacle: string | undefined;
}

const nodeWorkers = (): typeof import('node:worker_threads') | undefined =>
  globalThis.process?.getBuiltinModule?.('node:worker_threads');

/** What this context lacks for running on several threads. */
export function missingFeature(): string | undefined {
  if (typeof SharedArrayBuffer === 'undefined') return 'shared memory needs a cross-origin isolated page';
  if (!nodeWorkers() && typeof Worker === 'undefined') return 'there are no workers here';
  try {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 1);
    return undefined;
  } catch {
    return "a page's main thread may not wait for other threads, so call from a worker";
  }
}

let support: ThreadSupport | undefined;

export function threadSupport(): ThreadSupport {
  support ??= {
    processors:
      globalThis.process?.getBuiltinModule?.('node:os').availableParallelism() ??
      globalThis.navigator?.hardwareConcurrency ??
      1,
    obstacle: missingFeature(),
  };
  return support;
}

let blobUrl: string | undefined;

/** Starts a worker, without waiting for it. It does not keep a Node process alive. */
export function spawnWorker(onFailure: () => void): WorkerHandle | undefined {
  const fail = (reason: string): void => {
    threadSupport().obstacle ??= `a worker could not start (${reason})`;
    onFailure();
  };
  try {
    const node = nodeWorkers();
    if (node) {
      const url = new URL(`data:text/javascript,${encodeURIComponent(WORKER_SOURCE)}`);
      // The host's preloads and loaders are of no use to it.
      const worker = new node.Worker(url, { execArgv: [], env: {} });
      worker.on('error', (error) => fail(String(error))).unref();
      return worker;
    }
    blobUrl ??= URL.createObjectURL(new Blob([WORKER_SOURCE], { type: 'text/javascript' }));
    const worker = new Worker(blobUrl);
    worker.onerror = () => fail('the content security policy must allow "worker-src blob:"');
    return worker;
  } catch (error) {
    fail(String(error));
    return undefined;
  }
}
