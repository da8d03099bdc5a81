// Incremental cycle detection. Each op has a `rank` that is at least those of the ops that it needs, so only an edge
// against that order can close a cycle, and only the ops between its ends are searched (dynamic topological sorting).
import type { Operation } from '../operation.js';
import { dependenciesFirst, isBackEdge } from '../order.js';

/** Ranks closer than this are spread out, before they run out of digits. */
const MIN_SPACING = 1e-6;

/** Lowers ranks so that `readers` may depend on `source`. Throws, naming the cycle, if it depends on one of them. */
export function rankBefore(source: Operation, readers: ReadonlySet<Operation>): void {
  let limit = Infinity;
  for (const { rank } of readers) limit = Math.min(limit, rank);
  for (let floor = limit, spacing = MIN_SPACING; source.rank >= limit; spacing *= 1.3) {
    let below = -Infinity;
    const moved = dependenciesFirst([source], (op) => {
      if (readers.has(op)) return [source];
      const sources = op.inputs.map((input) => input.op).filter((from) => !isBackEdge(from, op));
      return sources.concat(op.controlInputs).filter(({ rank }) => {
        if (rank < floor) below = Math.max(below, rank);
        return rank >= floor;
      });
    });
    const step = Math.min(1, (limit - below) / (moved.length + 1));
    if (step < Math.min(1, spacing)) floor = 2 * below - limit;
    else
      for (const [i, op] of moved.entries()) op.rank = Math.min(op.rank, limit - step * (moved.length - i));
  }
}
