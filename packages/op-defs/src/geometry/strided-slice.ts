// Resolves StridedSlice's begin, end, strides and five masks into one range per input axis.
import { type Dim, invalidArgument } from '@tensorweave/tensor';

/** Bit `i` of a mask is about item `i` of begin, end and strides. */
export interface SliceMasks {
  readonly begin_mask: number;
  readonly end_mask: number;
  readonly ellipsis_mask: number;
  readonly new_axis_mask: number;
  readonly shrink_axis_mask: number;
}

/** The indices `start + i * step`, for `i` below `count`. */
export interface SliceRange<D extends Dim = number> {
  readonly start: D;
  readonly step: D;
  readonly count: D;
}

export interface StridedSlice<D extends Dim = number> {
  /** One per axis of the input. */
  readonly ranges: readonly SliceRange<D>[];
  /** The dims of the result: the counts, with new axes added and shrunk ones left out. */
  readonly dims: D[];
}

/** An item of `begin`, `end` or `strides` may be null where a shape function does not know it. */
export function resolveStridedSlice<D extends Dim>(
  input: readonly D[],
  begin: readonly D[],
  end: readonly D[],
  strides: readonly D[],
  masks: SliceMasks,
): StridedSlice<D> {
  if (begin.length !== strides.length || end.length !== strides.length || strides.length >= 32) {
    throw invalidArgument(
      `begin, end and strides must have one length, below 32, got ${begin.length}, ${end.length} and ${strides.length}`,
    );
  }
  if (masks.ellipsis_mask & (masks.ellipsis_mask - 1))
    throw invalidArgument('a slice may have only one ellipsis');
  const has = (mask: number, item: number): boolean => ((mask >> item) & 1) === 1;
  const indexed = strides.filter((_, item) => !has(masks.ellipsis_mask | masks.new_axis_mask, item)).length;
  if (indexed > input.length)
    throw invalidArgument(`cannot slice ${indexed} axes of an input of rank ${input.length}`);

  const ranges: SliceRange<Dim>[] = [];
  const dims: Dim[] = [];
  const keepWhole = (count: number): void => {
    for (const size of input.slice(ranges.length, ranges.length + count)) {
      ranges.push({ start: 0, step: 1, count: size });
      dims.push(size);
    }
  };
  for (const [item, step] of strides.entries()) {
    const size = input[ranges.length];
    if (has(masks.ellipsis_mask, item)) {
      keepWhole(input.length - indexed);
    } else if (has(masks.new_axis_mask, item)) {
      dims.push(1);
    } else if (step === 0) {
      throw invalidArgument(`strides[${item}] must not be 0`);
    } else if (has(masks.shrink_axis_mask, item)) {
      if (step !== null && step < 0)
        throw invalidArgument(`a single index needs a positive stride, got ${step}`);
      ranges.push({ start: singleIndex(begin[item], size, ranges.length), step: 1, count: 1 });
    } else {
      const range = clampedRange(
        size,
        has(masks.begin_mask, item) ? undefined : begin[item],
        has(masks.end_mask, item) ? undefined : end[item],
        step,
      );
      ranges.push(range);
      dims.push(range.count);
    }
  }
  keepWhole(input.length - ranges.length);
  return { ranges: ranges as SliceRange<D>[], dims: dims as D[] };
}

function singleIndex(index: Dim, size: Dim, axis: number): Dim {
  if (index === null || size === null) return null;
  if (index < -size || index >= size)
    throw invalidArgument(`index ${index} is out of bounds for axis ${axis}, of size ${size}`);
  return index < 0 ? index + size : index;
}

/** Python's `[from:to:step]` over `size` items, where an undefined bound is one that was left out. */
function clampedRange(size: Dim, from: Dim | undefined, to: Dim | undefined, step: Dim): SliceRange<Dim> {
  if (size === null || from === null || to === null || step === null)
    return { start: null, step, count: size === 0 ? 0 : null };
  const [low, high] = step > 0 ? [0, size] : [-1, size - 1];
  const clamp = (index: number): number => Math.min(Math.max(index < 0 ? index + size : index, low), high);
  const start = from === undefined ? (step > 0 ? low : high) : clamp(from);
  const stop = to === undefined ? (step > 0 ? high : low) : clamp(to);
  return { start, step, count: Math.max(0, Math.ceil((stop - start) / step)) };
}
