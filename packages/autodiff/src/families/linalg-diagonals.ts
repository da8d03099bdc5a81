// Diagonals and bands.

import type { OpName } from '@tensorweave/op-defs';
import type { TensorHandle } from '@tensorweave/unified-api';
import type { Gradient, GradientTable } from '../gradient.js';
import { run, scalarLike } from '../support/ops.js';
import { zerosLike } from '../support/shapes.js';

/**
 * The gradients of one version of the ops that make, read and set diagonals, under their names. From the second
 * version on, input `k` says which diagonals. As in TensorFlow, a padding value gets no gradient.
 */
function diagonalTrio(make: OpName, read: OpName, set: OpName): GradientTable {
  const readBack = (dy: TensorHandle, k: TensorHandle | undefined): TensorHandle[] =>
    k ? [dy, k, scalarLike(0, dy)] : [dy];
  const table: Record<string, Gradient> = {
    [make]: ({ dy, inputs, attrs }) => run(read, readBack(dy, inputs.at(1)), attrs),
    [read]: ({ dy, inputs, attrs }) => run(set, [zerosLike(inputs[0]), dy, ...inputs.slice(1, 2)], attrs),
    [set]: ({ dy, inputs, attrs }) => [
      () => run(set, [dy, zerosLike(inputs[1]), ...inputs.slice(2)], attrs),
      () => run(read, readBack(dy, inputs.at(2)), attrs),
    ],
  };
  return table;
}

export const linalgDiagonalGradients: GradientTable = {
  Diag: ({ dy }) => run('DiagPart', [dy]),
  DiagPart: ({ dy }) => run('Diag', [dy]),
  MatrixBandPart: ({ dy, inputs: [, below, above] }) => run('MatrixBandPart', [dy, below, above]),

  ...diagonalTrio('MatrixDiag', 'MatrixDiagPart', 'MatrixSetDiag'),
  ...diagonalTrio('MatrixDiagV2', 'MatrixDiagPartV2', 'MatrixSetDiagV2'),
  ...diagonalTrio('MatrixDiagV3', 'MatrixDiagPartV3', 'MatrixSetDiagV3'),
};
