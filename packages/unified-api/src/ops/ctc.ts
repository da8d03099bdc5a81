// Connectionist temporal classification. Logits are `[batch, time, classes]`, and the last class is the blank.
// Labelings are the rows of an integer matrix, padded with -1.
import type { Tensor } from '@tensorweave/tensor';
import { convertToTensor, executeOp, op } from '../execute.js';
import type { TensorLike } from '../values.js';
import { cast } from './elementwise-cast.js';

const timeMajor = (logits: TensorLike): Tensor => op('Transpose', [logits, [1, 0, 2]]);

const padded = (indices: Tensor, values: Tensor, shape: Tensor): Tensor =>
  cast(op('SparseToDense', [indices, shape, values, -1]), 'int32');

/** For each sequence, the negative log likelihood of its labels given its first `lengths` steps. */
export function ctcLoss(labels: TensorLike, logits: TensorLike, lengths: TensorLike): Tensor {
  const rows = convertToTensor(labels, 'int32');
  const indices = op('Where', [op('NotEqual', [rows, -1])]);
  return executeOp('CTCLoss', [timeMajor(logits), indices, op('GatherNd', [rows, indices]), lengths])[0];
}

/** The labeling that the best class of each step spells. */
export function ctcGreedyDecode(logits: TensorLike, lengths: TensorLike): Tensor {
  const [indices, values, shape] = executeOp('CTCGreedyDecoder', [timeMajor(logits), lengths], {
    merge_repeated: true,
  });
  return padded(indices, values, shape);
}

/** The likeliest labeling that a beam search finds for each sequence, and its log probability. */
export function ctcBeamSearchDecode(
  logits: TensorLike,
  lengths: TensorLike,
  beamWidth = 100,
): [labels: Tensor, logProbabilities: Tensor] {
  const attrs = { beam_width: beamWidth, top_paths: 1, merge_repeated: false };
  const [indices, values, shape, scores] = executeOp(
    'CTCBeamSearchDecoder',
    [timeMajor(logits), lengths],
    attrs,
  );
  return [padded(indices, values, shape), op('Reshape', [scores, [-1]])];
}
