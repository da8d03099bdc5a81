// Spreads a stream of batches over workers.
import { setMaxListeners } from 'node:events';
import { invalidArgument } from '@tensorweave/tensor';
import { Deadline } from '@tensorweave/unified-api';

/** Runs one batch. `signal` is aborted when the result is no longer wanted. */
export type BatchWorker<Batch, Result> = (batch: Batch, options: { signal: AbortSignal }) => Promise<Result>;

export interface MapOptions {
  /** How many batches may have been taken from the source and not yet given back. Default: two per worker. */
  readonly maxInFlight?: number | undefined;
  readonly signal?: AbortSignal | undefined;
}

export type Batches<Batch> = Iterable<Batch> | AsyncIterable<Batch>;

const ignore = (): undefined => undefined;

/** Gives each batch to the worker that has the fewest, and among those to the one that has waited longest. */
function balanced<Batch, Result>(workers: readonly BatchWorker<Batch, Result>[]): BatchWorker<Batch, Result> {
  const queue = workers.map((run) => ({ run, load: 0 }));
  return async (batch, options) => {
    const worker = queue.reduce((best, other) => (other.load < best.load ? other : best));
    queue.push(...queue.splice(queue.indexOf(worker), 1));
    worker.load++;
    try {
      return await worker.run(batch, options);
    } finally {
      worker.load--;
    }
  };
}

/**
 * Gives the result of each batch, in the order of the batches. A batch that fails is not tried again: its error is
 * thrown in its turn. That, or leaving the loop, aborts the batches in flight and closes the source.
 *
 * @example for await (const y of mapBatches([onA, onB], batches, { maxInFlight: 8 })) use(y);
 */
export async function* mapBatches<Batch, Result>(
  workers: readonly BatchWorker<Batch, Result>[],
  batches: Batches<Batch>,
  { maxInFlight = 2 * workers?.length, signal }: MapOptions = {},
): AsyncGenerator<Result, void, undefined> {
  if (!(Array.isArray(workers) && workers.length > 0 && workers.every((run) => typeof run === 'function')))
    throw invalidArgument('the workers must be an array of at least one function');
  if (!(Number.isInteger(maxInFlight) && maxInFlight > 0))
    throw invalidArgument(`maxInFlight must be a whole number of at least 1, got ${String(maxInFlight)}`);
  if (!(Symbol.iterator in Object(batches) || Symbol.asyncIterator in Object(batches)))
    throw invalidArgument(`the batches must be iterable, got ${String(batches)}`);

  const deadline = new Deadline({ signal });
  const run = balanced<Batch, Result>(workers);
  const abandon = new AbortController();
  setMaxListeners(0, abandon.signal);
  // A generator answers requests in their order, so a slow source holds back no result that is ready.
  const source = (async function* () {
    yield* batches;
  })();
  let unanswered = 0;

  async function runNext(): Promise<IteratorResult<Result, void>> {
    unanswered++;
    const next = await source.next().finally(() => unanswered--);
    abandon.signal.throwIfAborted();
    return next.done
      ? { done: true, value: undefined }
      : { value: await run(next.value, { signal: abandon.signal }) };
  }

  const inFlight: ReturnType<typeof runNext>[] = [];
  try {
    for (;;) {
      deadline.check();
      while (inFlight.length < maxInFlight) {
        const result = runNext();
        // It may fail before its turn.
        result.catch(ignore);
        inFlight.push(result);
      }
      const { done, value } = await deadline.race(inFlight[0]);
      if (done) return;
      inFlight.shift();
      yield value;
    }
  } finally {
    abandon.abort();
    const closed = source.return().catch(ignore);
    // A source that is waiting for a batch closes only once that comes.
    if (unanswered === 0) await closed;
  }
}
