// The dims that result from reshaping, joining, cutting, padding and permuting.
import { type Dim, formatDims, invalidArgument } from '@tensorweave/tensor';
import { mergeDims, normalizeAxis } from './axes.js';

/** `dims` with a new axis of `size`, at a position that may count from the end of the result. */
export function insertedDims<D extends Dim>(dims: readonly D[], axis: number, size: D): D[] {
  const at = normalizeAxis(axis, dims.length + 1);
  return [...dims.slice(0, at), size, ...dims.slice(at)];
}

/** `dims` with another size along an axis in `[0, rank)`. */
export function replacedDims<D extends Dim>(dims: readonly D[], axis: number, size: D): D[] {
  const result = dims.slice();
  result[axis] = size;
  return result;
}

/** `dims` less `axes`, which must be of size 1; with no axes, less all that are known to be. */
export function squeezedDims<D extends Dim>(dims: readonly D[], axes: readonly number[]): D[] {
  if (axes.length === 0) return dims.filter((dim) => dim !== 1);
  const squeezed = axes.map((axis) => normalizeAxis(axis, dims.length));
  for (const axis of squeezed) {
    if ((dims[axis] ?? 1) !== 1)
      throw invalidArgument(
        `only an axis of size 1 can be squeezed, got axis ${axis} of ${formatDims(dims)}`,
      );
  }
  return dims.filter((_, axis) => !squeezed.includes(axis));
}

/** Joins along an axis in `[0, rank)`. The parts must agree along every other. */
export function concatenatedDims<D extends Dim>(parts: readonly (readonly D[])[], axis: number): D[] {
  const dims: Dim[] = replacedDims<Dim>(parts[0], axis, 0);
  for (const part of parts) {
    if (part.length !== dims.length)
      throw invalidArgument(`ranks must match, got ${formatDims(parts[0])} and ${formatDims(part)}`);
    for (let i = 0; i < dims.length; i++) {
      const [known, next] = [dims[i], part[i]];
      if (i === axis) dims[i] = known === null || next === null ? null : known + next;
      else if (known !== next) dims[i] = mergeDims(known, next, `the sizes of axis ${i}`);
    }
  }
  return dims as D[];
}

/** The block of `size` that starts at `begin`. A size of -1 reaches to the end of its axis. */
export function slicedDims<D extends Dim>(dims: readonly D[], begin: readonly D[], size: readonly D[]): D[] {
  if (begin.length !== dims.length || size.length !== dims.length) {
    throw invalidArgument(
      `begin and size must have ${dims.length} items each, got ${begin.length} and ${size.length}`,
    );
  }
  return dims.map((dim, axis) => {
    const [start, count]: Dim[] = [begin[axis], size[axis]];
    if (
      (start ?? 0) < 0 ||
      (count ?? 0) < -1 ||
      (dim !== null && (start ?? 0) + Math.max(count ?? 0, 0) > dim)
    ) {
      throw invalidArgument(
        `a slice of size ${formatDims(size)} at ${formatDims(begin)} does not fit in ${formatDims(dims)}`,
      );
    }
    return (count !== -1 ? count : dim === null || start === null ? null : dim - start) as D;
  });
}

/** The sizes of the `count` parts of an axis of size `dim`. One may be given as -1, and takes what is left. */
export function splitSizes<D extends Dim>(dim: D, sizes: readonly D[], count: number): D[] {
  if (sizes.length !== count) throw invalidArgument(`expected ${count} sizes, got ${formatDims(sizes)}`);
  const open = sizes.indexOf(-1 as D);
  if (sizes.some((size, i) => (size ?? 0) < 0 && i !== open))
    throw invalidArgument(`only one size may be negative, and only -1, got ${formatDims(sizes)}`);
  const taken = sizes.reduce((sum, size) => sum + Math.max(size ?? 0, 0), 0);
  const rest = dim === null || sizes.includes(null as D) ? null : dim - taken;
  if (rest !== null && (open < 0 ? rest !== 0 : rest < 0))
    throw invalidArgument(`the sizes must add up to ${dim}, got ${formatDims(sizes)}`);
  return sizes.map((size, i) => (i === open ? (rest as D) : size));
}

/** Adds, or with a `sign` of -1 takes away, the amounts before and after each axis in turn. */
export function paddedDims<D extends Dim>(
  dims: readonly D[],
  paddings: readonly number[],
  sign: 1 | -1 = 1,
): D[] {
  if (paddings.some((amount) => amount < 0))
    throw invalidArgument(`paddings must not be negative, got ${formatDims(paddings)}`);
  return dims.map((dim, axis) => {
    if (dim === null) return dim;
    const size = dim + sign * (paddings[2 * axis] + paddings[2 * axis + 1]);
    if (size >= 0) return size as D;
    throw invalidArgument(`cannot take ${formatDims(paddings)} off the ends of ${formatDims(dims)}`);
  });
}

/** Axes in `[0, rank)`, from ones that may count from the end. None may be named twice. */
export function distinctAxes(axes: readonly number[], rank: number, name = 'axis'): number[] {
  const normalized = axes.map((axis) => normalizeAxis(axis, rank, name));
  if (normalized.some((axis, i) => normalized.indexOf(axis) !== i))
    throw invalidArgument(`no ${name} may be named twice, got ${formatDims(axes)}`);
  return normalized;
}

/** Checks that a tensor of `dims` can be stretched to `target`, and gives what is then known of the target. */
export function stretchedDims<D extends Dim>(dims: readonly D[], target: readonly D[]): D[] {
  const extra = target.length - dims.length;
  const fits = (dim: Dim, axis: number): boolean =>
    dim === null || dim === 1 || dim === (target[extra + axis] ?? dim);
  if (extra < 0 || !dims.every(fits))
    throw invalidArgument(`shape ${formatDims(dims)} cannot be broadcast to ${formatDims(target)}`);
  return target.map(
    (dim, axis) => dim ?? (axis < extra || dims[axis - extra] === 1 ? dim : dims[axis - extra]),
  );
}
