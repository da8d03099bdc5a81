// Ops on ragged tensors: values, and for each ragged axis a partition of its items into rows.

import { denseDims, raggedRankOf, rangeLength, roundingOf, stretchedDims } from '@tensorweave/op-defs';
import {
  allocate,
  invalidArgument,
  type NumberArray,
  sizeOf,
  type Tensor,
  TensorShape,
  type TypedArray,
} from '@tensorweave/tensor';
import { defineFamily } from '../built-in.js';
import type { KernelTable } from '../kernel.js';
import { countInBins } from '../support/bincount.js';
import { indicesBelow, takeAlong } from '../support/gather.js';
import { broadcastTo, copyOf } from '../support/move.js';
import {
  countOf,
  indicesOf,
  intVectorOf,
  requireDims,
  requireMinRank,
  requireRank,
} from '../support/operands.js';
import { fromNumbers, reshaped, vector, zeros } from '../support/results.js';
import { combineBlocks } from '../support/scatter.js';
import { fillEmptyRows, fillEmptyRowsGradient } from '../support/sparse.js';
import { checkedSplits } from '../support/strings.js';
import { raggedVariantKernels } from './ragged/variants.js';

/** Row `i` is the items from `splits[i]` up to `splits[i + 1]`. There must be no more than `itemCount` items. */
function splitsOf(tensor: Tensor, itemCount: number): NumberArray {
  requireRank(tensor, 1, 'row splits');
  const splits = indicesOf(tensor);
  if (splits.length === 0) throw invalidArgument('row splits must not be empty');
  const wrong = splits.findIndex((split, i) => split < (i > 0 ? splits[i - 1] : 0) || split > itemCount);
  if (wrong < 0) return splits;
  throw invalidArgument(
    `row splits must be sorted and in [0, ${itemCount}], got ${splits[wrong]} at position ${wrong}`,
  );
}

/** The row of each of exactly `itemCount` items. */
function rowIdsFromSplits(tensor: Tensor, itemCount: number): Int32Array {
  const splits = checkedSplits(tensor, itemCount);
  const rowIds = allocate('int32', itemCount);
  for (let row = 1; row < splits.length; row++) rowIds.fill(row - 1, splits[row - 1], splits[row]);
  return rowIds;
}

/** The number of items that the splits at `level` partition: the rows of the next level, or the values. */
function itemCountAt(level: number, nestedSplits: readonly Tensor[], values: Tensor): number {
  return level + 1 < nestedSplits.length
    ? nestedSplits[level + 1].size - 1
    : requireMinRank(values, 1, 'values')[0];
}

/** One ragged axis: the row of each item, and its position in that row. */
interface Partition {
  readonly rowIds: ArrayLike<number>;
  readonly columns: Int32Array;
}

function partitionOf(rowIds: ArrayLike<number>): Partition {
  const columns = new Int32Array(rowIds.length);
  for (let i = 1; i < columns.length; i++) columns[i] = rowIds[i] === rowIds[i - 1] ? columns[i - 1] + 1 : 0;
  return { rowIds, columns };
}

const longestRow = ({ columns }: Partition): number =>
  columns.reduce((longest, column) => Math.max(longest, column + 1), 0);

/** The number of outermost rows and the ragged axes that RaggedTensorToTensor's partition tensors describe. */
function readPartitions(
  types: readonly string[],
  tensors: readonly Tensor[],
): [rows: number, axes: Partition[]] {
  const skipped = tensors.length - raggedRankOf(types, tensors.length);
  if (types.length === skipped || !(skipped || types[0] === 'ROW_SPLITS'))
    throw invalidArgument(
      `row partitions must start with ROW_SPLITS, or FIRST_DIM_SIZE and another, got ${types}`,
    );
  const rows = skipped ? countOf(tensors[0], 'the number of rows') : tensors[0].size - 1;
  let rowCount = rows;
  const axes = tensors.slice(skipped).map((tensor, i) => {
    const type = types[skipped + i];
    if (type !== 'ROW_SPLITS' && type !== 'VALUE_ROWIDS')
      throw invalidArgument(`a row partition must be ROW_SPLITS or VALUE_ROWIDS, got ${type}`);
    requireDims(tensor, [type === 'ROW_SPLITS' ? rowCount + 1 : tensor.size], type);
    const rowIds =
      type === 'ROW_SPLITS'
        ? rowIdsFromSplits(tensor, Number(tensor.values.at(-1)))
        : indicesBelow(tensor, rowCount, 'value_rowids');
    rowCount = rowIds.length;
    return partitionOf(rowIds);
  });
  return [rows, axes];
}

export const raggedKernels: KernelTable = defineFamily(raggedVariantKernels, {
  RaggedBincount([splits, values, size, weights], { binary_output }) {
    const rowIds = rowIdsFromSplits(splits, values.size);
    return countInBins(
      values,
      weights,
      [splits.size - 1, countOf(size, 'size')],
      (i) => rowIds[i],
      binary_output,
    );
  },

  RaggedFillEmptyRows([rowIds, values, rows, filler]) {
    requireDims(values, requireRank(rowIds, 1, 'value_rowids'), 'values');
    const [indices, ...rest] = fillEmptyRows(
      reshaped(rowIds, [rowIds.size, 1]),
      values,
      countOf(rows, 'nrows'),
      filler,
    );
    return [reshaped(indices, [indices.size]), ...rest];
  },
  RaggedFillEmptyRowsGrad: fillEmptyRowsGradient,

  RaggedGather(inputs, { PARAMS_RAGGED_RANK, OUTPUT_RAGGED_RANK, Tsplits }) {
    const [values, indices] = inputs.slice(PARAMS_RAGGED_RANK);
    const tensors = inputs.slice(0, PARAMS_RAGGED_RANK);
    const levels = tensors.map((tensor, level) => splitsOf(tensor, itemCountAt(level, tensors, values)));
    requireRank(indices, OUTPUT_RAGGED_RANK - PARAMS_RAGGED_RANK + 1, 'indices');
    // The inner axes of `indices` become partitions whose rows are of one length.
    const outputs = indices.dims.slice(1).map((length, i) =>
      vector(
        Tsplits,
        allocate('float64', sizeOf(indices.dims.slice(0, i + 1)) + 1).map((_, row) => row * length),
      ),
    );
    let rows = indicesBelow(indices, levels[0].length - 1);
    for (const splits of levels) {
      const ends = new Float64Array(rows.length + 1);
      for (let i = 0; i < rows.length; i++) ends[i + 1] = ends[i] + splits[rows[i] + 1] - splits[rows[i]];
      const items = allocate('int32', ends[rows.length]);
      for (let i = 0; i < rows.length; i++)
        for (let item = ends[i]; item < ends[i + 1]; item++) items[item] = splits[rows[i]] + item - ends[i];
      outputs.push(vector(Tsplits, ends));
      rows = items;
    }
    // A scalar index selects one row, which then needs no splits of its own.
    return [...outputs.slice(indices.rank === 0 ? 1 : 0), takeAlong(values, 0, rows)];
  },

  /** Each input is a vector with an item for each row, or a scalar for all rows. */
  RaggedRange(inputs, { T, Tsplits }) {
    const rows = inputs.find((x) => x.rank > 0)?.size ?? 1;
    for (const x of inputs) if (x.rank > 0) requireDims(x, [rows], 'each vector');
    const rangeAt = (row: number): (number | bigint)[] =>
      inputs.map((x) => (x.values as TypedArray)[x.rank && row]);
    const splits = new Float64Array(rows + 1);
    for (let row = 0; row < rows; row++) {
      const [start, limit, delta] = rangeAt(row);
      const isBackwards = delta > 0 ? limit < start : delta < 0 && limit > start;
      splits[row + 1] = splits[row] + (isBackwards ? 0 : rangeLength(T, start, limit, delta));
    }
    const [result, round] = [zeros(T, [splits[rows]]), roundingOf(T)];
    for (let row = 0; row < rows; row++) {
      let [value, , delta] = rangeAt(row);
      // Unlike in Range, rounding errors add up along a row.
      for (let i = splits[row]; i < splits[row + 1]; i++) {
        result.values[i] = value;
        value = typeof value === 'bigint' ? value + BigInt(delta) : round(value + Number(delta));
      }
    }
    return [vector(Tsplits, splits), result];
  },

  RaggedTensorToSparse(inputs, { RAGGED_RANK }) {
    const [tensors, values] = [inputs.slice(0, RAGGED_RANK), inputs[RAGGED_RANK]];
    const axes = tensors.map((tensor, level) =>
      partitionOf(rowIdsFromSplits(tensor, itemCountAt(level, tensors, values))),
    );
    const elementDims = values.dims.slice(1);
    const dims = [tensors[0].size - 1, ...axes.map(longestRow), ...elementDims];
    const coordinates = allocate('float64', values.size * dims.length);
    for (let entry = 0; entry < values.size; entry++) {
      // From the innermost axis out, `item` becomes the position of what encloses the entry.
      let item = entry;
      for (let axis = dims.length - 1; axis > 0; axis--) {
        const partition: Partition | undefined = axes[axis - 1];
        coordinates[entry * dims.length + axis] = partition ? partition.columns[item] : item % dims[axis];
        item = partition ? partition.rowIds[item] : Math.floor(item / dims[axis]);
      }
      coordinates[entry * dims.length] = item;
    }
    return [
      fromNumbers('int64', [values.size, dims.length], coordinates),
      reshaped(values, [values.size]),
      vector('int64', dims),
    ];
  },

  /** Rows are cut or padded to fit the shape, in which -1 stands for the longest row. */
  RaggedTensorToTensor([shape, values, background, ...tensors], { row_partition_types }) {
    const [rows, axes] = readPartitions(row_partition_types, tensors);
    const isOpen = shape.rank === 0 && Number(shape.values[0]) === -1;
    const requested = isOpen ? TensorShape.UNKNOWN : new TensorShape(intVectorOf(shape, 'the shape'));
    const [count] = requireMinRank(values, 1, 'values');
    const dims = denseDims(requested, axes.length, values.dims, background.dims).map(
      (dim, axis) => dim ?? (axis === 0 ? rows : longestRow(axes[axis - 1])),
    );
    const result = copyOf(broadcastTo(background, stretchedDims(background.dims, dims)));
    if (result.size === 0) return result;
    // The position of each item among the blocks of its depth in the result, or -1 if it is cut off.
    let positionOf = (row: number): number => (row < dims[0] ? row : -1);
    let positions = new Float64Array(0);
    for (const [i, { rowIds, columns }] of axes.entries()) {
      const own = Float64Array.from(columns, (column, item) => {
        const row = positionOf(rowIds[item]);
        return row >= 0 && column < dims[i + 1] ? row * dims[i + 1] + column : -1;
      });
      positionOf = (item) => own[item];
      positions = own;
    }
    if (positions.length !== count)
      throw invalidArgument(`the rows hold ${positions.length} values, got ${count}`);
    return combineBlocks(result, positions, values, 'update');
  },
});
