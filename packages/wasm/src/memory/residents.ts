// Keeps tensors in a heap. Tensors are immutable, so all regions share one copy of each, found by its storage.

import type { ConstantBuffer } from '@tensorweave/compiler';
import type { Storage } from '@tensorweave/tensor';
import { type Block, type Heap, newBlock } from './heap.js';

interface Copy {
  readonly form: string;
  readonly scale: Float32Array | undefined;
  readonly block: Block;
}

/** Weights can be packed in ever new ways, when they are sliced by a shape or scaled by a variable. */
const MAX_COPIES_REMEMBERED = 64;

const copiesByHeap = new WeakMap<Heap, WeakMap<Storage, Copy[]>>();

function sameScale(a: Float32Array | undefined, b: Float32Array | undefined): boolean {
  return a === b || (a !== undefined && b !== undefined && a.every((item, i) => item === b[i]));
}

/** The block that holds these contents whenever they are resident in this heap. */
export function blockFor(heap: Heap, { size, constant, packing }: ConstantBuffer): Block {
  const byStorage = copiesByHeap.get(heap) ?? new WeakMap<Storage, Copy[]>();
  copiesByHeap.set(heap, byStorage);
  const copies = byStorage.get(constant.values) ?? [];
  byStorage.set(constant.values, copies);

  const form = packing
    ? JSON.stringify([packing.source, packing.depth, packing.width, packing.mix])
    : constant.dtype;
  const known = copies.find((copy) => copy.form === form && sameScale(copy.scale, packing?.scale));
  if (known) return known.block;
  const block = newBlock(size);
  if (copies.push({ form, scale: packing?.scale, block }) > MAX_COPIES_REMEMBERED) copies.shift();
  return block;
}
