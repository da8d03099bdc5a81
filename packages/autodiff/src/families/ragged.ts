// Ragged tensors. Only their values have a gradient, and it is dense.
import { equal, onesLike, type TensorHandle } from '@tensorweave/unified-api';
import type { GradientTable } from '../gradient.js';
import { keepWhere, run, runAll, scalarLike } from '../support/ops.js';
import { rowPositions, sumIntoRows } from '../support/positions.js';
import { shapeOf, sliceDims, unbroadcast } from '../support/shapes.js';

export const raggedGradients: GradientTable = {
  RaggedGather({ dys, inputs, attrs: { PARAMS_RAGGED_RANK: rank, OUTPUT_RAGGED_RANK } }) {
    const [values, dy] = [inputs[rank], dys[OUTPUT_RAGGED_RANK]];
    const gathered = runAll('RaggedGather', inputs.with(rank, rowPositions(values)), { OUTPUT_RAGGED_RANK });
    return inputs.map((_, i) =>
      i === rank && dy ? sumIntoRows(dy, gathered[OUTPUT_RAGGED_RANK], values) : null,
    );
  },

  RaggedTensorToSparse: ({ filledDys: [, dy], inputs, attrs: { RAGGED_RANK: rank } }) =>
    inputs.map((values, i) => (i === rank ? run('Reshape', [dy, shapeOf(values)]) : null)),

  RaggedTensorToTensor({ dy, inputs: [, values, filler, ...partitions], attrs: { row_partition_types } }) {
    const toDense = (shape: TensorHandle, rows: TensorHandle, fill: number): TensorHandle =>
      run('RaggedTensorToTensor', [shape, rows, scalarLike(fill, rows), ...partitions], {
        row_partition_types,
      });
    const raggedRank = row_partition_types.filter((type) => type !== 'FIRST_DIM_SIZE').length;
    const byValues = (): TensorHandle => {
      const sources = toDense(sliceDims(shapeOf(dy), 0, raggedRank + 1), rowPositions(values), -1);
      return sumIntoRows(dy, sources, values);
    };
    const byFiller = (): TensorHandle => {
      const isFilled = equal(toDense(shapeOf(dy), onesLike(values), 0), 0);
      return unbroadcast(keepWhere(isFilled, dy), filler);
    };
    return [null, byValues, byFiller];
  },

  RaggedFillEmptyRows({ filledDys: [, dy], outputs: [, , , places] }) {
    const [ofValues, ofDefault] = runAll('RaggedFillEmptyRowsGrad', [places, dy]);
    return [null, ofValues, null, ofDefault];
  },

  RaggedTensorToVariant({ dy, inputs, attrs: { RAGGED_RANK: rank, Tvalues } }) {
    // Where the values of each row start, which is how much a row with no gradient takes.
    const starts =
      rank > 0 ? inputs.slice(0, rank).reduce((outer, inner) => run('GatherV2', [inner, outer, 0])) : 0;
    const byValues = () =>
      run('RaggedTensorToVariantGradient', [dy, starts, shapeOf(inputs[rank])], { Tvalues });
    return inputs.map((_, i) => (i === rank ? byValues : null));
  },

  RaggedTensorFromVariant({
    dys,
    inputs: [encoded],
    outputs,
    attrs: { output_ragged_rank: rank, input_ragged_rank },
  }) {
    const [dy, axes] = [
      dys[rank],
      encoded.shape.rank ?? (input_ragged_rank < 0 ? Math.min(rank, 1) : rank - input_ragged_rank),
    ];
    if (!dy) return [];
    // Several axes of variants are one axis of as many rows, reshaped.
    const splits = outputs.slice(Math.max(axes - 1, 0), rank);
    const rows = run('RaggedTensorToVariant', [...splits, dy], { batched_input: axes > 0 });
    return axes > 1 ? run('Reshape', [rows, shapeOf(encoded)]) : rows;
  },
};
