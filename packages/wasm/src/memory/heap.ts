// One WebAssembly memory:  [ resident blocks | arena ]
//
// The arena belongs to whichever region is running. Resident blocks (weights, kernel arguments) outlast a run.
// Nobody frees them, and finalizers do not run inside a synchronous loop, so they are a cache: when enough new
// ones have piled up, all are evicted, and each region puts back what it needs on its next run.

import { ELEMENT_BYTES } from '@tensorweave/compiler';
import { TensorweaveError } from '@tensorweave/tensor';
import { MAX_PAGES, PAGE_BYTES } from '../assembler/encoding.js';
import { addBallast } from '../v8.js';

export const CACHE_LINE_BYTES = 64;
/** New blocks may pile up to this, plus a share of the blocks that are known to be in use. */
const NEW_BYTES_ALLOWED = 32 * 2 ** 20;
const NEW_SHARE_ALLOWED = 1 / 8;

/** Kernels read a little past the end of a buffer, so the last page is left empty. */
export const SPARE_HEAP_BYTES = PAGE_BYTES;
export const MAX_HEAP_BYTES = MAX_PAGES * PAGE_BYTES - SPARE_HEAP_BYTES;

const roundUp = (bytes: number, unit: number): number => Math.ceil(bytes / unit) * unit;

const pagesFor = (bytes: number): number => Math.ceil((bytes + SPARE_HEAP_BYTES) / PAGE_BYTES);

/** The room that a buffer of so many elements takes. */
export const alignedBytes = (size: number): number => roundUp(size * ELEMENT_BYTES, CACHE_LINE_BYTES);

export function outOfMemory(bytes: number, cause?: unknown): TensorweaveError {
  const message = `could not get ${Math.ceil(bytes / 2 ** 20)} MiB of WebAssembly memory`;
  return new TensorweaveError('RESOURCE_EXHAUSTED', message, { cause });
}

/** A claim on resident space. Only the heap writes to it. */
export interface Block {
  readonly bytes: number;
  address: number;
  /** The generation of the heap in which it last had an address. */
  generation: number | undefined;
}

export const newBlock = (size: number): Block => ({
  bytes: alignedBytes(size),
  address: 0,
  generation: undefined,
});

export class Heap {
  readonly memory: WebAssembly.Memory;
  readonly shared: boolean;
  /** Views of the whole memory. They are replaced when it grows. */
  floats: Float32Array;
  ints: Int32Array;
  /** Changes whenever blocks are evicted or the arena moves, which makes addresses that were given out stale. */
  layout = 0;
  #generation = 0;
  #residentBytes = 0;
  /** The part of `residentBytes` that was evicted and has come back. */
  #returnedBytes = 0;
  #arenaStart = 0;

  /** `expectedBytes` saves growing later. */
  constructor(shared: boolean, expectedBytes = 0) {
    const initial = pagesFor(Math.min(expectedBytes, MAX_HEAP_BYTES));
    try {
      this.memory = new WebAssembly.Memory({ initial, maximum: MAX_PAGES, shared });
      if (shared) addBallast(this.memory);
    } catch (error) {
      const message = 'could not get a WebAssembly memory, which reserves up to 10 GiB of address space';
      throw new TensorweaveError('RESOURCE_EXHAUSTED', message, { cause: error });
    }
    this.shared = shared;
    this.floats = new Float32Array(this.memory.buffer);
    this.ints = new Int32Array(this.memory.buffer);
  }

  /**
   * Gives every block an address, with `arenaBytes` free after them. Gives the start of that arena, and
   * the blocks that were not resident, which the caller must now fill.
   */
  admit(blocks: ReadonlySet<Block>, arenaBytes: number): { arena: number; unfilled: Block[] } {
    const absent = (): Block[] => [...blocks].filter((block) => block.generation !== this.#generation);
    const arenaAfter = (added: Block[]): number =>
      roundUp(
        added.reduce((sum, { bytes }) => sum + bytes, this.#residentBytes),
        PAGE_BYTES,
      );

    let unfilled = absent();
    if (
      (unfilled.length > 0 && this.#isCluttered(blocks)) ||
      arenaAfter(unfilled) + arenaBytes > MAX_HEAP_BYTES
    ) {
      this.evictAll();
      unfilled = absent();
    }
    const arena = arenaAfter(unfilled);
    this.#growTo(arena + arenaBytes);
    for (const block of unfilled) {
      if (block.generation !== undefined) this.#returnedBytes += block.bytes;
      block.address = this.#residentBytes;
      block.generation = this.#generation;
      this.#residentBytes += block.bytes;
    }
    if (arena !== this.#arenaStart) this.layout++;
    this.#arenaStart = arena;
    return { arena, unfilled };
  }

  #isCluttered(wanted: ReadonlySet<Block>): boolean {
    let inUse = 0;
    for (const block of wanted) if (block.generation === this.#generation) inUse += block.bytes;
    inUse = Math.max(inUse, this.#returnedBytes);
    return this.#residentBytes - inUse > NEW_BYTES_ALLOWED + NEW_SHARE_ALLOWED * inUse;
  }

  evictAll(): void {
    this.#generation++;
    this.layout++;
    this.#residentBytes = 0;
    this.#returnedBytes = 0;
  }

  #growTo(bytes: number): void {
    const missingPages = pagesFor(bytes) - this.floats.byteLength / PAGE_BYTES;
    if (missingPages <= 0) return;
    try {
      this.memory.grow(missingPages);
      if (this.shared) addBallast(this.memory);
    } catch (error) {
      throw outOfMemory(bytes, error);
    }
    this.floats = new Float32Array(this.memory.buffer);
    this.ints = new Int32Array(this.memory.buffer);
  }
}
