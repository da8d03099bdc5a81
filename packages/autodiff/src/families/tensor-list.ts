// TensorLists and optionals. A list's gradient is a list of the same length, in which a hole stands for zeros.
import type { TensorHandle } from '@tensorweave/unified-api';
import { type Gradient, type GradientTable, NOT_DIFFERENTIABLE } from '../gradient.js';
import { ANY_SHAPE, itemLike } from '../support/lists.js';
import { dtypeOf, run, runAll } from '../support/ops.js';
import { joinDims, shapeOf, sliceDims, zerosLike } from '../support/shapes.js';

const lengthOf = (list: TensorHandle): TensorHandle => run('TensorListLength', [list]);
const rowShapeOf = (x: TensorHandle): TensorHandle => sliceDims(shapeOf(x), 1);

const holesFor = (list: TensorHandle, dy: TensorHandle): TensorHandle =>
  run('TensorListReserve', [ANY_SHAPE, lengthOf(list)], { element_dtype: dtypeOf(dy) });

const resizedLike = (dList: TensorHandle, list: TensorHandle): TensorHandle =>
  run('TensorListResize', [dList, lengthOf(list)]);

const gatherLike = (dList: TensorHandle, indices: TensorHandle, x: TensorHandle): TensorHandle =>
  run('TensorListGather', [dList, indices, rowShapeOf(x)], { element_dtype: dtypeOf(x) });

const scatter: Gradient<unknown> = ({ dy, inputs: [x, indices] }) => gatherLike(dy, indices, x);
const concat: Gradient<unknown> = ({ dy, outputs: [, lengths] }) =>
  run('TensorListSplit', [dy, ANY_SHAPE, lengths]);

export const tensorListGradients: GradientTable = {
  TensorListFromTensor: ({ dy, inputs: [x] }) =>
    run('TensorListStack', [dy, rowShapeOf(x)], {
      element_dtype: dtypeOf(x),
      num_elements: x.shape.dim(0) ?? -1,
    }),
  TensorListStack: ({ dy }) => run('TensorListFromTensor', [dy, ANY_SHAPE]),

  TensorListGetItem: ({ dy, inputs: [list, index] }) =>
    run('TensorListSetItem', [holesFor(list, dy), index, dy]),

  TensorListSetItem: ({ dy, inputs: [list, index, item], attrs }) => [
    () => {
      const cleared = run('TensorListSetItem', [dy, index, zerosLike(item)]);
      return attrs.resize_if_index_out_of_bounds ? resizedLike(cleared, list) : cleared;
    },
    null,
    () => itemLike(dy, index, item),
  ],

  TensorListPushBack: ({ dy, inputs: [, item] }) =>
    runAll('TensorListPopBack', [dy, shapeOf(item)], { element_dtype: dtypeOf(item) }),
  TensorListPopBack: ({ filledDys }) => run('TensorListPushBack', filledDys),
  TensorListResize: ({ dy, inputs: [list] }) => resizedLike(dy, list),

  // An element that is gathered twice gets both gradients, where TensorFlow keeps only the last.
  TensorListGather({ dy, inputs: [list, indices] }) {
    const totals = run('GatherV2', [run('UnsortedSegmentSum', [dy, indices, lengthOf(list)]), indices, 0]);
    return run('TensorListScatterIntoExistingList', [holesFor(list, dy), totals, indices]);
  },
  TensorListScatter: scatter,
  TensorListScatterV2: scatter,
  TensorListScatterIntoExistingList: ({ dy, inputs: [list, x, indices] }) => [
    () => resizedLike(run('TensorListScatterIntoExistingList', [dy, zerosLike(x), indices]), list),
    () => gatherLike(dy, indices, x),
  ],

  TensorListConcat: concat,
  TensorListConcatV2: concat,
  TensorListSplit: ({ dy, inputs: [x, , lengths] }) =>
    run('TensorListConcatV2', [dy, joinDims(-1, rowShapeOf(x)), lengths], {
      element_dtype: dtypeOf(x),
    }),

  TensorListConcatLists: NOT_DIFFERENTIABLE,
  TensorListPushBackBatch: NOT_DIFFERENTIABLE,

  OptionalFromValue: ({ dy, inputs }) =>
    runAll('OptionalGetValue', [dy], {
      output_types: inputs.map(dtypeOf),
      output_shapes: inputs.map(({ shape }) => shape),
    }),
  OptionalGetValue: ({ filledDys }) => run('OptionalFromValue', filledDys),
};
