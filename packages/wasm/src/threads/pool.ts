// The one pool of workers. The calling thread takes chunks too, and waits only for those that a worker has begun.
import { TensorweaveError } from '@tensorweave/tensor';
import type { KernelFunction } from '../kernels/kernel.js';
import type { Call } from '../memory/binding.js';
import type { Heap } from '../memory/heap.js';
import { MIN_CHUNK_CYCLES, runAlone, runChunk } from './chunks.js';
import { MAX_CHUNKS, SLOT_COUNT, SLOTS, SPINS } from './protocol.js';
import { spawnWorker, type WorkerHandle } from './spawn.js';

/** Workers hold on to all that they were sent, so a pool that has been sent this much makes way for a new one. */
const RETIRE_AFTER = { kernels: 2048, heaps: 8 };
/** At the end of a job, a thread waits for about half of another's chunk. */
const SHARED_CHUNK_CYCLES = 60_000;
const CHUNKS_PER_THREAD = 16;

export class Pool {
  static #current: Pool | undefined;

  readonly #control = new Int32Array(new SharedArrayBuffer(SLOT_COUNT * Int32Array.BYTES_PER_ELEMENT));
  readonly #workers: (WorkerHandle | undefined)[] = [];
  readonly #kernels = new WeakMap<KernelFunction, number>();
  readonly #heaps = new WeakSet<Heap>();
  #kernelCount = 0;
  #heapCount = 0;
  #ticket = 0;
  #patience = SPINS.most;

  private constructor(size: number) {
    for (let index = 0; index < size; index++) {
      this.#workers.push(spawnWorker(() => this.#stop()));
      this.#workers[index]?.postMessage({ control: this.#control, index });
    }
  }

  /** The pool, with at least this many workers started or starting. Call `rest` when the region is done. */
  static wake(helpers: number): Pool {
    const old = Pool.#current;
    const isUsable = old && old.#workers.length >= helpers && !old.#isSpent();
    if (old && !isUsable) old.#stop();
    const pool = isUsable ? old : new Pool(helpers);
    Pool.#current = pool;
    Atomics.store(pool.#control, SLOTS.helpers, helpers);
    Atomics.store(pool.#control, SLOTS.busy, 1);
    pool.#publish(0);
    return pool;
  }

  /** Makes the workers let go of a heap. */
  static release(heap: Heap): void {
    const pool = Pool.#current;
    if (!pool) return;
    if (pool.#heaps.has(heap)) pool.#stop();
  }

  /** Sends the workers to sleep. */
  rest(): void {
    Atomics.store(this.#control, SLOTS.busy, 0);
  }

  run(heap: Heap, call: Call, checkDeadline: () => void): void {
    const control = this.#control;
    const { tasks, cycles } = call.launch;
    const wanted = Math.max(
      CHUNKS_PER_THREAD * (control[SLOTS.helpers] + 1),
      Math.ceil(cycles / SHARED_CHUNK_CYCLES),
    );
    const chunks = Math.min(tasks, wanted, MAX_CHUNKS, Math.floor(cycles / MIN_CHUNK_CYCLES));
    if (chunks < 2) {
      runAlone(call, checkDeadline);
      return;
    }
    // Workers cannot check it, and they may take every chunk.
    checkDeadline();
    call.launch.kernel.prepare?.(heap.memory);
    control[SLOTS.kernel] = this.#kernels.get(call.run) ?? this.#send(heap, call);
    control[SLOTS.argumentsAddress] = call.argumentsAddress;
    control[SLOTS.tasks] = tasks;
    control[SLOTS.chunks] = chunks;
    control[SLOTS.done] = 0;
    this.#publish(chunks);

    try {
      for (let chunk = this.#take(); chunk !== undefined; chunk = this.#take()) {
        checkDeadline();
        runChunk(call, chunk, chunks);
      }
    } finally {
      // Withdraws what is left, if anything is. No worker may still be writing when the next region starts.
      const workersFrom = Atomics.exchange(control, SLOTS.claim, this.#ticket << 16) & 0xff;
      this.#awaitWorkers(chunks - workersFrom);
    }
  }

  /** Claims the first chunk that nobody has. */
  #take(): number | undefined {
    for (;;) {
      const claim = Atomics.load(this.#control, SLOTS.claim);
      const front = (claim >> 8) & 0xff;
      if (front >= (claim & 0xff)) return undefined;
      if (Atomics.compareExchange(this.#control, SLOTS.claim, claim, claim + 0x100) === claim) return front;
    }
  }

  #publish(chunks: number): void {
    Atomics.store(this.#control, SLOTS.claim, (++this.#ticket << 16) | chunks);
    Atomics.notify(this.#control, SLOTS.claim);
  }

  #awaitWorkers(chunks: number): void {
    const control = this.#control;
    let spins = 0;
    for (
      let done = Atomics.load(control, SLOTS.done);
      done < chunks;
      done = Atomics.load(control, SLOTS.done)
    ) {
      if (++spins > this.#patience) Atomics.wait(control, SLOTS.done, done);
    }
    if (spins > this.#patience) this.#patience = Math.max(this.#patience >> 1, SPINS.fewest);
    else if (spins > 0) this.#patience = Math.min(this.#patience * 2, SPINS.most);
    if (Atomics.exchange(control, SLOTS.failed, 0))
      throw new TensorweaveError('INTERNAL', 'a kernel failed on a worker thread');
  }

  /** Sends a kernel to every worker, and gives its number. */
  #send(heap: Heap, { launch, run }: Call): number {
    if (!this.#heaps.has(heap)) this.#heapCount++;
    this.#heaps.add(heap);
    this.#kernels.set(run, this.#kernelCount);
    for (const worker of this.#workers)
      worker?.postMessage({ ...launch.kernel.share(), memory: heap.memory });
    Atomics.store(this.#control, SLOTS.posted, ++this.#kernelCount);
    return this.#kernelCount - 1;
  }

  #isSpent(): boolean {
    const isFull = this.#kernelCount > RETIRE_AFTER.kernels || this.#heapCount > RETIRE_AFTER.heaps;
    return isFull || Atomics.load(this.#control, SLOTS.stopped) === 1;
  }

  #stop(): void {
    Atomics.store(this.#control, SLOTS.stopped, 1);
    this.#publish(0);
  }
}
