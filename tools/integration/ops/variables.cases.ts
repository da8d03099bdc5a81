import { any, constant, f32, fed, op, program } from '../../oracle/cases.js';

const declare = (add, dtype = 'float32', shape = null) =>
  add('VarHandleOp', [], { dtype, shape, shared_name: 'v' })[0];

/** Runs an op on a variable that holds `initial`, and checks the op's outputs and then the variable. */
function onVariable(initial, type, inputs = [], attrs = {}) {
  return program(`${initial.label}: ${op(type, inputs, attrs).label}`, (add) => {
    const { dtype, dims } = initial.make(0);
    const handle = declare(add, dtype, dims);
    add('AssignVariableOp', [handle, initial]);
    return [handle, ...add(type, [handle, ...inputs], attrs), ...add('ReadVariableOp', [handle], { dtype })];
  });
}

function onUninitialized(type, inputs = [], attrs = {}) {
  return program(`uninitialized: ${op(type, inputs, attrs).label}`, (add) => {
    const handle = declare(add);
    return [...add(type, [handle, ...inputs], attrs), ...add('VarIsInitializedOp', [handle])];
  });
}

const float32 = { dtype: 'float32' };
const [ROWS, SLICES] = [
  ['Update', 'Add', 'Sub', 'Mul', 'Div', 'Min', 'Max'],
  ['Update', 'Add', 'Sub', 'Min', 'Max'],
];

export default [
  onVariable(f32([2, 3]), 'VariableShape', [], { out_type: 'int64' }),
  onVariable(f32([2]), 'VarIsInitializedOp'),
  onVariable(f32([2]), 'DisableCopyOnRead'),
  onVariable(f32([2]), 'DestroyResourceOp'),
  onVariable(f32([2]), 'ReadVariableOp', [], { dtype: 'int32' }),
  onVariable(fed(['a', 'b'], 'string'), 'AssignVariableOp', [['c', '']]),
  onVariable(f32([2]), 'AssignVariableOp', [f32([3])]),
  ...['float32', 'float16', 'int64', 'uint8', 'complex64'].flatMap((dtype) => [
    onVariable(any(dtype, [3]), 'AssignAddVariableOp', [any(dtype, [3])]),
    onVariable(any(dtype, [3]), 'AssignSubVariableOp', [any(dtype, [3])]),
  ]),
  onVariable(f32([2]), 'AssignAddVariableOp', [f32([])]),
  ...[false, true].map((validate_shape) =>
    program(`a new shape, with validate_shape ${validate_shape}`, (add) => {
      const handle = declare(add);
      add('AssignVariableOp', [handle, f32([2])]);
      add('AssignVariableOp', [handle, f32([1, 3])], { validate_shape });
      return add('ReadVariableOp', [handle], float32);
    }),
  ),
  program('a read keeps its value when the variable changes', (add) => {
    const handle = declare(add);
    add('AssignVariableOp', [handle, f32([2])]);
    const before = add('ReadVariableOp', [handle], float32);
    add('ResourceScatterAdd', [handle, [1], f32([1])]);
    return [...before, ...add('ReadVariableOp', [handle], float32)];
  }),

  onVariable(f32([3, 2]), 'ResourceGather', [[[2, 0, 2]]], float32),
  onVariable(f32([2, 3, 2]), 'ResourceGather', [[[2], [1]]], { ...float32, batch_dims: 1 }),
  onVariable(f32([3]), 'ResourceGather', [[3]], float32),
  onVariable(f32([]), 'ResourceGather', [[0]], float32),
  onVariable(f32([2, 3, 2]), 'ResourceGatherNd', [[[1, 2]]], float32),
  onVariable(f32([2]), 'ResourceGatherNd', [[[1, 2]]], float32),
  ...ROWS.map((name) => onVariable(f32([3, 2]), `ResourceScatter${name}`, [[2, 0, 2], f32([3, 2])])),
  onVariable(any('int64', [3, 2]), 'ResourceScatterMul', [[1, 1], constant(3, 'int64')]),
  onVariable(f32([3]), 'ResourceScatterAdd', [[-1], f32([1])]),
  onVariable(f32([3, 2]), 'ResourceScatterAdd', [[0], f32([1, 3])]),
  ...SLICES.map((name) => onVariable(f32([2, 2, 2]), `ResourceScatterNd${name}`, [[[1, 0]], f32([1, 2])])),
  onVariable(f32([2]), 'ResourceScatterNdAdd', [[[2], [1]], f32([2])], { bad_indices_policy: 'IGNORE' }),
  onVariable(f32([4, 2]), 'ResourceStridedSliceAssign', [[1], [4], [2], f32([2, 2])]),
  ...[3, 4].map((limit) => onVariable(fed(3, 'int64'), 'ResourceCountUpTo', [], { T: 'int64', limit })),

  onUninitialized('ReadVariableOp', [], float32),
  onUninitialized('VariableShape'),
  onUninitialized('DisableCopyOnRead'),
  onUninitialized('DestroyResourceOp'),
  onUninitialized('DestroyResourceOp', [], { ignore_lookup_error: false }),
  onUninitialized('AssignAddVariableOp', [f32([])]),
  onUninitialized('ResourceGather', [0], float32),
  onUninitialized('ResourceGatherNd', [[0]], float32),
  onUninitialized('ResourceScatterAdd', [[0], f32([1])]),
  onUninitialized('ResourceScatterNdAdd', [[[0]], f32([1])]),
  onUninitialized('ResourceApplyGradientDescent', [f32([]), f32([])]),
];
