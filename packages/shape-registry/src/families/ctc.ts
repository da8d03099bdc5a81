// Connectionist temporal classification, over logits of `[time, batch, classes]`, and the distance between labelings.
import { mergeDims } from '@tensorweave/op-defs';
import type { Dim } from '@tensorweave/tensor';
import type { InferenceContext } from '../context.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { withMinRank, withRank } from '../vocabulary.js';
import { sparseOutputs, sparseSizes } from './sparse.js';

/** The last input has the length of each sequence. */
const batchSize = (c: InferenceContext<unknown>): Dim =>
  mergeDims(withRank(c.input(0), 3)[1], withRank(c.input(-1), 1, 'sequence_length')[0], 'batch sizes');

const loss: ShapeFunction<unknown> = (c) => [[batchSize(c)], c.input(0).merge([null, batchSize(c), null])];

const decoded = (c: InferenceContext<unknown>, paths: number) => [
  ...sparseOutputs(2, paths),
  [batchSize(c), paths],
];

export const ctcShapes: ShapeTable = {
  CTCLoss: loss,
  CTCLossV2: loss,
  CTCGreedyDecoder: (c) => decoded(c, 1),
  CTCBeamSearchDecoder: (c) => decoded(c, c.attrs.top_paths),

  EditDistance(c) {
    for (const i of [0, 3]) {
      sparseSizes(c.input(i), c.input(i + 1), c.input(i + 2));
      withMinRank(c.inputAsShape(i + 2), 2);
    }
    const [a, b] = [c.ints(2), c.ints(5)];
    return [a && b ? a.slice(0, -1).map((dim, axis) => Math.max(dim, b[axis] ?? 0)) : null];
  },
};
