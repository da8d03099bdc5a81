// Memory planning: places each buffer that is not a constant in one arena. Those never live together share space.
import { findUses, type LoweredRegion, type PackedStep } from '../ir/step.js';
import { type ConstantBuffer, ELEMENT_BYTES, isWhole, type TensorBuffer, type View } from '../ir/view.js';
import type { Target } from '../target.js';

export interface Placement {
  /** The buffers that are not in the arena. A back end fills them once. */
  readonly constants: readonly ConstantBuffer[];
  /** In bytes. An input that nothing reads has no place. */
  readonly offsets: ReadonlyMap<TensorBuffer, number>;
  /** The size of the arena. */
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
function overwritableBy(step: PackedStep | undefined, result: TensorBuffer): TensorBuffer[] {
  if (step?.kind !== 'loop' || step.sweep !== undefined) return [];
  const isInStep = (view: View): boolean => isWhole(view) && !view.gathered;
  if (!step.stores.every(({ view }) => view.buffer !== result || isInStep(view))) return [];
  return step.loads
    .map(({ buffer }) => buffer)
    .filter((buffer) => step.loads.every((view) => view.buffer !== buffer || isInStep(view)));
}

const isConstant = (buffer: TensorBuffer): buffer is ConstantBuffer => buffer.constant !== undefined;

export function placeBuffers(lowered: LoweredRegion<PackedStep>, { alignment }: Target): Placement {
  const uses = findUses(lowered);
  const lifetimes = Array.from(uses, ([buffer, { writers, readers }]) => ({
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
    const donors = overwritableBy(lowered.steps[firstUse], buffer);
    const donor = live.find((span) => span.lastUse === firstUse && donors.includes(span.buffer));
    live = live.filter((span) => span.lastUse >= firstUse && span !== donor);
    const size = Math.ceil((buffer.size * ELEMENT_BYTES) / alignment) * alignment;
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
  return { constants: [...uses.keys()].filter(isConstant), offsets, bytes };
}
