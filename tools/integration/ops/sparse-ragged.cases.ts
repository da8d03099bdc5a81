import { any, f32, fed, op, program } from '../../oracle/cases.js';

const int64 = (value) => fed(value, 'int64');
const unordered = int64([
  [2, 1],
  [0, 2],
  [2, 0],
]);
const ordered = int64([
  [0, 2],
  [2, 0],
  [2, 1],
]);
const shape = int64([4, 3]);
const splits = int64([0, 2, 2, 3]);
const innerSplits = int64([0, 1, 1, 4]);

const counted = (values) => fed(values, 'int32');
const COUNTS = [
  { binary_output: false },
  { binary_output: true, minlength: 9 },
  { binary_output: false, maxlength: 2 },
  { binary_output: false, maxlength: 0 },
];

const raggedCross = (attrs) =>
  op(
    'RaggedCross',
    [
      fed(['a', 'b', 'c'], 'string'),
      splits,
      ordered,
      int64([7, -8, 9]),
      int64([3, 3]),
      fed([['x'], ['y'], ['z']], 'string'),
    ],
    {
      Nsparse: 1,
      num_buckets: 0,
      hash_key: 5,
      ragged_values_types: ['string'],
      ragged_splits_types: ['int64'],
      sparse_values_types: ['int64'],
      dense_types: ['string'],
      out_row_splits_type: 'int64',
      ...attrs,
    },
  );

const throughVariants = (parts, batched_input, decoding, shape = undefined) =>
  program(op('through variants', parts, { batched_input, ...decoding, shape }).label, (add) => {
    const [encoded] = add('RaggedTensorToVariant', parts, { batched_input });
    return add('RaggedTensorFromVariant', shape ? add('Reshape', [encoded, shape]) : [encoded], {
      Tvalues: 'float32',
      input_ragged_rank: -1,
      ...decoding,
    });
  });

export default [
  op('SparseToDense', [ordered, shape, f32([3]), f32([])]),
  op('SparseToDense', [[3, 1], [4], 'x', ''], { validate_indices: false }),
  op('SparseToDense', [unordered, shape, f32([3]), f32([])]),
  op('SparseToDense', [[4], [4], 1, 0]),
  op('SparseReorder', [unordered, f32([3]), shape]),
  op('SparseReshape', [unordered, shape, int64([2, -1, 2])]),
  op('SparseReshape', [int64([[2n ** 30n - 1n, 7n]]), int64([2 ** 30, 2 ** 30]), int64([-1])]),
  op('SparseReshape', [unordered, shape, int64([5, -1])]),
  op('SparseSlice', [ordered, f32([3]), shape, int64([1, 1]), int64([9, 1])]),
  op('SparseSliceGrad', [f32([1]), ordered, int64([1, 1]), int64([[1, 0]])]),
  op('SparseConcat', [ordered, int64([[0, 0]]), f32([3]), f32([1]), shape, int64([4, 1])], {
    concat_dim: -1,
  }),
  op('SparseConcat', [ordered, int64([[0, 0]]), f32([3]), f32([1]), shape, int64([4, 1])], { concat_dim: 0 }),
  op('SparseFillEmptyRows', [unordered, f32([3]), shape, f32([])]),
  op('SparseFillEmptyRows', [unordered, f32([3]), int64([2, 3]), f32([])]),
  op('SparseFillEmptyRowsGrad', [int64([2, 0]), f32([4])]),
  op('SparseTensorDenseMatMul', [unordered, f32([3]), shape, f32([3, 2])]),
  op('SparseTensorDenseMatMul', [unordered, any('complex64', [3]), shape, any('complex64', [2, 4])], {
    adjoint_a: true,
    adjoint_b: true,
  }),
  op('SparseTensorDenseMatMul', [unordered, f32([3]), int64([4, 2]), f32([2, 2])]),

  ...['Add', 'Mul', 'Div'].map((kind) =>
    op(`SparseDenseCwise${kind}`, [unordered, f32([3]), shape, f32([4, 1], [1, 2])]),
  ),
  op('SparseDenseCwiseMul', [unordered, f32([3]), shape, f32([2])]),
  op('SparseReduceSum', [unordered, f32([3]), shape, [-1]], { keep_dims: true }),
  op('SparseReduceMax', [unordered, f32([3], [-3, -1]), shape, [1]]),
  op('SparseAdd', [
    ordered,
    fed([1, 2, 0.1]),
    shape,
    int64([
      [0, 2],
      [1, 1],
      [2, 0],
    ]),
    fed([-1, 5, 1]),
    shape,
    fed(0.5),
  ]),
  op('SparseAddGrad', [
    f32([2]),
    ordered,
    int64([[1, 1]]),
    int64([
      [1, 1],
      [2, 1],
    ]),
  ]),
  op('SparseTensorDenseAdd', [unordered, f32([3]), shape, f32([4, 3])]),
  op('SparseBincount', [ordered, [1, 0, 0], shape, 2, f32([3])]),
  op('SparseCross', [ordered, ['a', 'b', 'c'], shape, any('int64', [4, 2])], {
    N: 1,
    hashed_output: true,
    num_buckets: 1000,
    hash_key: 956888297470,
    out_type: 'int64',
    internal_type: 'int64',
    sparse_types: ['string'],
    dense_types: ['int64'],
  }),
  op('SparseCrossV2', [ordered, ['a', 'b', 'c'], shape, any('int64', [4, 2]), '-'], {
    N: 1,
    sparse_types: ['string'],
    dense_types: ['int64'],
  }),
  ...['a-b', 'b-a', 'intersection', 'union'].map((set_operation) =>
    op('DenseToDenseSetOperation', [any('int32', [2, 2, 3]), any('int32', [2, 2, 4])], { set_operation }),
  ),
  op('DenseToDenseSetOperation', [[1], [1]], { set_operation: 'union' }),
  op('DenseToSparseSetOperation', [[['b'], ['a'], ['c'], ['']], ordered, ['a', 'd', 'c'], shape], {
    set_operation: 'union',
  }),
  op('SparseToSparseSetOperation', [ordered, [1, 2, 3], shape, ordered, [1, 3, 4], shape], {
    set_operation: 'intersection',
  }),
  op('SetSize', [ordered, [1, 2, 2], shape]),
  op('SetSize', [unordered, [1, 2, 2], shape]),

  op('RaggedFillEmptyRows', [int64([0, 2, 2]), f32([3]), int64(4), f32([])]),
  op('RaggedFillEmptyRowsGrad', [int64([0, 2]), f32([4])]),
  op('RaggedBincount', [splits, [1, 1, 5], 3, f32([3])]),
  op('RaggedBincount', [splits, [1, 1, 0], 2, f32([0])], { binary_output: true }),
  op('RaggedGather', [splits, f32([3, 2]), [2, 0, 1]], { OUTPUT_RAGGED_RANK: 1 }),
  op(
    'RaggedGather',
    [
      splits,
      innerSplits,
      f32([4]),
      [
        [2, 0],
        [0, 1],
      ],
    ],
    { OUTPUT_RAGGED_RANK: 3 },
  ),
  op('RaggedGather', [splits, f32([3]), [3]], { OUTPUT_RAGGED_RANK: 1 }),
  op('RaggedGather', [splits, f32([3]), 2], { OUTPUT_RAGGED_RANK: 0 }),
  op('RaggedRange', [[0, 5, 3], 4, [2, 1, -1]]),
  op('RaggedRange', [fed(0), fed(1), fed(0.3)], { Tsplits: 'int32' }),
  op('RaggedRange', [0, 1, 0]),
  op('RaggedTensorToSparse', [splits, innerSplits, f32([4, 2])]),
  op('RaggedTensorToSparse', [splits, f32([2])]),
  op('RaggedTensorToTensor', [-1, f32([4]), f32([]), splits, innerSplits], {
    row_partition_types: ['ROW_SPLITS', 'ROW_SPLITS'],
  }),
  op('RaggedTensorToTensor', [[4, 1, -1], f32([3, 2]), f32([2]), 3, [0, 0, 2]], {
    row_partition_types: ['FIRST_DIM_SIZE', 'VALUE_ROWIDS'],
  }),
  op('RaggedTensorToTensor', [[2], f32([3]), f32([]), splits], { row_partition_types: ['ROW_SPLITS'] }),
  ...['SparseReduceSumSparse', 'SparseReduceMaxSparse'].flatMap((type) => [
    ...[[0], [-1], [0, 1], [], [2]].map((axes) => op(type, [unordered, f32([3]), shape, counted(axes)])),
    op(type, [unordered, any('int64', [3]), shape, 1], { keep_dims: true }),
  ]),
  ...['SparseSparseMaximum', 'SparseSparseMinimum'].flatMap((type) => [
    op(type, [
      ordered,
      f32([3]),
      shape,
      int64([
        [0, 0],
        [2, 1],
      ]),
      f32([2]),
      shape,
    ]),
    op(type, [ordered, f32([3]), shape, ordered, f32([3]), int64([4, 4])]),
  ]),
  op('SparseSoftmax', [ordered, f32([3]), shape]),
  op('SparseSoftmax', [unordered, any('float64', [3]), shape]),
  op('SparseSoftmax', [int64([[0]]), f32([1]), int64([2])]),
  ...[
    [0, 3],
    [-1, 2],
    [1, 4],
    [2, 1],
  ].map(([axis, num_split]) => op('SparseSplit', [int64(axis), unordered, f32([3]), shape], { num_split })),
  ...COUNTS.flatMap((attrs) => [
    op(
      'DenseCountSparseOutput',
      [
        counted([
          [3, 1, 3],
          [0, 0, 1],
        ]),
        f32([2, 3]),
      ],
      attrs,
    ),
    op('SparseCountSparseOutput', [ordered, int64([4, 1, 1]), shape, any('int64', [0])], attrs),
    op('RaggedCountSparseOutput', [splits, counted([2, 2, 0]), f32([3])], attrs),
  ]),
  op('DenseCountSparseOutput', [int64([2n ** 60n + 1n, 2n ** 60n]), f32([0])], COUNTS[0]),
  ...[[2, 0, 2], [], [-1], 1].map((values) =>
    op('DenseCountSparseOutput', [counted(values), f32([0])], COUNTS[0]),
  ),
  ...[true, false].map((isStrong) =>
    op(
      'SparseCrossHashed',
      [
        ordered,
        ordered,
        fed(['a', 'b', 'c'], 'string'),
        int64([1, -2, 2 ** 40]),
        shape,
        shape,
        isStrong ? fed(['w', 'x', 'y', 'z'], 'string', [4, 1]) : any('int64', [4, 1]),
        int64(isStrong ? 1000 : 0),
        isStrong,
        int64([3, 4]),
      ],
      { N: 2, sparse_types: ['string', 'int64'], dense_types: [isStrong ? 'string' : 'int64'] },
    ),
  ),
  raggedCross({ input_order: 'DRS', hashed_output: false, out_values_type: 'string' }),
  raggedCross({ input_order: 'SDR', hashed_output: true, out_values_type: 'int64' }),
  raggedCross({ input_order: 'RRS', hashed_output: false, out_values_type: 'string' }),
  throughVariants([splits, f32([3, 2])], true, { output_ragged_rank: 1 }),
  throughVariants([splits, innerSplits, f32([4])], true, { output_ragged_rank: 2 }),
  throughVariants([splits, f32([3])], false, { output_ragged_rank: 1 }),
  throughVariants([int64([0, 1, 1, 3, 4]), f32([4])], true, { output_ragged_rank: 2 }, [2, 2]),
  throughVariants([int64([0]), f32([0, 2])], true, { output_ragged_rank: 1 }),
  throughVariants([splits, f32([3])], true, { output_ragged_rank: 2 }),
  throughVariants([splits, f32([3])], true, { output_ragged_rank: 1, Tvalues: 'int32' }),
  program('RaggedTensorToVariantGradient', (add) => {
    const [encoded] = add('RaggedTensorToVariant', [splits, f32([3, 2])], { batched_input: true });
    return add('RaggedTensorToVariantGradient', [encoded, splits, [3, 2]], { Tvalues: 'float32' });
  }),
];
