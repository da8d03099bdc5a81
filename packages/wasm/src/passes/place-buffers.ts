// Gives each buffer that is not a constant a place in one arena. Buffers that are never live together share space.
import { findUses, type Program, type Step } from '../ir/step.js';
import { isWhole, type TensorBuffer, type View } from '../ir/view.js';
import { alignedBytes } from '../memory/heap.js';

export interface Placement {
  /** In bytes. An input that nothing reads has no place. */
  readonly offsets: ReadonlyMap<TensorBuffer, number>;
  readonly bytes: number;
}

interface Span {
  readonly buffer: TensorBuffer;
  readonly start: number;
  readonly end: number;
  /** The position of the last step that touches it. */
  readonly lastUse: number;
}

/** Where the smallest gap of at least `bytes` between the spans starts, or else where the last of them ends. */
function bestFit(spans: readonly Span[], bytes: number): number {
  let [best, bestGap, previousEnd] = [-1, Number.POSITIVE_INFINITY, 0];
  for (const { start, end } of spans) {
    const gap = start - previousEnd;
    if (gap >= bytes && gap < bestGap) [best, bestGap] = [previousEnd, gap];
    previousEnd = end;
  }
  return best >= 0 ? best : previousEnd;
}

/** The buffers that a step reads only at the index that it is about to write in `result`, so that it can work in place. */
function overwritableBy(step: Step | undefined, result: TensorBuffer): TensorBuffer[] {
  if (step?.kind !== 'loop' || step.sweep !== undefined) return [];
  const isInStep = (view: View): boolean => isWhole(view) && !view.gathered;
  if (!step.stores.every(({ view }) => view.buffer !== result || isInStep(view))) return [];
  return step.loads
    .map(({ buffer }) => buffer)
    .filter((buffer) => step.loads.every((view) => view.buffer !== buffer || isInStep(view)));
}

export function placeBuffers(program: Program): Placement {
  const lifetimes = Array.from(findUses(program), ([buffer, { writers, readers }]) => ({
    buffer,
    firstUse: writers[0] ?? -1,
    lastUse: Math.max(readers.at(-1) ?? -1, writers.at(-1) ?? -1),
  }))
    .filter(({ buffer }) => !buffer.constant)
    .sort((a, b) => a.firstUse - b.firstUse);

  const offsets = new Map<TensorBuffer, number>();
  let live: Span[] = [];
  let bytes = 0;
  for (const { buffer, firstUse, lastUse } of lifetimes) {
    const donors = overwritableBy(program.steps[firstUse], buffer);
    const donor = live.find((span) => span.lastUse === firstUse && donors.includes(span.buffer));
    live = live.filter((span) => span.lastUse >= firstUse && span !== donor);
    const size = alignedBytes(buffer.size);
    const start = donor?.start ?? bestFit(live, size);
    live.splice(live.findLastIndex((span) => span.end <= start) + 1, 0, {
      buffer,
      start,
      end: start + size,
      lastUse,
    });
    offsets.set(buffer, start);
    bytes = Math.max(bytes, start + size);
  }
  return { offsets, bytes };
}
