// A model on a pool. One worker loads it at first. Another does when calls are waiting and it has nothing to do.
import {
  type AsyncModel,
  type AsyncSignature,
  dictionary,
  type LoadOptions,
  type Progress,
  type SignatureSpec,
  type Source,
} from '@tensorweave/model-io';
import { checkNotNull, errorAt, isTensorweaveError, TensorweaveError } from '@tensorweave/tensor';
import { request, resultOf } from './protocol.js';
import { Resident } from './resident.js';
import { type Route, Runs } from './runs.js';
import type { Scheduler } from './scheduler.js';
import { portableOptions, portableSource } from './source.js';
import type { Thread } from './thread.js';
import type { Ticket } from './ticket.js';
import type { LoadArgs, ModelSummary } from './worker/store.js';

const MAX_BALLAST_BYTES = 2 ** 28;

class PooledModel implements Route {
  readonly runs: Runs;
  /**
   * The collector cannot see a worker's memory, and so would be in no hurry to find that a large model was dropped.
   * It does count this buffer, whose pages are never touched, and so take no memory.
   */
  readonly ballast: ArrayBuffer;
  #isLoading = false;
  /** Why the latest attempt at a replica failed. */
  #failure: unknown;

  constructor(
    private readonly scheduler: Scheduler,
    private readonly resident: Resident,
    private readonly args: LoadArgs,
    private readonly summary: ModelSummary,
  ) {
    this.runs = new Runs(scheduler, resident, 'model');
    this.ballast = new ArrayBuffer(Math.min(summary.weightBytes, MAX_BALLAST_BYTES));
  }

  /** With no replica left, each new call deserves another attempt. */
  routeNow(): Route {
    if (this.#failure && !this.#isHeld()) this.#failure = undefined;
    return this;
  }

  readonly choose = (idle: readonly Thread[]): Thread | undefined => {
    const thread = this.resident.choose(idle);
    if (!thread || thread.holds.has(this.resident.id)) return thread;
    if (this.#failure && !this.#isHeld()) throw this.#failure;
    if (!this.#failure && !this.#isLoading) this.#replicateOn(thread);
    return undefined;
  };

  signature(spec: SignatureSpec): AsyncSignature {
    const [{ name }, { id }] = [spec, this.resident];
    const changesState = (): boolean => this.summary.writers.includes(name);
    const call = async (inputs?: unknown, options = {}): Promise<object> => {
      const outputs = await this.scheduler.accept(options, (ticket) =>
        this.runs.submit(
          request('callSignature', { id, name, inputs }),
          ticket,
          this.routeNow(),
          changesState,
        ),
      );
      for (const [key, { aliases = [] }] of Object.entries(spec.outputs))
        for (const alias of aliases)
          if (!(alias in spec.outputs)) Object.defineProperty(outputs, alias, { value: outputs[key] });
      return outputs;
    };
    return Object.assign(call, { spec }) as AsyncSignature;
  }

  #isHeld(): boolean {
    return [...this.scheduler.threads].some(({ holds }) => holds.has(this.resident.id));
  }

  async #replicateOn(thread: Thread): Promise<void> {
    const { id } = this.resident;
    this.#isLoading = true;
    try {
      const { fingerprint } = resultOf(await thread.send(request('loadModel', this.args)));
      thread.holds.set(id, 0);
      if (fingerprint !== this.summary.fingerprint)
        throw new TensorweaveError('FAILED_PRECONDITION', 'its files no longer give the same model');
      // It may have been changed or disposed meanwhile.
      if (this.runs.isDropped || this.resident.owner) thread.drop(id);
    } catch (cause) {
      thread.drop(id);
      this.#failure = errorAt('cannot load the model again, for another worker', cause);
    }
    this.#isLoading = false;
    this.scheduler.dispatch();
  }
}

function facadeOf(model: PooledModel, summary: ModelSummary): AsyncModel {
  const { format, tags, tensorflowVersion, signatureSpecs } = summary;
  const dispose = (): void => model.runs.dispose();
  return {
    format,
    tags,
    tensorflowVersion,
    signatureSpecs,
    signatures: dictionary(
      Object.entries(signatureSpecs).map(([name, spec]) => [name, model.signature(spec)]),
    ),
    run: (fetches, options = {}) => model.runs.run(fetches, options, () => model.routeNow()),
    dispose,
    [Symbol.dispose]: dispose,
  };
}

/** The thread is free for other calls while it waits for the files. An error in `onProgress` fails the load. */
async function loadOnOne(
  scheduler: Scheduler,
  args: LoadArgs,
  ticket: Ticket,
  onProgress: LoadOptions['onProgress'],
): Promise<ModelSummary> {
  const emptiest = (idle: readonly Thread[]): Thread =>
    idle.reduce((a, b) => (b.holds.size < a.holds.size ? b : a));
  const thread = await scheduler.withThread(emptiest, ticket, async (thread) => thread);
  return new Promise((resolve, reject) => {
    const report = (progress: Progress): void => {
      try {
        if (!ticket.isAbandoned) onProgress?.(progress);
      } catch (error) {
        reject(error);
      }
    };
    const loaded = thread.send(request('loadModel', args), ticket, report).then((reply) => {
      const summary = resultOf(reply);
      thread.holds.set(args.id, 0);
      if (ticket.isAbandoned) thread.drop(args.id);
      return summary;
    });
    loaded.then(resolve, reject);
  });
}

export async function loadModelOn(
  scheduler: Scheduler,
  source: Source,
  options: LoadOptions,
): Promise<AsyncModel> {
  const { signal, onProgress, ...others } = checkNotNull(options);
  const portable = portableOptions(others);
  const resident = new Resident(scheduler, 'the model', 'Load it again');
  try {
    return await scheduler.accept({ signal }, async (ticket) => {
      const args = { id: resident.id, source: await portableSource(source), options: portable };
      const summary = await loadOnOne(scheduler, args, ticket, onProgress);
      return facadeOf(new PooledModel(scheduler, resident, args, summary), summary);
    });
  } catch (error) {
    // As in a local load, `AbortSignal.timeout` is what bounds the reading.
    const isTimeout =
      isTensorweaveError(error) && error.code === 'CANCELLED' && signal?.reason?.name === 'TimeoutError';
    throw isTimeout
      ? new TensorweaveError('DEADLINE_EXCEEDED', 'reading was aborted', { cause: signal.reason })
      : error;
  }
}
