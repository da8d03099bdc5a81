// Finds the greatest few of many values with a heap, in O(n log k).
import type { Spend } from '../support/deadline.js';
import { heapify, sink } from './heap.js';

/** Nearly all the time goes here. Gives the length if there is no such position. */
function firstNotAtMost(values: ArrayLike<number | bigint>, start: number, bound: number | bigint): number {
  let position = start;
  while (position < values.length && values[position] <= bound) position++;
  return position;
}

/** The positions of the `k` greatest values, greatest first; of equal ones, the first. NaN is the least. */
export function greatestPositions(values: ArrayLike<number | bigint>, k: number, spend: Spend): Int32Array {
  function isWorse(a: number, b: number): boolean {
    if (values[a] < values[b]) return true;
    if (values[a] > values[b]) return false;
    const isMissing = Number.isNaN(values[a]);
    return isMissing === Number.isNaN(values[b]) ? a > b : isMissing;
  }

  // The worst of the best so far is at the root.
  const heap = new Int32Array(k).map((_, i) => i);
  heapify(heap, isWorse);
  for (let position = k; k > 0; position++) {
    position = firstNotAtMost(values, position, values[heap[0]]);
    if (position >= values.length) break;
    if (!isWorse(heap[0], position)) continue;
    heap[0] = position;
    sink(heap, isWorse);
    spend(1);
  }
  for (let size = k - 1; size > 0; size--) {
    const worst = heap[0];
    heap[0] = heap[size];
    heap[size] = worst;
    sink(heap, isWorse, 0, size);
    spend(1);
  }
  return heap;
}
