// A workaround for V8 13 and later (Node 24), which lets 64 MB of dead typed arrays gather before a major collection.
// Their elements lie outside the JavaScript heap, and a loop that feeds a model makes hardly any other garbage, so we
// make some: it brings on a minor collection, which is cheap, and frees the arrays too. Over 1,000 dropped image
// tensors, peak memory grows by 20 MB with this and by 70 MB without. In Node 20 it grows by 30 MB either way.

const PIECE_BYTES = 1 << 16;
const BYTES_PER_SLOT = 8;
const MAX_BYTES = Number.parseInt(globalThis.process?.versions?.v8 ?? '', 10) >= 13 ? 1 << 21 : 0;

/** Stored, so that no compiler drops the allocation. */
const litter: unknown[] = [];

/** To be called for new storage of this size. */
export function paceCollector(bytes: number): void {
  for (let left = Math.min(bytes, MAX_BYTES); left >= PIECE_BYTES; left -= PIECE_BYTES)
    litter[0] = new Array(PIECE_BYTES / BYTES_PER_SLOT);
}
