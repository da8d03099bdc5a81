import { any, constant, f32, fed, op, program } from '../../oracle/cases.js';

const floats = { dtype: 'float32' };

/** Runs an op on a reference variable that holds `initial`, or nothing. */
function onRef(initial, type, inputs = [], attrs = {}) {
  return program(`${initial?.label ?? 'uninitialized'}: ${op(type, inputs, attrs).label}`, (add) => {
    const { dtype, dims } = initial?.make(0) ?? { ...floats, dims: [2] };
    const [ref] = add('VariableV2', [], { dtype, shape: dims });
    if (initial) add('Assign', [ref, initial]);
    return add(type, [ref, ...inputs], attrs);
  });
}

/** Each step is an op, its inputs between the handle and the flow, and its attrs. */
function onArray(size, options, ...steps) {
  const labels = [
    op('TensorArrayV3', [size], options),
    ...steps.map(([name, inputs = [], attrs]) => op(name, inputs, attrs)),
  ];
  return program(labels.map(({ label }) => label).join('; '), (add) => {
    let [handle, flow] = add('TensorArrayV3', [size], { ...floats, ...options });
    return steps.flatMap(([name, inputs = [], attrs = {}]) => {
      const type = `TensorArray${name}V3`;
      if (name === 'Close') return add(type, [handle]);
      const isRead = ['Read', 'Gather', 'Concat'].includes(name);
      const outputs = add(type, [handle, ...inputs, flow], isRead ? { ...floats, ...attrs } : attrs);
      if (isRead || name === 'Size') return outputs;
      if (name === 'Grad') [handle, flow] = outputs;
      else [flow] = outputs;
      return [];
    });
  });
}

const write = (index, dims = [2]) => ['Write', [index, f32(dims)]];
const read = (index) => ['Read', [index]];

const onStack = (maxSize, pushes, pops) =>
  program(`a stack for ${maxSize}: push ${pushes}, pop ${pops}`, (add) => {
    const attrs = { elem_type: 'float32' };
    const [handle] = add('StackV2', [maxSize], attrs);
    for (let i = 0; i < pushes; i++) add('StackPushV2', [handle, f32([i])]);
    return Array.from({ length: pops }, () => add('StackPopV2', [handle], attrs)[0]);
  });

export default [
  onRef(f32([2]), 'Identity'),
  onRef(f32([2]), 'RefIdentity'),
  onRef(f32([2]), 'IsVariableInitialized'),
  onRef(f32([2]), 'Assign', [f32([3])]),
  onRef(f32([2]), 'Assign', [f32([3])], { validate_shape: false }),
  onRef(f32([2]), 'AssignAdd', [f32([2])]),
  onRef(any('int64', [2]), 'AssignSub', [any('int64', [2])]),
  ...['Update', 'Add', 'Sub', 'Mul', 'Div', 'Min', 'Max'].map((name) =>
    onRef(f32([3, 2]), `Scatter${name}`, [[2, 0], f32([2, 2])]),
  ),
  ...['Update', 'Add', 'Sub', 'Min', 'Max'].map((name) =>
    onRef(f32([3, 2]), `ScatterNd${name}`, [[[2, 0]], f32([1])]),
  ),
  onRef(f32([3]), 'ScatterAdd', [[3], f32([1])]),
  onRef(f32([4]), 'StridedSliceAssign', [[1], [3], [1], f32([2])]),
  ...[3, 4].map((limit) => onRef(fed(3, 'int32'), 'CountUpTo', [], { limit })),
  onRef(undefined, 'Neg'),
  onRef(undefined, 'IsVariableInitialized'),
  onRef(undefined, 'AssignAdd', [f32([2])]),
  onRef(undefined, 'ScatterUpdate', [[0], f32([1])]),
  onRef(undefined, 'ApplyGradientDescent', [f32([]), f32([2])]),
  program('a variable with no elements', (add) =>
    add('IsVariableInitialized', add('VariableV2', [], { ...floats, shape: [0] })),
  ),
  program('a large variable', (add) =>
    add('IsVariableInitialized', add('VariableV2', [], { ...floats, shape: [10_000, 10_000] })),
  ),
  program('the first Variable op', (add) =>
    add('Assign', [add('Variable', [], { ...floats, shape: [2] })[0], f32([2])]),
  ),
  program('a temporary variable', (add) => {
    const [ref] = add('TemporaryVariable', [], { ...floats, shape: [2], var_name: 't' });
    return add('DestroyTemporaryVariable', add('Assign', [ref, f32([2])]), { var_name: 't' });
  }),

  ...[false, true].map((pred) =>
    program(`Switch and Merge on ${pred}`, (add) => {
      const [onFalse, onTrue] = add('Switch', [f32([2, 3]), fed(pred, 'bool')]);
      return add('Merge', [add('Neg', [onFalse])[0], add('Sum', [onTrue, [0]], { keep_dims: true })[0]]);
    }),
  ),
  program('Switch on a vector', (add) => add('Merge', add('Switch', [f32([2]), [true, false]]))),
  program('RefSwitch and RefMerge', (add) => {
    const [ref] = add('Assign', [add('VariableV2', [], { ...floats, shape: [2] })[0], f32([2])]);
    const [onFalse, onTrue] = add('RefSwitch', [ref, fed(true, 'bool')]);
    return add('AssignAdd', [onTrue, f32([2])]).concat(add('RefMerge', [onFalse, onTrue])[1]);
  }),
  program('a loop that doubles until it reaches 20', (add) => {
    const enter = (x, is_constant) => add('Enter', [x], { frame_name: 'loop', is_constant })[0];
    const start = enter(fed(3, 'int32'), false);
    const [x] = add('Merge', [start, start]);
    const [done, going] = add('Switch', [
      x,
      add('LoopCond', add('Less', [x, enter(fed(20, 'int32'), true)]))[0],
    ]);
    x.op.updateInput(1, add('NextIteration', add('AddV2', [going, going]))[0]);
    return add('Exit', [done]);
  }),

  onArray(2, {}, write(1), write(0), ['Gather', [[1, 0]]], ['Size']),
  onArray(2, {}, write(0, [1, 2]), write(1, [3, 2]), ['Concat']),
  onArray(2, {}, write(0), write(1, [3]), ['Gather', [[0, 1]]]),
  onArray(2, { identical_element_shapes: true }, write(0), read(1)),
  onArray(2, { identical_element_shapes: true }, write(0), write(1, [3]), read(0)),
  onArray(2, { element_shape: [2] }, read(1)),
  onArray(2, {}, read(1)),
  onArray(1, {}, write(0), write(0), read(0)),
  onArray(1, {}, write(0), read(0), read(0)),
  onArray(1, { clear_after_read: false }, write(0), read(0), read(0)),
  onArray(1, {}, write(1), ['Size']),
  onArray(0, { dynamic_size: true }, write(2), ['Size']),
  onArray(-1, {}, ['Size']),
  onArray(0, {}, ['Concat']),
  onArray(0, {}, ['Concat', [], { element_shape_except0: [2] }]),
  onArray(0, { element_shape: [2] }, ['Gather', [[]]]),
  onArray(0, {}, ['Gather', [[]], { element_shape: [2] }]),
  onArray(3, {}, ['Scatter', [[2, 0], f32([2, 2])]], ['Gather', [[0, 1]], { element_shape: [2] }]),
  onArray(2, {}, ['Split', [f32([3, 2]), constant([1, 2], 'int64')]], read(1)),
  onArray(3, {}, ['Split', [f32([3, 2]), constant([1, 2], 'int64')]], read(1)),
  onArray(1, {}, ['Close'], ['Size']),
  onArray(
    2,
    {},
    write(0),
    write(1, [3]),
    ['Grad', [], { source: 'g' }],
    write(0),
    write(0),
    read(0),
    read(1),
  ),
  onStack(-1, 3, 2),
  onStack(1, 2, 1),
  onStack(-1, 1, 2),
  ...[
    [true, true],
    [true, false],
    [false, true],
  ].map(([outer, inner]) =>
    program(`nested conditionals on ${outer} and ${inner}`, (add) => {
      const [pred] = add('Identity', [fed(outer, 'bool')]);
      const [onFalse, onTrue] = add('Switch', [f32([2]), pred]);
      const [, innerPred] = add('Switch', [fed(inner, 'bool'), pred]);
      const [a, b] = add('Switch', [onTrue, innerPred]);
      const [, weight] = add('Switch', [add('Switch', [f32([]), pred])[1], innerPred]);
      const [merged] = add('Merge', [add('Sin', [a])[0], add('Mul', [b, weight])[0]]);
      return add('Merge', [add('Square', [onFalse])[0], merged]);
    }),
  ),
];
