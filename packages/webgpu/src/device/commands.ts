// The queue of one device. Commands gather in one encoder until something is read, so a call is usually one submission.
// WebGPU reports a failure later than the command that caused it, so each read also checks all that came before.
import { TensorweaveError } from '@tensorweave/tensor';
import { BufferPool, Usage } from './buffers.js';

export interface Span {
  readonly buffer: GPUBuffer;
  readonly bytes: number;
}

const MAP_MODE_READ = 1;
/** In the order in which they are popped. A buffer that was not allocated causes validation errors too. */
const ERROR_FILTERS: readonly GPUErrorFilter[] = ['out-of-memory', 'internal', 'validation'];

const firstLine = (error: unknown): string => String(Object(error).message ?? error).split('\n')[0];

export class Commands {
  /** Why nothing can run any more. */
  lost: TensorweaveError | undefined;
  readonly staging: BufferPool;
  #encoder: GPUCommandEncoder | undefined;

  constructor(
    readonly device: GPUDevice,
    private readonly bufferBytes: number,
  ) {
    this.staging = new BufferPool(device, Usage.staging, bufferBytes);
    void device.lost.then(({ message }) => this.#lose(message));
  }

  /** Whether there is work that no `read` has confirmed. */
  get isOpen(): boolean {
    return this.#encoder !== undefined;
  }

  /** To be called before anything is created or written, too, so that its errors are caught. */
  open(): GPUCommandEncoder {
    if (this.lost) throw this.lost;
    if (!this.#encoder) {
      for (const filter of ERROR_FILTERS.toReversed()) this.device.pushErrorScope(filter);
      this.#encoder = this.device.createCommandEncoder();
    }
    return this.#encoder;
  }

  /** Submits the commands, waits for them, and gives a copy of each span. Throws if any of the work failed. */
  async read(spans: readonly Span[]): Promise<ArrayBuffer[]> {
    const encoder = this.open();
    const batches = this.#inBatches(spans).map(({ members, bytes }) => ({
      members,
      buffer: this.staging.take(bytes),
    }));
    for (const { members, buffer } of batches)
      for (const { span, at } of members) encoder.copyBufferToBuffer(span.buffer, 0, buffer, at, span.bytes);
    try {
      this.device.queue.submit([encoder.finish()]);
      const [failure, maps] = await Promise.all([
        this.discard(),
        Promise.allSettled(batches.map(({ buffer }) => buffer.mapAsync(MAP_MODE_READ))),
      ]);
      const refusal = maps.find((map) => map.status === 'rejected');
      // A lost device reports no errors, and `device.lost` may settle after this.
      if (refusal && !failure) this.#lose(firstLine(refusal.reason));
      if (this.lost ?? failure) throw this.lost ?? failure;
      return batches.flatMap(({ members, buffer }) => {
        const mapped = buffer.getMappedRange();
        return members.map(({ span, at }) => mapped.slice(at, at + span.bytes));
      });
    } finally {
      for (const { buffer } of batches) {
        if (buffer.mapState === 'mapped') buffer.unmap();
        this.staging.give(buffer);
      }
    }
  }

  /** Drops the commands that were not submitted, and gives the error of the work so far, if it had one. */
  async discard(): Promise<TensorweaveError | undefined> {
    if (!this.#encoder) return undefined;
    this.#encoder = undefined;
    const [exhaustion, ...others] = await Promise.all(
      ERROR_FILTERS.map(() => this.device.popErrorScope().catch(() => null)),
    );
    const error = exhaustion ?? others.find(Boolean);
    return error ? deviceError(error, error === exhaustion) : undefined;
  }

  /** Spans in groups that each fit one buffer. There is one even for no spans, whose mapping ends the wait. */
  #inBatches(spans: readonly Span[]): { members: { span: Span; at: number }[]; bytes: number }[] {
    const batches = [{ members: [] as { span: Span; at: number }[], bytes: 0 }];
    for (const span of spans) {
      if (batches[batches.length - 1].bytes + span.bytes > this.bufferBytes)
        batches.push({ members: [], bytes: 0 });
      const batch = batches[batches.length - 1];
      batch.members.push({ span, at: batch.bytes });
      batch.bytes += span.bytes;
    }
    return batches;
  }

  #lose(reason: string): void {
    this.lost ??= new TensorweaveError(
      'UNAVAILABLE',
      `the GPU device was lost (${reason}), and with it what calls did to variables since the last pull(); open a new WebGpu`,
    );
  }
}

export function deviceError(cause: unknown, isExhaustion = cause instanceof RangeError): TensorweaveError {
  return isExhaustion
    ? new TensorweaveError('RESOURCE_EXHAUSTED', `the GPU is out of memory: ${firstLine(cause)}`, { cause })
    : new TensorweaveError('INTERNAL', `the GPU refused its work: ${Object(cause).message ?? cause}`, {
        cause,
      });
}
