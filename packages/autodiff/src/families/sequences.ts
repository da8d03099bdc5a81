// The ops that take a whole sequence at once: the CTC loss, and fused LSTMs.
import { mul } from '@tensorweave/unified-api';
import type { Gradient, GradientTable } from '../gradient.js';
import { run, runAll } from '../support/ops.js';

/** As in TensorFlow, only the cell states and the outputs pass a gradient on, and not the gates. */
const blockLstm =
  (backward: 'BlockLSTMGrad' | 'BlockLSTMGradV2'): Gradient<{ use_peephole: boolean }> =>
  ({ filledDys, inputs, outputs, attrs: { use_peephole } }) => [
    null,
    ...runAll(backward, [...inputs, ...outputs, filledDys[1], filledDys[6]], { use_peephole }),
  ];

export const sequenceGradients: GradientTable = {
  BlockLSTM: blockLstm('BlockLSTMGrad'),
  BlockLSTMV2: blockLstm('BlockLSTMGradV2'),

  CTCLoss: ({ dy, outputs: [, slopes] }) =>
    mul(
      run('ExpandDims', [dy, -1]),
      run('PreventGradient', [slopes], { message: 'CTCLoss has no second derivative' }),
    ),
};
