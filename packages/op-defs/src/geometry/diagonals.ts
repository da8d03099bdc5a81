// Bands of diagonals. Diagonal 0 is the main one, and those above it are positive. A packed band has a row per
// diagonal, the uppermost first, and no axis for them if there is only one.
import { type Dim, formatDims, invalidArgument } from '@tensorweave/tensor';
import { mergeDims } from './axes.js';

export interface Band {
  readonly lower: number;
  readonly upper: number;
}

export const MAIN_DIAGONAL: Band = { lower: 0, upper: 0 };

/** From an op's input `k`: one diagonal, or the lowest and the highest. */
export function bandOf(k: readonly number[]): Band {
  const [lower, upper = lower] = k;
  if (k.length === 0 || k.length > 2 || lower > upper)
    throw invalidArgument(`k must be a diagonal, or the lowest and then the highest, got ${formatDims(k)}`);
  return { lower, upper };
}

/** The dims of the band of some matrices, packed. */
export function packedBandDims<D extends Dim>(matrices: readonly D[], { lower, upper }: Band): D[] {
  const [rows, columns] = matrices.slice(-2);
  for (const k of [lower, upper]) {
    if (k !== 0 && ((rows !== null && k <= -rows) || (columns !== null && k >= columns)))
      throw invalidArgument(`matrices of shape ${formatDims(matrices)} have no diagonal ${k}`);
  }
  const length =
    rows === null || columns === null
      ? null
      : Math.min(rows + Math.min(upper, 0), columns - Math.max(lower, 0));
  return [...matrices.slice(0, -2), ...(lower < upper ? [upper - lower + 1] : []), length] as D[];
}

/** The dims of the matrices that hold a packed band. -1 for `rows` or `columns` asks for the least; for both, a square. */
export function bandMatrixDims<D extends Dim>(
  packed: readonly D[],
  band: Band,
  rows: number,
  columns: number,
): D[] {
  const count = band.upper - band.lower + 1;
  const bandRank = count > 1 ? 2 : 1;
  if (packed.length < bandRank)
    throw invalidArgument(
      `the diagonals must have rank ${bandRank} or more, got shape ${formatDims(packed)}`,
    );
  if (count > 1)
    mergeDims<Dim>(packed[packed.length - 2], count, 'the counts of diagonals given and named by k');
  const batch = packed.slice(0, -bandRank);
  const length = packed[packed.length - 1];
  if (length === null) return [...batch, ...[rows, columns].map((size) => (size < 0 ? null : size))] as D[];

  const [minRows, minColumns] = [length - Math.min(band.upper, 0), length + Math.max(band.lower, 0)];
  const side = Math.max(minRows, minColumns);
  const isSquare = rows === -1 && columns === -1;
  const [height, width] = isSquare
    ? [side, side]
    : [rows === -1 ? minRows : rows, columns === -1 ? minColumns : columns];
  if (height < minRows || width < minColumns || (height > minRows && width > minColumns)) {
    throw invalidArgument(
      `the diagonals fill ${minRows} rows and ${minColumns} columns, and only one of the two may grow, got ${height} and ${width}`,
    );
  }
  return [...batch, height, width] as D[];
}

/** The dims of the diagonal of a tensor whose dims are those twice over. */
export function diagPartDims<D extends Dim>(dims: readonly D[]): D[] {
  const rank = dims.length / 2;
  if (rank === 0 || !Number.isInteger(rank))
    throw invalidArgument(`the input must have an even rank of 2 or more, got shape ${formatDims(dims)}`);
  return dims.slice(rank).map((dim, axis) => mergeDims(dims[axis], dim, 'the two halves of the shape'));
}
