// The memory of one engine. A WebAssembly memory cannot shrink, so one that a large run has grown is dropped once runs
// are small again, or have ceased. The regions that still run then fill a new one.
import type { Storage, Tensor } from '@tensorweave/tensor';
import { alignedBytes, type Heap } from './heap.js';
import { ownHeap } from './heap-supply.js';

/** An engine that needs this much gets a memory of its own, which is then collected with it. */
const OWN_HEAP_FROM = { constantBytes: 2 * 2 ** 20, arenaBytes: 64 * 2 ** 20 };
/** Room for kernel arguments, and for packing weights. */
const SPARE_BYTES = 2 ** 19;
const MIN_BYTES_FREED = 32 * 2 ** 20;
/** How long a large arena goes unused before it is dropped. */
const PATIENCE = { runs: 32, milliseconds: 5000 };
/** Patience is multiplied by 4 with each drop, up to this, so that large runs that keep coming keep their memory. */
const MAX_BACKOFF = 64;

/** The last to have had a large run in this turn of the event loop. Even a `WeakRef` would keep each alive to its end. */
let lastLarge: OwnHeap | undefined;

/** In Node, the timer does not keep the process alive. */
function later(callback: () => void, milliseconds: number): void {
  (setTimeout(callback, milliseconds) as { unref?(): void }).unref?.();
}

export class OwnHeap {
  /** Made when first needed. */
  #heap: Heap | 'refused' | undefined;
  readonly #constants = new WeakSet<Storage>();
  #constantBytes = 0;
  /** The largest arena that the heap is to have room for. */
  #arenaBytes = 0;
  /** The runs since the last that needed most of the arena, and the most that one of them needed. */
  #smallRuns = 0;
  #smallArenaBytes = 0;
  #largeRuns = 0;
  #backoff = 1;
  readonly #isShared: () => boolean;
  readonly #onDrop: (heap: Heap) => void;

  constructor(isShared: () => boolean, onDrop: (heap: Heap) => void) {
    this.#isShared = isShared;
    this.#onDrop = onDrop;
  }

  /** Takes note of what a region will need, which saves growing later. */
  expect(constants: readonly Tensor[], arenaBytes: number): void {
    for (const { values, size } of constants) {
      if (!this.#constants.has(values)) this.#constantBytes += alignedBytes(size);
      this.#constants.add(values);
    }
    this.#arenaBytes = Math.max(this.#arenaBytes, arenaBytes);
  }

  /** The heap for a run with this arena. Undefined if the scratch heap should serve. */
  forRun(arenaBytes: number): Heap | undefined {
    if (arenaBytes > this.#arenaBytes) this.#arenaBytes = arenaBytes;
    if (this.#isOversizedFor(0)) this.#noteRun(arenaBytes);
    if (this.#constantBytes >= OWN_HEAP_FROM.constantBytes || this.#arenaBytes >= OWN_HEAP_FROM.arenaBytes)
      this.#heap ??=
        ownHeap(this.#isShared(), this.#constantBytes + this.#arenaBytes + SPARE_BYTES) ?? 'refused';
    return this.#heap === 'refused' ? undefined : this.#heap;
  }

  drop(): void {
    if (typeof this.#heap === 'object') this.#onDrop(this.#heap);
    this.#heap = undefined;
  }

  /** Whether a new heap would be so much smaller as to repay copying the weights again. */
  #isOversizedFor(arenaBytes: number): boolean {
    return this.#arenaBytes - arenaBytes > Math.max(MIN_BYTES_FREED, (this.#constantBytes + arenaBytes) / 2);
  }

  #noteRun(arenaBytes: number): void {
    if (this.#isOversizedFor(arenaBytes)) {
      this.#smallArenaBytes = Math.max(this.#smallArenaBytes, arenaBytes);
      if (++this.#smallRuns >= PATIENCE.runs * this.#backoff) this.#shrink(this.#smallArenaBytes);
      return;
    }
    this.#smallRuns = this.#smallArenaBytes = 0;
    this.#largeRuns++;
    if (!lastLarge) later(OwnHeap.#watchLastLarge, 0);
    lastLarge = this;
  }

  static #watchLastLarge(): void {
    if (lastLarge) OwnHeap.#shrinkIfIdle(new WeakRef(lastLarge), lastLarge.#largeRuns, lastLarge.#backoff);
    lastLarge = undefined;
  }

  static #shrinkIfIdle(watched: WeakRef<OwnHeap>, largeRuns: number, backoff: number): void {
    later(() => {
      const own = watched.deref();
      if (own && own.#largeRuns === largeRuns && own.#isOversizedFor(own.#smallArenaBytes))
        own.#shrink(own.#smallArenaBytes);
    }, PATIENCE.milliseconds * backoff);
  }

  #shrink(arenaBytes: number): void {
    if (this.#heap !== 'refused') this.drop();
    this.#arenaBytes = arenaBytes;
    this.#smallRuns = this.#smallArenaBytes = 0;
    this.#backoff = Math.min(4 * this.#backoff, MAX_BACKOFF);
  }
}
