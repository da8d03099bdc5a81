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
};
