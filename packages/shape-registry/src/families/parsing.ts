// Ops that parse records. For `tf.train.Example` messages, the outputs are all sparse indices, all sparse values,
// all sparse shapes and all dense values, and then any ragged values and row splits.
import type { OpAttrs } from '@tensorweave/op-defs';
import { type Dim, invalidArgument, type TensorShape } from '@tensorweave/tensor';
import { scalarShapes, unchangedShape, unknownShapes } from '../common.js';
import type { InferredOutput, ShapeFunction, ShapeTable } from '../shape-function.js';
import { concatDims, sumOfDims, withMaxRank, withRank } from '../vocabulary.js';
import { sparseOutputs } from './sparse.js';

type Context = { attrs: { sparse_types: readonly string[]; dense_shapes: readonly TensorShape[] } };

/** The first shape once for each feature, then the second, and so on. */
const eachFor = (features: readonly unknown[], ...shapes: InferredOutput[]): InferredOutput[] =>
  shapes.flatMap((shape) => features.map(() => shape));

function sparseAndDense({ attrs }: Context, batch: readonly Dim[] | null): InferredOutput[] {
  const sparse = sparseOutputs(batch && batch.length + 1, attrs.sparse_types.length);
  return [...sparse, ...attrs.dense_shapes.map((shape) => concatDims(batch, shape.dims))];
}

type SequenceAttrs = Pick<
  OpAttrs['ParseSequenceExampleV2'],
  'context_sparse_types' | 'context_dense_shapes' | 'feature_list_dense_shapes' | 'Nfeature_list_sparse'
> & { context_ragged_value_types?: readonly string[]; feature_list_ragged_value_types?: readonly string[] };

/** The older versions have no ragged features, and the oldest gives no lengths. */
const sequenceExample: ShapeFunction<SequenceAttrs> = (c) => {
  const { attrs } = c;
  const batch = withMaxRank(c.input(0), 1, 'serialized');
  const splits = [sumOfDims([batch?.[0] ?? null, 1])];
  const [sparse_types, lists] = [attrs.context_sparse_types, attrs.feature_list_dense_shapes];
  return [
    ...sparseAndDense({ attrs: { sparse_types, dense_shapes: attrs.context_dense_shapes } }, batch),
    ...eachFor(attrs.context_ragged_value_types ?? [], [null], splits),
    ...sparseOutputs(batch && batch.length + 2, attrs.Nfeature_list_sparse),
    ...lists.map((shape) => concatDims(batch, [null], shape.dims)),
    ...eachFor(lists, batch),
    ...eachFor(attrs.feature_list_ragged_value_types ?? [], [null], splits, [null]),
  ].slice(0, c.outputCount);
};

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
    return [...sparseAndDense(c, batch), ...eachFor(c.attrs.ragged_value_types, [null], splits)];
  },

  ParseSingleSequenceExample: sequenceExample,
  ParseSequenceExample: sequenceExample,
  ParseSequenceExampleV2: sequenceExample,

  DecodeCSV: (c) =>
    c.inputs.slice(1).map((fallback) => {
      if ((fallback.size ?? 0) > 1)
        throw invalidArgument(`a default must be one value or none, got shape ${fallback}`);
      return c.input(0);
    }),

  DecodeProtoV2: (c) =>
    [c.attrs.field_names.length, ...c.attrs.output_types.map(() => null)].map((count) =>
      concatDims(c.input(0).dims, [count]),
    ),
  DecodeJSONExample: unchangedShape,
  DecodeCompressed: unchangedShape,
  DeserializeSparse: () => sparseOutputs(null),
  DeserializeManySparse: () => sparseOutputs(null),
  ParseTensor: unknownShapes,
  SerializeTensor: scalarShapes,
};
