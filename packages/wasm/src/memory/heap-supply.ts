// Hands out heaps. A WebAssembly memory reserves 8 GiB or more of address space however small it is, so a host allows
// few: about 125 in Chromium, some thousands in Node, and none under a low `ulimit -v`.
import { isTensorweaveError, type TensorweaveError } from '@tensorweave/tensor';
import { warnOnce } from '../warnings.js';
import { Heap } from './heap.js';

/** By whether threads share it. A refusal is kept too, since the host collects all garbage before each. */
const scratchHeaps = new Map<boolean, Heap | TensorweaveError>();

function tryHeap(shared: boolean, expectedBytes?: number): Heap | TensorweaveError {
  try {
    return new Heap(shared, expectedBytes);
  } catch (error) {
    if (isTensorweaveError(error)) return error;
    throw error;
  }
}

/**
 * The heap of all engines that have none of their own. Where there is none for threads, it is the one for a single
 * thread. Throws RESOURCE_EXHAUSTED if there is not even that.
 */
export function scratchHeap(shared: boolean): Heap {
  let heap = scratchHeaps.get(shared);
  if (!heap) {
    heap = tryHeap(shared);
    scratchHeaps.set(shared, heap);
  }
  if (heap instanceof Heap) return heap;
  if (!shared) throw heap;
  warnOfSharing();
  return scratchHeap(false);
}

/** A heap for one engine, or undefined if the host has no more. */
export function ownHeap(shared: boolean, expectedBytes: number): Heap | undefined {
  const heap = tryHeap(shared, expectedBytes);
  if (heap instanceof Heap) return heap;
  warnOfSharing();
  return undefined;
}

function warnOfSharing(): void {
  warnOnce(
    'Tensorweave can get no more WebAssembly memories, so models now share one, which may be slower. ' +
      'Drop or dispose of those that you no longer need.',
  );
}
