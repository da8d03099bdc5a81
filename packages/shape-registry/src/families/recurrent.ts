// Recurrent layers that are one op.
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { divideDim, withRank } from '../vocabulary.js';

const blockLstm: ShapeFunction<unknown> = (c) => {
  const [steps, batch] = withRank(c.input(1), 3, 'x');
  return new Array(7).fill([steps, batch, divideDim(withRank(c.input(8), 1, 'b')[0], 4, 'the length of b')]);
};

const blockLstmGradient: ShapeFunction<unknown> = (c) =>
  [3, 2, 2, 2, 1, 1, 1, 1].map((rank, i) => withRank(c.input(i + 1), rank));

export const recurrentShapes: ShapeTable = {
  BlockLSTM: blockLstm,
  BlockLSTMV2: blockLstm,
  BlockLSTMGrad: blockLstmGradient,
  BlockLSTMGradV2: blockLstmGradient,
};
