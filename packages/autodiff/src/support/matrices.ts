// Operations on the last two axes of a tensor, whose rank need not be known.
import type { TensorHandle } from '@tensorweave/unified-api';
import { conj, run } from './ops.js';

export const times = (a: TensorHandle, b: TensorHandle, adj_x = false, adj_y = false): TensorHandle =>
  run('BatchMatMulV2', [a, b], { adj_x, adj_y });

export const adjoint = (a: TensorHandle): TensorHandle =>
  conj(run('Einsum', [a], { equation: '...ij->...ji' }));

/** The triangle includes the diagonal. */
export const triangle = (a: TensorHandle, lower: boolean): TensorHandle =>
  run('MatrixBandPart', lower ? [a, -1, 0] : [a, 0, -1]);

/** Zeros but for the diagonal of a square matrix. */
export const onlyDiagonal = (a: TensorHandle): TensorHandle => run('MatrixBandPart', [a, 0, 0]);
