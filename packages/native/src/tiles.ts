// How matrix products are tiled, for the registers and for the caches.
import { ELEMENT_BYTES, type PackedProduct } from '@tensorweave/compiler';
import type { InstructionSet, Traffic } from '@tensorweave/wasm';

type Registers = Pick<InstructionSet, 'lanes' | 'registers'>;

/** Each row takes a general register, and the loop needs two more. */
const MAX_TILE_ROWS = 10;
/** What a multiply-add costs in a panel of one vector, of two and so on: a narrow one shares each load among fewer. */
const COST_BY_VECTORS = [1.3, 1.08, 1.02, 1];
/** From here on, two bands keep two threads from both reading all rows: a tenth of the time of a 512 x 512 product. */
const MIN_BANDED_ROWS = 256;
/** The tiles of a block fetch the next, if they are too few to make up for waiting on it: a tenth of ResNet with AVX2. */
const PREFETCH = { maxTiles: 32, minBytes: 16, maxBytes: 64 };

/** Of `1` to `count`, the one that costs least, and the greatest of those. */
function cheapest(count: number, cost: (choice: number) => number): number {
  let best = count;
  for (let choice = count - 1; choice > 0; choice--) if (cost(choice) < cost(best)) best = choice;
  return best;
}

const roundUp = (count: number, unit: number): number => Math.ceil(count / unit) * unit;

export function panelWidth({ lanes, registers }: Registers, columns: number): number {
  const cost = (vectors: number): number => roundUp(columns, vectors * lanes) * COST_BY_VECTORS[vectors - 1];
  return lanes * cheapest(registers / 8, cost);
}

export function tileRows({ lanes, registers }: Registers, rows: number, width: number): number {
  const vectors = width / lanes;
  // Besides the sums: a row of the panel, an element of the left operand, and the translator's own register.
  const fitting = Math.floor((registers - vectors - 2) / vectors);
  // The last tile repeats rows of the one before, and every tile loads the whole panel.
  return cheapest(
    Math.min(rows, fitting, MAX_TILE_ROWS),
    (height) => roundUp(rows, height) * (1 + 1 / height),
  );
}

export function traffic({ dims, right }: PackedProduct, height: number, blocks: number): Traffic {
  const rows = dims[dims.length - 2];
  const bands = blocks > 1 && rows >= MIN_BANDED_ROWS ? 2 : 1;
  const tiles = Math.ceil(rows / height / bands);
  // What an earlier step has just written is in the cache already.
  if (!right.buffer.constant || tiles > PREFETCH.maxTiles) return { bands, prefetchBytes: 0 };
  const share = 2 ** Math.ceil(Math.log2((right.dims[right.dims.length - 1] * ELEMENT_BYTES) / tiles));
  return { bands, prefetchBytes: Math.min(Math.max(share, PREFETCH.minBytes), PREFETCH.maxBytes) };
}
