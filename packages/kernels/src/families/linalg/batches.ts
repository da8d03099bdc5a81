// Takes a tensor apart into the matrices of its last two axes, and puts results together.
import { mergeDims } from '@tensorweave/op-defs';
import { sizeOf, type Tensor } from '@tensorweave/tensor';
import { Matrix } from '../../algorithms/factorize.js';
import { arithmeticOf, type Workspace } from '../../support/arithmetic.js';
import { requireMinRank } from '../../support/operands.js';

export function squareMatrices(x: Tensor): { batch: number[]; side: number } {
  const [rows, columns] = requireMinRank(x, 2).slice(-2);
  return { batch: x.dims.slice(0, -2), side: mergeDims(rows, columns, 'the rows and columns of a matrix') };
}

/** Gives a copy of any one of the matrices of `x`. */
export function matrixReader(x: Tensor): (index: number) => Matrix {
  const [rows, columns] = x.dims.slice(-2);
  const values = arithmeticOf(x.dtype).read(x);
  return (index) => {
    const matrix = new Matrix(x.dtype, rows, columns);
    for (let i = 0; i < rows * columns; i++) matrix.values[i] = values[index * rows * columns + i];
    return matrix;
  };
}

/** A tensor for each of `parts`, the dims of what `compute` makes of a copy of one matrix. Surplus elements are dropped. */
export function decomposeEach(
  x: Tensor,
  parts: readonly (readonly number[])[],
  compute: (matrix: Matrix, index: number) => readonly Workspace[],
): Tensor[] {
  const { filled, toTensor, zero } = arithmeticOf(x.dtype);
  const [batch, sizes, matrixAt] = [x.dims.slice(0, -2), parts.map(sizeOf), matrixReader(x)];
  const results = sizes.map((size) => filled(sizeOf(batch) * size, zero));
  const count = sizes.some(Boolean) ? sizeOf(batch) : 0;
  for (let index = 0; index < count; index++) {
    for (const [part, values] of compute(matrixAt(index), index).entries())
      for (let i = 0; i < sizes[part]; i++) results[part][index * sizes[part] + i] = values[i];
  }
  return parts.map((dims, part) => toTensor([...batch, ...dims], results[part]));
}

/** A tensor like `x`, with what `compute` makes of a copy of each matrix. */
export function mapMatrices(x: Tensor, compute: (matrix: Matrix, index: number) => Matrix): Tensor {
  return decomposeEach(x, [x.dims.slice(-2)], (matrix, index) => [compute(matrix, index).values])[0];
}
