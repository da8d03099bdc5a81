import { any, constant, f32, fed, op, program } from '../../oracle/cases.js';

const floats = { element_dtype: 'float32' };
const lists = { element_dtype: 'variant' };
const int64s = (values) => constant(values, 'int64');
const stack = (add, list, shape = -1) => add('TensorListStack', [list, shape], floats);

/** Ways to make a list. */
const LISTS = {
  full: (add) => add('TensorListFromTensor', [f32([3, 2]), [2]])[0],
  empty: (add) => add('EmptyTensorList', [[-1], 1], floats)[0],
  unset: (add) => add('TensorListReserve', [[-1, 2], 2], floats)[0],
  gappy: (add) => add('TensorListScatterV2', [f32([2, 2]), [3, 1], -1, 5])[0],
  uneven: (add) => add('TensorListSplit', [f32([4, 2]), [-1, 2], int64s([1, 0, 3])])[0],
};

/** Checks an op's outputs, with what is in any list among them. */
function onList(kind, type, inputs = [], attrs = floats) {
  return program(`${kind}: ${op(type, inputs, attrs).label}`, (add) =>
    add(type, [LISTS[kind](add), ...inputs], attrs).flatMap((output) =>
      output.dtype === 'variant' ? [output, ...stack(add, output)] : output,
    ),
  );
}

function made(type, inputs, attrs = floats) {
  return program(op(type, inputs, attrs).label, (add) => {
    const [list] = add(type, inputs, attrs);
    return [list, ...add('TensorListStack', [list, -1], attrs)];
  });
}

const pair = { output_types: ['float32', 'int32'], output_shapes: [[null], []] };

export default [
  ...['float32', 'int64', 'complex64', 'bool'].map((dtype) =>
    made('TensorListFromTensor', [any(dtype, [2, 3]), [-1]], { element_dtype: dtype }),
  ),
  made('TensorListFromTensor', [fed([['a'], ['b']], 'string'), -1], { element_dtype: 'string' }),
  made('TensorListFromTensor', [f32([2, 3]), [2]]),
  made('TensorListFromTensor', [f32([]), -1]),
  made('TensorListReserve', [int64s([2]), 3]),
  made('TensorListReserve', [[2], -1]),
  made('TensorListReserve', [2, 1]),
  made('EmptyTensorList', [[2], -1]),
  made('TensorListScatter', [f32([2, 2]), [2, 0], [2]]),
  made('TensorListScatterV2', [f32([2, 2]), [1, 1], [2], -1]),
  made('TensorListScatterV2', [f32([1, 2]), [2], [2], 2]),
  made('TensorListScatterV2', [f32([1, 2]), [-1], [2], 2]),
  made('TensorListSplit', [f32([4]), [-1], int64s([2, 2])]),
  made('TensorListSplit', [f32([4]), [-1], int64s([2, 1])]),
  ...Object.keys(LISTS).flatMap((kind) => [
    onList(kind, 'TensorListLength', [], {}),
    onList(kind, 'TensorListElementShape', [], { shape_type: 'int64' }),
    onList(kind, 'TensorListStack', [-1]),
    onList(kind, 'TensorListGetItem', [0, -1]),
    onList(kind, 'TensorListGather', [[1, 0, 1], -1]),
    onList(kind, 'TensorListPopBack', [-1]),
    onList(kind, 'TensorListPushBack', [f32([2])]),
    onList(kind, 'TensorListConcatV2', [-1, int64s([])]),
  ]),
  onList('unset', 'TensorListStack', [[3, -1]]),
  onList('unset', 'TensorListGetItem', [1, [3, -1]]),
  onList('unset', 'TensorListConcatV2', [-1, int64s([1, 2])]),
  onList('empty', 'TensorListStack', [[4]]),
  onList('uneven', 'TensorListConcat'),
  onList('full', 'TensorListStack', [-1], { ...floats, num_elements: 2 }),
  onList('full', 'TensorListGetItem', [-1, -1]),
  onList('full', 'TensorListGetItem', [0, [3]]),
  onList('full', 'TensorListGetItem', [0, -1], { element_dtype: 'int32' }),
  onList('full', 'TensorListSetItem', [1, f32([2])]),
  onList('full', 'TensorListSetItem', [1, f32([3])]),
  onList('full', 'TensorListSetItem', [4, f32([2])]),
  onList('full', 'TensorListSetItem', [4, f32([2])], { resize_if_index_out_of_bounds: true }),
  onList('full', 'TensorListScatterIntoExistingList', [f32([2, 2]), [3, 0]]),
  ...[0, 2, 5, -1].map((size) => onList('full', 'TensorListResize', [size], {})),
  onList('gappy', 'ZerosLike', [], {}),

  program('pushing past max_num_elements', (add) => {
    const [one] = add('TensorListPushBack', [LISTS.empty(add), f32([2])]);
    return stack(add, add('TensorListPushBack', [one, f32([2])])[0]);
  }),
  program('an edit leaves the list as it was', (add) => {
    const list = LISTS.full(add);
    return [...stack(add, add('TensorListSetItem', [list, 0, f32([2])])[0]), ...stack(add, list)];
  }),
  program('AddN of lists with unset elements', (add) => {
    const [longer] = add('TensorListResize', [LISTS.full(add), 5]);
    return stack(add, add('AddN', [longer, LISTS.gappy(add), longer])[0]);
  }),
  program('AddN of lists of two lengths', (add) =>
    stack(add, add('AddN', [LISTS.full(add), LISTS.gappy(add)])[0]),
  ),
  program('a list of lists is added and zeroed throughout', (add) => {
    const [outer] = add('TensorListPushBack', [add('EmptyTensorList', [[], -1], lists)[0], LISTS.full(add)]);
    const [sum] = add('AddN', [outer, add('ZerosLike', [outer])[0], outer]);
    return stack(add, add('TensorListPopBack', [sum, []], lists)[1]);
  }),
  program('a batch of lists', (add) => {
    const [batch] = add('Pack', [LISTS.full(add), LISTS.full(add)]);
    const [pushed] = add('TensorListPushBackBatch', [batch, f32([2, 2])]);
    return stack(add, add('Unpack', add('TensorListConcatLists', [pushed, batch], floats), { num: 2 })[1]);
  }),

  program('an optional with a value', (add) => {
    const [optional] = add('OptionalFromValue', [f32([2]), 7]);
    const [sum] = add('AddN', [optional, optional, add('ZerosLike', [optional])[0]]);
    return [optional, ...add('OptionalHasValue', [optional]), ...add('OptionalGetValue', [sum], pair)];
  }),
  program('an optional of other tensors', (add) =>
    add('OptionalGetValue', add('OptionalFromValue', [7]), pair),
  ),
  program('OptionalNone has no value', (add) => add('OptionalHasValue', add('OptionalNone'))),
  program('OptionalNone cannot be read', (add) => add('OptionalGetValue', add('OptionalNone'), pair)),
  program('FakeParam', (add) => add('Shape', add('FakeParam', [], { dtype: 'float32', shape: [2, 3] }))),

  ...[[-1], [2]].map((shape) => onList('gappy', 'TensorListConcatV2', [shape, int64s([1, 2, 3, 2, 0])])),
  onList('gappy', 'TensorListConcatV2', [[-1], int64s([1])]),
  onList('gappy', 'TensorListConcatV2', [[-1], int64s([1, 9, 1, 9, 1])]),
  program('the gradient of one part of a split', (add) =>
    add('TensorListGetItem', [LISTS.uneven(add), 2, [-1, 2]], floats),
  ),
];
