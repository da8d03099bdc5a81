// A binary heap in an array, with the item that precedes all others at index 0.

interface Slots<Item> {
  [slot: number]: Item;
  readonly length: number;
}

type Order<Item> = (a: Item, b: Item) => boolean;

/** Moves the item at `start` down to its place among the first `size`. */
export function sink<Item>(heap: Slots<Item>, precedes: Order<Item>, start = 0, size = heap.length): void {
  const item = heap[start];
  let slot = start;
  for (let child = 2 * slot + 1; child < size; child = 2 * slot + 1) {
    if (child + 1 < size && precedes(heap[child + 1], heap[child])) child++;
    if (!precedes(heap[child], item)) break;
    heap[slot] = heap[child];
    slot = child;
  }
  heap[slot] = item;
}

/** Arranges any items as a heap, in O(n). */
export function heapify<Item>(items: Slots<Item>, precedes: Order<Item>): void {
  for (let slot = (items.length >> 1) - 1; slot >= 0; slot--) sink(items, precedes, slot);
}
