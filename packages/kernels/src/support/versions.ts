// Copy-on-write for a few rows of a large tensor, as a persistent array. Each edit gives a new lazy tensor, and takes
// over the storage of the one before, which keeps an undo log and is rebuilt from that if anyone reads it later.
// Storage that has been read through `values` is never written again, so nothing needs to know who holds a tensor:
// users, tapes, plans, engines and checkpoints are all safe by the same rule.
import { type Deferred, deferredOf, deferredTensor, type Storage, type Tensor } from '@tensorweave/tensor';
import { copyElements, copyOf, takeBlocks } from './move.js';

/** What logging costs besides the elements themselves, counted in elements copied. */
const OVERHEAD = { perEdit: 1024, perBlock: 8 };
/** An edit that costs more than this share of the tensor copies it. */
const MAX_SHARE = 1 / 4;

interface Undo {
  readonly next: Version;
  readonly blocks: ArrayLike<number>;
  /** What the blocks held, one row for each. */
  readonly before: Tensor;
}

class Version implements Deferred {
  /** Whether the storage has been handed out. */
  isShared = false;

  constructor(
    /** An ordinary tensor with its elements, or how to get those from the next version. */
    public state: Tensor | Undo,
    /** The cost of all edits since the storage was copied, which bounds the log that an old version keeps alive. */
    readonly logged: number,
  ) {}

  resolve(): Storage {
    this.isShared = true;
    if ('next' in this.state) this.state = rebuild(this.state);
    return this.state.values;
  }
}

function rebuild(first: Undo): Tensor {
  const log: Undo[] = [];
  let state: Tensor | Undo = first;
  for (; 'next' in state; state = state.next.state) log.push(state);
  const result = copyOf(state);
  for (const { blocks, before } of log.reverse()) {
    const width = before.dims[1];
    for (let i = 0; i < blocks.length; i++)
      if (blocks[i] >= 0) copyElements(before, i * width, result, blocks[i] * width, width);
  }
  return result;
}

/** `x`, for a kernel that copies elements out of it at once and keeps no hold on its storage. */
export function borrowed(x: Tensor): Tensor {
  const version = deferredOf(x);
  return version instanceof Version && !('next' in version.state) ? version.state : x;
}

export interface Edit {
  /** Has the elements of the old tensor. The kernel writes the blocks that it named, and lets go of it. */
  readonly draft: Tensor;
  /** What the kernel returns, once it has written. */
  readonly result: Tensor;
}

const costOf = (count: number, width: number): number =>
  OVERHEAD.perEdit + count * (width + OVERHEAD.perBlock);

/** Whether `count` blocks of `width` elements are a small part of a large tensor of `size`. */
export const areFew = (count: number, width: number, size: number): boolean =>
  costOf(count, width) <= MAX_SHARE * size;

/**
 * Begins a tensor that differs from `x` only in these blocks of `width` elements, of which negative ones are skipped.
 * `x` keeps its value, also if the kernel then fails. Without `blocks`, any element may be written.
 */
export function beginEdit(x: Tensor, blocks?: ArrayLike<number>, width = 1): Edit {
  if (!blocks || !areFew(blocks.length, width, x.size)) {
    const draft = copyOf(x);
    return { draft, result: draft };
  }
  const old = deferredOf(x);
  const held = borrowed(x);
  const isInPlace = old instanceof Version && held !== x && !old.isShared && old.logged < x.size;
  const draft = isInPlace ? held : copyOf(held);
  const next = new Version(draft, isInPlace ? old.logged + costOf(blocks.length, width) : 0);
  if (isInPlace)
    old.state = { next, blocks, before: takeBlocks(draft, [blocks.length, width], blocks, width) };
  return { draft, result: deferredTensor(x.dtype, x.dims, next) };
}
