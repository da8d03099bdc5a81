// GPU buffers: their kinds, and a pool that keeps those not in use for a few calls.

// GPUBufferUsage, which is no global in Node.
const [MAP_READ, COPY_SRC, COPY_DST, UNIFORM, STORAGE, QUERY_RESOLVE] = [1, 4, 8, 64, 128, 512];

export const Usage = {
  storage: STORAGE | COPY_SRC | COPY_DST,
  parameters: UNIFORM | COPY_DST,
  value: COPY_SRC | COPY_DST,
  staging: MAP_READ | COPY_DST,
  timestamps: QUERY_RESOLVE | COPY_SRC,
} as const;

const MIN_BYTES = 256;
/** Enough for a few kinds of call to take turns. */
const MAX_IDLE_CALLS = 8;

/** `bytes` rounded up by at most a quarter, so that a buffer serves other sizes near it. */
export function capacityFor(bytes: number, limit: number): number {
  const step = Math.max(MIN_BYTES, 2 ** (Math.floor(Math.log2(bytes)) - 2));
  return Math.min(Math.max(1, Math.ceil(bytes / step)) * step, limit);
}

export class BufferPool {
  /** By capacity, the longest idle first. */
  readonly #idle = new Map<number, { buffer: GPUBuffer; since: number }[]>();
  #calls = 0;

  constructor(
    private readonly device: GPUDevice,
    private readonly usage: number,
    private readonly limit: number,
  ) {}

  take(bytes: number): GPUBuffer {
    const size = capacityFor(bytes, this.limit);
    return this.#idle.get(size)?.pop()?.buffer ?? this.device.createBuffer({ size, usage: this.usage });
  }

  /** Every command that uses the buffer must have been submitted. */
  give(buffer: GPUBuffer): void {
    const idle = this.#idle.get(buffer.size) ?? [];
    idle.push({ buffer, since: this.#calls });
    this.#idle.set(buffer.size, idle);
  }

  endCall(): void {
    this.#destroyIdleBefore(++this.#calls - MAX_IDLE_CALLS);
  }

  clear(): void {
    this.#destroyIdleBefore(Number.POSITIVE_INFINITY);
  }

  #destroyIdleBefore(call: number): void {
    for (const [size, idle] of this.#idle) {
      const kept = idle.findIndex(({ since }) => since >= call);
      for (const { buffer } of idle.splice(0, kept < 0 ? idle.length : kept)) buffer.destroy();
      if (idle.length === 0) this.#idle.delete(size);
    }
  }
}
