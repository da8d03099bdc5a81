// Recurrent layers that are one op.
import type { Dim } from '@tensorweave/tensor';
import type { InferenceContext } from '../context.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { divideDim, productOfDims, withRank } from '../vocabulary.js';

const blockLstm: ShapeFunction<unknown> = (c) => {
  const [steps, batch] = withRank(c.input(1), 3, 'x');
  return new Array(7).fill([steps, batch, divideDim(withRank(c.input(8), 1, 'b')[0], 4, 'the length of b')]);
};

const blockLstmGradient: ShapeFunction<unknown> = (c) =>
  [3, 2, 2, 2, 1, 1, 1, 1].map((rank, i) => withRank(c.input(i + 1), rank));

/** The batch and the size of one step of a cell, whose first inputs are its input and its state. */
const cellDims = (c: InferenceContext<unknown>, gates = 1): Dim[] => [
  withRank(c.input(0), 2, 'x')[0],
  productOfDims([withRank(c.input(1), 2, 'the state')[1], gates]),
];

const cell: ShapeFunction<unknown> = (c) => new Array(c.outputCount).fill(cellDims(c));

/** A GRU has no cell state, and the last outputs are opaque. */
const cudnn: ShapeFunction<{ rnn_mode: string; direction: string }> = (c) => {
  const { rnn_mode, direction } = c.attrs;
  const width = productOfDims([c.input(1).dim(2), direction === 'bidirectional' ? 2 : 1]);
  const state = rnn_mode !== 'lstm' ? [] : c.input(c.op.endsWith('3') ? 2 : 1);
  return [withRank(c.input(0), 3).with(2, width), c.input(1), state, null, null].slice(0, c.outputCount);
};

const cudnnGradient: ShapeFunction<unknown> = (c) => c.inputs.slice(0, 4);

export const recurrentShapes: ShapeTable = {
  BlockLSTM: blockLstm,
  BlockLSTMV2: blockLstm,
  BlockLSTMGrad: blockLstmGradient,
  BlockLSTMGradV2: blockLstmGradient,
  LSTMBlockCell: cell,
  GRUBlockCell: cell,
  LSTMBlockCellGrad: (c) => [cellDims(c), cellDims(c, 4), ...new Array(3).fill(cellDims(c).slice(1))],
  GRUBlockCellGrad: (c) => [withRank(c.input(0), 2), cellDims(c), cellDims(c), cellDims(c, 2)],
  CudnnRNN: cudnn,
  CudnnRNNV2: cudnn,
  CudnnRNNV3: cudnn,
  CudnnRNNBackprop: cudnnGradient,
  CudnnRNNBackpropV2: cudnnGradient,
  CudnnRNNBackpropV3: cudnnGradient,
};
