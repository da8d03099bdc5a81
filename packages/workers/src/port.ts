// One end of the channel between a pool and a worker, in Node and in pages.

/** A `Worker` of Node's or of a page. */
export interface WorkerLike {
  postMessage(message: unknown, transfer: never[]): void;
  terminate(): unknown;
}

export const nodeThreads = (): typeof import('node:worker_threads') | undefined =>
  globalThis.process?.getBuiltinModule?.('node:worker_threads');

/** Node's workers and ports are event emitters, and those of a page are event targets. */
export function onMessage<Message>(port: object, listener: (message: Message) => void): void {
  if ('on' in port) (port as NodeJS.EventEmitter).on('message', listener);
  else (port as EventTarget).addEventListener('message', (event) => listener((event as MessageEvent).data));
}

/** `listener` may be called more than once. */
export function onFailure(worker: WorkerLike, listener: (reason: string, cause?: unknown) => void): void {
  if ('on' in worker) {
    const emitter = worker as unknown as NodeJS.EventEmitter;
    emitter.on('error', (error) => listener(error?.message ?? String(error), error));
    emitter.on('exit', (status) => listener(`it exited with status ${status}`));
    return;
  }
  (worker as unknown as EventTarget).addEventListener('error', (event) => {
    event.preventDefault();
    // A browser gives no reason when it cannot fetch or may not run the script.
    listener((event as ErrorEvent).message ?? 'its script could not be loaded');
  });
}
