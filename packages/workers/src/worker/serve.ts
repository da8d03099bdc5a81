// The worker's side of the protocol: it answers its pool's requests, and stops a call when it is asked to.
import type { LoadOptions } from '@tensorweave/model-io';
import { configure, within } from '@tensorweave/runtime';
import { checkNotNull, setLimits, TensorweaveError } from '@tensorweave/tensor';
import { nodeThreads, onMessage } from '../port.js';
import type { FromWorker, RequestMessage, ToWorker } from '../protocol.js';
import { pack, packError, unpack } from '../transfer.js';
import { type RequestContext, Store } from './store.js';

/** The defaults of a worker's models, sessions and functions. Unlike a pool's options, they may hold code. */
export type ServeOptions = Omit<LoadOptions, 'signal' | 'onProgress'>;

interface Port {
  postMessage(message: FromWorker, transfer?: ArrayBuffer[]): void;
}

function portToPool(): Port {
  const port = nodeThreads()?.parentPort ?? ('WorkerGlobalScope' in globalThis && globalThis);
  if (port) return port as Port;
  throw new TensorweaveError(
    'FAILED_PRECONDITION',
    'serveWorkerPool belongs in the script of a worker; on this thread, call WorkerPool.open',
  );
}

/** What the runtime calls between steps, and inside long kernels. Undefined if nothing can stop the request. */
function stopCheck(
  { serial, timeoutMs, mayStop }: RequestMessage,
  flag: Int32Array | undefined,
): (() => void) | undefined {
  if (!mayStop) return undefined;
  const endsAt = timeoutMs === undefined ? undefined : performance.now() + timeoutMs;
  return () => {
    if (flag && Atomics.load(flag, 0) === serial)
      throw new TensorweaveError('CANCELLED', 'the call was aborted');
    if (endsAt !== undefined && performance.now() > endsAt)
      throw new TensorweaveError('DEADLINE_EXCEEDED', 'the call passed its time limit');
  };
}

/**
 * Makes this worker one of a `WorkerPool`. Call it in a script of your own, to give the workers what cannot cross
 * between threads, or where a bundler does not find the standard script.
 *
 * @example serveWorkerPool({ kernels, layers: { MyLayer } });
 */
export function serveWorkerPool(options: ServeOptions = {}): void {
  const port = portToPool();
  const store = new Store({ ...checkNotNull(options) });
  const loads = new Map<number, AbortController>();
  let stopFlag: Int32Array | undefined;

  async function answer(message: RequestMessage): Promise<void> {
    const { serial, method, content, limits } = message;
    const controller = method === 'loadModel' ? new AbortController() : undefined;
    const context: RequestContext = {
      changed: [],
      signal: controller?.signal,
      onProgress: (progress) => port.postMessage({ type: 'progress', serial, progress }),
    };
    const reply = { type: 'reply', serial, method, changed: context.changed } as const;
    const run = { checkDeadline: stopCheck(message, stopFlag), callDepth: 0, recorder: undefined };
    if (controller) loads.set(serial, controller);
    try {
      setLimits(limits);
      const result = pack(await within(run, () => store[method](unpack(content) as never, context)));
      port.postMessage({ ...reply, content: result.content }, result.transfer);
    } catch (error) {
      port.postMessage({ ...reply, error: packError(error) });
    }
    loads.delete(serial);
  }

  onMessage<ToWorker | undefined>(port, (message) => {
    switch (message?.type) {
      case 'request':
        return answer(message);
      case 'abort':
        return loads.get(message.serial)?.abort();
      case 'drop':
        return store.drop(message.id);
      case 'setup':
        stopFlag = message.stopFlag;
        configure(message.defaults);
        return store.configure(message.options);
    }
  });
  port.postMessage({ type: 'listening' });
}
