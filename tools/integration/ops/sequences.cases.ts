import { any, constant, f32, fed, op, program } from '../../oracle/cases.js';

/** The indices and values of a sparse matrix. */
const sparse = (rows, dtype) => [
  constant(
    rows.flatMap((row, i) => row.flatMap((_, j) => [i, j])),
    'int64',
    [rows.flat().length, 2],
  ),
  constant(rows.flat(), dtype),
];
const withShape = (rows, dtype) => [...sparse(rows, dtype), constant([rows.length, 4], 'int64')];

/** The second output is for the gradient alone. */
const loss = (logits, labels, lengths, attrs = {}) =>
  program(op('CTCLoss', [logits, labels.map(String), lengths], attrs).label, (add) =>
    add('CTCLoss', [logits, ...sparse(labels, 'int32'), lengths], attrs).slice(0, 1),
  );

const lstm = (type, steps, attrs) =>
  op(
    type,
    [
      constant(steps, 'int64'),
      ...[[3, 2, 1], [2, 2], [2, 2], [3, 8], [2], [2], [2], [8]].map((dims) => f32(dims, [-1, 1])),
    ],
    attrs,
  );

export default [
  ...[true, false].flatMap((flag) => [
    loss(f32([5, 2, 4]), [[0, 0, 2], [1]], [5, 3], { ctc_merge_repeated: flag }),
    loss(f32([5, 2, 4]), [[1, 1, 2], [0]], [4, 2], { preprocess_collapse_repeated: flag }),
    loss(f32([3, 2, 3]), [[0, 1, 0], [1]], [2, 3], { ignore_longer_outputs_than_inputs: flag }),
    op('CTCGreedyDecoder', [f32([8, 3, 3]), [8, 0, 5]], { merge_repeated: flag }),
    op('CTCBeamSearchDecoder', [f32([9, 2, 4]), [9, 6]], {
      beam_width: 3,
      top_paths: 2,
      merge_repeated: flag,
    }),
    op(
      'EditDistance',
      [...withShape([[1, 2, 3], [], [4], []], 'int64'), ...withShape([[2, 3, 3, 1], [5, 5], []], 'int64')],
      { normalize: flag },
    ),
  ]),
  loss(f32([2, 2, 3]), [[0, 0], [1]], [2, 0]),
  loss(f32([2, 2, 3]), [[0, 0], [1]], [2, 0], { ignore_longer_outputs_than_inputs: true }),
  loss(f32([2, 2, 3]), [[0], []], [2, 2]),
  // One path, since TensorFlow adds probabilities in float32 whatever the dtype.
  loss(any('float64', [2, 1, 3]), [[0, 1]], [2]),
  loss(f32([4, 1, 3]), [[0, 2, 2]], [4]),
  loss(f32([2, 1, 3]), [[0, 2, 2]], [2]),
  loss(f32([2, 1, 3]), [[0, 0, 0]], [2], { preprocess_collapse_repeated: true }),
  loss(f32([4, 1, 3]), [[2, 0]], [4]),
  loss(f32([4, 1, 3]), [[0, 7]], [4]),
  loss(f32([4, 1, 3]), [[-1]], [4]),
  loss(f32([4, 1, 3]), [[1]], [5]),
  op('CTCGreedyDecoder', [any('float64', [6, 2, 3]), [6, 6]], { blank_index: 0 }),
  op('CTCGreedyDecoder', [f32([2, 1, 3]), [2]], { blank_index: 3 }),
  op('CTCGreedyDecoder', [f32([2, 1, 3]), [3]]),
  op('CTCGreedyDecoder', [f32([0, 1, 3]), [0]]),
  op('CTCBeamSearchDecoder', [f32([30, 4, 6], [-1, 1]), [30, 20, 25, 0]], { beam_width: 5, top_paths: 1 }),
  op('CTCBeamSearchDecoder', [f32([12, 1, 5]), [12]], {
    beam_width: 100,
    top_paths: 4,
    merge_repeated: false,
  }),
  op('CTCBeamSearchDecoder', [f32([1, 1, 2]), [1]], { beam_width: 5, top_paths: 3 }),
  op('EditDistance', [...withShape([['a', 'b']], 'string'), ...withShape([['b', 'b', 'c']], 'string')]),
  op(
    'EditDistance',
    [0, 1].flatMap(() => [constant([[0]], 'int64'), fed([1]), constant([2], 'int64')]),
  ),
  lstm('BlockLSTM', 3, {}),
  lstm('BlockLSTM', 3, { use_peephole: true, forget_bias: 0.5, cell_clip: 0.3 }),
  // TensorFlow differentiates this op as if its gates were in BlockLSTM's order.
  program('BlockLSTMV2', (add, graph) =>
    lstm('BlockLSTMV2', 3, { use_peephole: true })
      .build(add, graph)
      .flatMap((y) => add('StopGradient', [y])),
  ),
  program('the outputs of BlockLSTM past seq_len_max', (add, graph) =>
    lstm('BlockLSTM', 2, {}).build(add, graph).slice(6),
  ),
  program('BlockLSTMGrad and its twin', (add) =>
    ['BlockLSTMGrad', 'BlockLSTMGradV2'].flatMap((type) => {
      const shapes = [[2, 1, 1], [1, 2], [1, 2], [3, 8], [2], [2], [2], [8], ...new Array(9).fill([2, 1, 2])];
      return add(type, [constant(2, 'int64'), ...shapes.map((dims) => f32(dims, [0, 1]))], {
        use_peephole: true,
      });
    }),
  ),
];
