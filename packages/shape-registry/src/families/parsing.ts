// Ops that parse `tf.train.Example` messages. Their outputs are all sparse indices, all sparse values, all
// sparse shapes and all dense values, and then any ragged values and row splits.
import type { Dim, TensorShape } from '@tensorweave/tensor';
import type { InferenceContext } from '../context.js';
import type { InferredOutput, ShapeTable } from '../shape-function.js';
import { concatDims, sumOfDims, withMaxRank, withRank } from '../vocabulary.js';

type Context = InferenceContext<{ sparse_types: readonly string[]; dense_shapes: readonly TensorShape[] }>;

function sparseAndDense({ attrs }: Context, batch: readonly Dim[] | null): InferredOutput[] {
  const rank = batch && batch.length + 1;
  const sparse = [[null, rank], [null], [rank]].flatMap((dims) => attrs.sparse_types.map(() => dims));
  return [...sparse, ...attrs.dense_shapes.map((shape) => concatDims(batch, shape.dims))];
}

export const parsingShapes: ShapeTable = {
  ParseSingleExample: (c) => sparseAndDense(c, withRank(c.input(0), 0, 'serialized')),

  ParseExample(c) {
    withRank(c.input(1), 1, 'names');
    return sparseAndDense(c, withRank(c.input(0), 1, 'serialized'));
  },

  ParseExampleV2(c) {
    const batch = withMaxRank(c.input(0), 1, 'serialized');
    withMaxRank(c.input(1), 1, 'names');
    const splits = [sumOfDims([batch?.[0] ?? null, 1])];
    const ragged = [[null], splits].flatMap((dims) => c.attrs.ragged_value_types.map(() => dims));
    return [...sparseAndDense(c, batch), ...ragged];
  },
};
