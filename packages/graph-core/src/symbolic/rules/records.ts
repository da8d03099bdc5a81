// Strings, parsed records, and sparse and ragged tensors. The data decides most of their sizes, but not the batch's.
import type { TensorShape } from '@tensorweave/tensor';
import { add } from '../expression.js';
import { type Facts, toDim } from '../facts.js';
import { broadcastDims, each, need, type Rule, type RuleTable } from '../rule.js';

/** The outputs of a parser of examples, of which the dense ones have the batch's dims. */
const parsed: Rule = (c) => {
  const sparse = 3 * (c.attrs.sparse_types as readonly string[]).length;
  const dense = (c.attrs.dense_shapes as readonly TensorShape[]).map(({ dims }) => [
    ...c.dims(0),
    ...need(dims),
  ]);
  return [...new Array<undefined>(sparse).fill(undefined), ...dense];
};

/** The indices, values and dense shape of the pieces of a vector of strings. */
const split: Rule = (c) => {
  const count = toDim(null);
  const shape: Facts = { dims: [toDim(2)], items: [c.dims(0)[0], toDim(null)] };
  return [[count, 2], [count], shape];
};

export const recordRules = (): RuleTable => ({
  StringJoin: (c) => [need(c.allDims().find(({ length }) => length > 0))],
  Substr: (c) => [broadcastDims(c.dims(0), c.dims(1))],
  ...each<Rule>('DecodeRaw DecodePaddedRaw', (c) => [[...c.dims(0), null]]),
  DecodeCSV: (c) => c.op.tensors.map(() => c.dims(0)),
  ...each('ParseExample ParseExampleV2', parsed),
  ...each('StringSplit StringSplitV2', split),
  StringNGrams: (c) => [undefined, c.dims(1)],

  ...each<Rule>('SparseDenseCwiseAdd SparseDenseCwiseDiv SparseDenseCwiseMul SparseSoftmax', (c) => [
    c.dims(1),
  ]),
  SparseReorder: (c) => [c.dims(0), c.dims(1)],
  SparseReshape: (c) => [[c.dims(0)[0], c.dims(2)[0]], c.dims(2)],
  SparseTensorDenseAdd: (c) => [c.dims(3)],
  SparseTensorDenseMatMul: (c) => [
    [c.items(2)[Number(c.attrs.adjoint_a)], c.dims(3)[Number(!c.attrs.adjoint_b)]],
  ],
  SparseFillEmptyRows(c) {
    const count = toDim(null);
    return [[count, c.dims(0)[1]], [count], [c.item(2)], c.dims(1)];
  },
  RaggedRange: (c) => [[add(broadcastDims([toDim(1)], ...c.allDims())[0], 1)]],
});
