// Keeps dead tensors from piling up in Node. The elements of a typed array lie outside the JavaScript heap, and V8
// lets 32 to 64 MB of them gather before it collects. A loop that feeds a model makes hardly any other garbage, so we
// make some: it brings on a minor collection, which is cheap, and frees the arrays too.

const PIECE_BYTES = 1 << 16;
const BYTES_PER_SLOT = 8;

const v8Version = Number.parseInt(globalThis.process?.versions?.v8 ?? '', 10);
/** Before version 13, V8's own limit brings on a minor collection, which suits large tensors. Now it is a major one. */
const MAX_BYTES = v8Version >= 13 ? 1 << 21 : v8Version > 0 ? 1 << 19 : 0;

/** Stored, so that no compiler drops the allocation. */
const litter: unknown[] = [];

/** To be called for new storage of this size. */
export function paceCollector(bytes: number): void {
  for (let left = Math.min(bytes, MAX_BYTES); left >= PIECE_BYTES; left -= PIECE_BYTES)
    litter[0] = new Array(PIECE_BYTES / BYTES_PER_SLOT);
}
