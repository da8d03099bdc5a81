// Moves elements between matrices and their diagonals, for any dtype.
import {
  type Band,
  bandMatrixDims,
  bandOf,
  diagPartDims,
  MAIN_DIAGONAL,
  packedBandDims,
} from '@tensorweave/op-defs';
import { invalidArgument, sizeOf, type Tensor } from '@tensorweave/tensor';
import type { Kernel, KernelTable } from '../../kernel.js';
import { copyElements, copyOf, copyStrided, filled, readStrided } from '../../support/move.js';
import { intsOf, requireDims, requireMinRank, requireRank, scalarOf } from '../../support/operands.js';
import { reshaped, zeros } from '../../support/results.js';

/** `align` says on which side of its row a short superdiagonal is packed, and then a short subdiagonal. */
interface AlignAttrs {
  readonly T: string;
  readonly align?: string;
}

/** Copies a band from its packed form into the matrices, or the other way. The target is still being built. */
function copyBand(
  matrices: Tensor,
  packed: Tensor,
  band: Band,
  into: 'matrices' | 'packed',
  align = 'LEFT_LEFT',
): void {
  if (matrices.size === 0 || packed.size === 0) return;
  const [rows, columns] = matrices.dims.slice(-2);
  const rowLength = packed.dims[packed.rank - 1];
  const count = matrices.size / (rows * columns);
  const [isUpperLeft, isLowerLeft] = align.split('_').map((side) => side === 'LEFT');
  for (let k = band.lower; k <= band.upper; k++) {
    const length = Math.min(rows + Math.min(k, 0), columns - Math.max(k, 0));
    if (length <= 0) continue;
    const isLeft = (k >= 0 && isUpperLeft) || (k <= 0 && isLowerLeft);
    const diagonal = {
      tensor: matrices,
      offset: k < 0 ? -k * columns : k,
      strides: [rows * columns, columns + 1],
    };
    const row = {
      tensor: packed,
      offset: (band.upper - k) * rowLength + (isLeft ? 0 : rowLength - length),
      strides: [packed.size / count, 1],
    };
    if (into === 'matrices') copyStrided([count, length], row, diagonal);
    else copyStrided([count, length], diagonal, row);
  }
}

function bandIn(k: Tensor | undefined): Band {
  if (k && k.rank > 1) throw invalidArgument(`k must be a scalar or a vector, got shape ${k.shape}`);
  return k ? bandOf(intsOf(k)) : MAIN_DIAGONAL;
}

function padded(x: Tensor, dims: readonly number[], padding: Tensor | undefined): Tensor {
  if (!padding) return zeros(x.dtype, dims);
  requireRank(padding, 0, 'padding_value');
  return filled(padding, dims);
}

// The first version of each op lacks all inputs from `k` on.

const matrixDiag: Kernel<AlignAttrs> = ([packed, k, rows, columns, padding], { align }) => {
  const band = bandIn(k);
  const [height, width] = k ? [scalarOf(rows, 'num_rows'), scalarOf(columns, 'num_cols')] : [-1, -1];
  const matrices = padded(packed, bandMatrixDims(packed.dims, band, height, width), padding);
  copyBand(matrices, packed, band, 'matrices', align);
  return matrices;
};

const matrixDiagPart: Kernel<AlignAttrs> = ([matrices, k, padding], { align }) => {
  const band = bandIn(k);
  const packed = padded(matrices, packedBandDims(requireMinRank(matrices, 2), band), padding);
  copyBand(matrices, packed, band, 'packed', align);
  return packed;
};

const matrixSetDiag: Kernel<AlignAttrs> = ([input, packed, k], { align }) => {
  const band = bandIn(k);
  requireDims(packed, packedBandDims(requireMinRank(input, 2), band), 'the diagonals');
  const matrices = copyOf(input);
  copyBand(matrices, packed, band, 'matrices', align);
  return matrices;
};

/** How many diagonals MatrixBandPart keeps on one side. A negative count keeps all. */
function keptDiagonals(count: Tensor, limit: number, what: string): number {
  const kept = scalarOf(count, what);
  if (kept > limit) throw invalidArgument(`${what} must be at most ${limit}, got ${kept}`);
  return kept < 0 ? limit : kept;
}

export const linalgDiagonalKernels: KernelTable = {
  MatrixDiag: matrixDiag,
  MatrixDiagV2: matrixDiag,
  MatrixDiagV3: matrixDiag,
  MatrixDiagPart: matrixDiagPart,
  MatrixDiagPartV2: matrixDiagPart,
  MatrixDiagPartV3: matrixDiagPart,
  MatrixSetDiag: matrixSetDiag,
  MatrixSetDiagV2: matrixSetDiag,
  MatrixSetDiagV3: matrixSetDiag,

  Diag([x]) {
    const dims = requireMinRank(x, 1);
    const matrix = zeros(x.dtype, [x.size, x.size]);
    copyBand(matrix, reshaped(x, [x.size]), MAIN_DIAGONAL, 'matrices');
    return reshaped(matrix, [...dims, ...dims]);
  },

  DiagPart([x]) {
    const dims = diagPartDims(x.dims);
    return reshaped(readStrided(x, [sizeOf(dims)], [sizeOf(dims) + 1]), dims);
  },

  MatrixBandPart([x, numLower, numUpper]) {
    const [rows, columns] = requireMinRank(x, 2).slice(-2);
    const below = keptDiagonals(numLower, rows, 'num_lower');
    const above = keptDiagonals(numUpper, columns, 'num_upper');
    const result = zeros(x.dtype, x.dims);
    for (let at = 0, row = 0; at < x.size; at += columns, row = (row + 1) % rows) {
      const [start, end] = [Math.max(0, row - below), Math.min(columns, row + above + 1)];
      if (start < end) copyElements(x, at + start, result, at + start, end - start);
    }
    return result;
  },
};
