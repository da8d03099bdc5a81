// Ops on ragged tensors, which are row partitions and values.
import { denseDims, raggedRankOf } from '@tensorweave/op-defs';
import { invalidArgument, TensorShape } from '@tensorweave/tensor';
import { countInput } from '../common.js';
import type { InferredOutput, ShapeTable } from '../shape-function.js';
import {
  concatDims,
  mergeShapes,
  productOfDims,
  sumOfDims,
  withMaxRank,
  withMinRank,
  withRank,
} from '../vocabulary.js';
import { fillEmptyRowsGradient } from './sparse.js';

export const raggedShapes: ShapeTable = {
  RaggedBincount(c) {
    const splits = c.input(0).size;
    return [[splits ? splits - 1 : null, countInput(c, 2, 'size')]];
  },

  RaggedFillEmptyRows(c) {
    const entries = withRank(c.input(0).merge(c.input(1)), 1, 'value_rowids and values');
    withRank(c.input(3), 0, 'the default value');
    return [[null], [null], [countInput(c, 2, 'nrows')], entries];
  },
  RaggedFillEmptyRowsGrad: fillEmptyRowsGradient,

  RaggedGather(c) {
    const { PARAMS_RAGGED_RANK, OUTPUT_RAGGED_RANK } = c.attrs;
    withRank(c.input(-1), Math.max(OUTPUT_RAGGED_RANK - PARAMS_RAGGED_RANK + 1, 0), 'indices');
    for (const splits of c.inputs.slice(0, -2)) withRank(splits, 1, 'row splits');
    const values = concatDims([null], withMinRank(c.input(-2), 1, 'values')?.slice(1));
    return [...new Array<InferredOutput>(OUTPUT_RAGGED_RANK).fill([null]), values];
  },

  RaggedRange(c) {
    const vectors = c.inputs.filter((shape) => withMaxRank(shape, 1)?.length !== 0);
    const rows = vectors.length > 0 ? mergeShapes(vectors).dim(0) : 1;
    return [[sumOfDims([rows, 1])], [null]];
  },

  RaggedTensorToSparse(c) {
    for (const splits of c.inputs.slice(0, -1)) withRank(splits, 1, 'row splits');
    const values = withMinRank(c.input(-1), 1, 'values');
    const [count, rank] = values
      ? [productOfDims(values), values.length + c.attrs.RAGGED_RANK]
      : [null, null];
    return [[count, rank], [count], [rank]];
  },

  RaggedTensorToTensor(c) {
    const raggedRank = raggedRankOf(c.attrs.row_partition_types, c.attrs.num_row_partition_tensors);
    for (const [i, type] of c.attrs.row_partition_types.entries())
      withRank(c.input(3 + i), type === 'FIRST_DIM_SIZE' ? 0 : 1, type);
    if (c.input(0).rank === 0 && c.int(0) !== -1)
      throw invalidArgument('a scalar shape must be the constant -1, which asks for no particular rank');
    const requested = c.input(0).rank ? c.inputAsShape(0) : TensorShape.UNKNOWN;
    const values = withMinRank(c.input(1), 1, 'values');
    return [values ? denseDims(requested, raggedRank, values, c.input(2).dims) : requested];
  },

  RaggedTensorToVariant(c) {
    const { RAGGED_RANK, batched_input } = c.attrs;
    for (const splits of c.inputs.slice(0, -1)) withRank(splits, 1, 'row splits');
    return [batched_input ? [sumOfDims([c.input(0).dim(0), RAGGED_RANK ? -1 : 0])] : []];
  },
  RaggedTensorFromVariant: (c) => [...new Array(c.attrs.output_ragged_rank).fill([null]), null],
  RaggedTensorToVariantGradient: (c) => [c.inputAsShape(2)],
};
