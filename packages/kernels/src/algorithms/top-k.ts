// Finds the greatest few of many values with a heap, in O(n log k).

/** Nearly all the time goes here. Gives the length if there is no such position. */
function firstNotAtMost(values: ArrayLike<number | bigint>, start: number, bound: number | bigint): number {
  let position = start;
  while (position < values.length && values[position] <= bound) position++;
  return position;
}

/** The positions of the `k` greatest values, greatest first; of equal ones, the first. NaN is the least. */
export function greatestPositions(values: ArrayLike<number | bigint>, k: number): Int32Array {
  function isWorse(a: number, b: number): boolean {
    if (values[a] < values[b]) return true;
    if (values[a] > values[b]) return false;
    const isMissing = Number.isNaN(values[a]);
    return isMissing === Number.isNaN(values[b]) ? a > b : isMissing;
  }

  // The worst of the best so far is at the root.
  const heap = new Int32Array(k).map((_, i) => i);
  function sink(position: number, start: number, size: number): void {
    let slot = start;
    for (let child = 2 * slot + 1; child < size; child = 2 * slot + 1) {
      if (child + 1 < size && isWorse(heap[child + 1], heap[child])) child++;
      if (!isWorse(heap[child], position)) break;
      heap[slot] = heap[child];
      slot = child;
    }
    heap[slot] = position;
  }

  for (let slot = (k >> 1) - 1; slot >= 0; slot--) sink(heap[slot], slot, k);
  for (let position = k; k > 0; position++) {
    position = firstNotAtMost(values, position, values[heap[0]]);
    if (position >= values.length) break;
    if (isWorse(heap[0], position)) sink(position, 0, k);
  }
  for (let size = k - 1; size > 0; size--) {
    const worst = heap[0];
    sink(heap[size], 0, size);
    heap[size] = worst;
  }
  return heap;
}
