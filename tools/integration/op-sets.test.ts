// An op set of one's own, from its entries to a run: no layer gives an op TensorFlow's meaning by its name.
import { BareGraph } from '@tensorweave/graph-core/bare';
import * as tw from 'tensorweave';
import { describe, expect, test } from 'vitest';

const input = { role: 'parameter', attrs: { shape: 'shape' } };
const same = { inputs: ['x'], shape: (c) => [c.input(0)] };
const apply = (graph, type, inputs = [], attrs = {}) => graph.createOp(type, inputs, { attrs }).outputs[0];
const refusal = (message, code = 'INVALID_ARGUMENT') =>
  expect.objectContaining({ code, message: expect.stringContaining(message) });
const kernelsOf = (table, base = new tw.KernelRegistry()) =>
  Object.entries(table).reduce(
    (kernels, [op, kernel]) => kernels.register(op, kernel, { replace: true }),
    base,
  );
const plusOne = ([x]) =>
  new tw.Tensor(
    x.dtype,
    x.dims,
    x.values.map((element) => element + 1),
  );

describe.each([tw.Graph, BareGraph])('in a $name', (Graph) => {
  const size = { inputs: ['x'], attrs: { axis: 'int' }, dtype: 'int32', shape: () => [[]] };
  const zerosOfSize = (entries) => {
    const Zeros = { inputs: ['n'], shape: (c) => [[c.int(0) ?? null]] };
    const graph = new Graph(tw.defineOps({ Input: input, Zeros, ...entries }));
    const x = apply(graph, 'Input', [], { shape: [2, 3] });
    return apply(graph, 'Zeros', [apply(graph, 'Size', [x], { axis: 1 })]).shape.dims;
  };

  test('Size has the value that its entry gives, or none', () => {
    expect(zerosOfSize({ Size: size })).toEqual([null]);
    expect(zerosOfSize({ Size: { ...size, value: (c) => [c.input(0).dim(c.attrs.axis)] } })).toEqual([3]);
  });

  test('a value rule that does not fit its output is reported', () => {
    expect(() => zerosOfSize({ Size: { ...size, value: () => [[1, 2]] } })).toThrow(
      refusal('Size "Size": its value rule gave int32[2] for an output of int32[]'),
    );
    expect(() => zerosOfSize({ Size: { ...size, value: () => 3 } })).toThrow(refusal('an item for each'));
  });

  test('partly known values reach a shape function, through an identity and a call', () => {
    const opSet = tw.defineOps({
      Input: input,
      Dims: { inputs: ['x'], shape: (c) => [[c.input(0).rank]], value: (c) => [c.input(0).dims] },
      Alias: { role: 'identity', inputs: ['x'] },
      Ones: { inputs: ['dims'], shape: (c) => [c.inputAsShape(0)] },
      Call: { role: 'call', inputs: ['...args'], attrs: { f: 'func' } },
    });
    const [graph, body] = [new Graph(opSet), new Graph(opSet)];
    const dims = apply(body, 'Input', [], { shape: [null] });
    const f = tw.createFunction('ones', body, { inputs: [dims], outputs: [apply(body, 'Ones', [dims])] });
    const x = apply(graph, 'Input', [], { shape: [null, 3] });
    const y = apply(graph, 'Call', [apply(graph, 'Alias', [apply(graph, 'Dims', [x])])], { f });
    expect(y.shape.dims).toEqual([null, 3]);

    const copy = tw.importGraphDef(tw.exportGraphDef(graph), opSet);
    expect(copy.getTensor(y.name).shape.dims).toEqual([null, 3]);
    expect(copy.getFunction('ones').inputs.map(({ op, shape }) => `${op.type}${shape}`)).toEqual([
      'Input[?]',
    ]);
    expect(tw.exportGraphDef(copy)).toEqual(tw.exportGraphDef(graph));
  });
});

describe('an entry', () => {
  const opSet = tw.defineOps({
    Input: { role: 'parameter', attrs: { shape: 'shape?', dtype: { type: 'type', default: 'float32' } } },
    'aten::add.Tensor': {
      inputs: ['self', 'other?'],
      attrs: { alpha: 'float?', mode: { type: 'string', allowed: ['a', 'b'], default: 'a' } },
      shape: same.shape,
    },
    'aten::split': {
      inputs: ['x', '...rest'],
      outputs: ['count', '...parts'],
      attrs: { sizes: { type: 'int[]', minimum: 1 } },
      dtype: ({ inputs, attrs }) => ['int64', ...attrs.sizes.map(() => inputs[0])],
      shape: (c) => [[], ...c.attrs.sizes.map((size) => [size])],
    },
  });
  const graph = new tw.Graph(opSet);
  const x = apply(graph, 'Input', [], { dtype: 'int8', shape: [5] });
  const summary = ({ operations }) =>
    operations.map((op) => [
      op.name,
      op.type,
      op.attrs,
      op.outputs.map(({ dtype, shape }) => `${dtype}${shape}`),
    ]);

  test('has optional inputs and attrs, lists and any name, all of which survive a file and a copy', () => {
    graph.createOp('aten::add.Tensor', [x]);
    graph.createOp('aten::add.Tensor', [x, x], { attrs: { alpha: 2 } }).setAttr('mode', 'b');
    graph.createOp('aten::split', [x, x, x], { attrs: { sizes: [2, 3] } });
    expect(summary(graph).slice(1)).toEqual([
      ['aten_add.Tensor', 'aten::add.Tensor', { mode: 'a' }, ['int8[5]']],
      ['aten_add.Tensor_1', 'aten::add.Tensor', { alpha: 2, mode: 'b' }, ['int8[5]']],
      ['aten_split', 'aten::split', { sizes: [2, 3] }, ['int64[]', 'int8[2]', 'int8[3]']],
    ]);
    for (const file of [tw.exportGraphDef(graph), tw.exportGraphDefText(graph)])
      expect(summary(tw.importGraphDef(file, opSet))).toEqual(summary(graph));
    expect(summary(graph.clone())).toEqual(summary(graph));
    graph.validate();
  });

  test.each([
    ['expected inputs (self, other?), got 3', 'aten::add.Tensor', [x, x, x], {}],
    ['expected inputs (x, ...rest), got 0', 'aten::split', [], { sizes: [1] }],
    ['attr "sizes" is required', 'aten::split', [x], {}],
    ['there is no attr "beta"', 'aten::add.Tensor', [x], { beta: 1 }],
    ['must be one of a, b', 'aten::add.Tensor', [x], { mode: 'c' }],
  ])('refuses an op: %s', (message, ...op) => {
    expect(() => apply(graph, ...op)).toThrow(refusal(message));
  });

  test.each([
    ['has no "shapes"', { shapes: () => [] }],
    ['the role must be one of', { role: 'input' }],
    ["needs the attr value: 'tensor'", { role: 'constant' }],
    ['needs 1 inputs', { role: 'identity' }],
    ['attr "axis" needs a type', { attrs: { axis: 'integer' } }],
    ['distinct names in the order', { inputs: ['a?', 'b'] }],
    ['a shape function must be a function', { shape: [2] }],
  ])('is refused if it is wrong: %s', (message, entry) => {
    expect(() => tw.defineOps({ Mine: entry })).toThrow(refusal(message));
  });
});

describe.each([
  ...'Size Shape Rank Const Identity Placeholder NoOp ZerosLike Neg Cast Reshape EnsureShape Snapshot'.split(
    ' ',
  ),
  ...'Switch Merge Enter Exit NextIteration While If PartitionedCall ReadVariableOp MatMul'.split(' '),
])("an op of one's own named %s", (name) => {
  const base = { ops: tw.standardOps, shapes: tw.standardShapes };
  const SETS = {
    alone: () => tw.defineOps({ [name]: same }),
    "over TensorFlow's": () => tw.defineOps({ [name]: same }, base),
    'from a signature': () => ({ ops: new tw.OpRegistry().register(`${name}(mine: T) -> (y: T); T: type`) }),
  };
  const ints = tw.tensor([1, 2], { dtype: 'int32' });
  const run = (x) => tw.executeOp(name, tw.executeOp(name, [x]))[0];

  test.each(Object.keys(SETS))('%s, runs on its own kernel or on none', (set) => {
    const mine = new tw.ImmediateContext({
      ...SETS[set](),
      kernels: kernelsOf({ [name]: plusOne }, tw.standardKernels.extend()),
    });
    const none = new tw.ImmediateContext(SETS[set]());
    for (const fn of [
      run,
      tw.function(run),
      tw.function((x) => tw.function(run)(x)),
      tw.function(() => run(ints)),
    ]) {
      expect(tw.withContext(mine, () => fn(ints)).array()).toEqual([3, 4]);
      expect(() => tw.withContext(none, () => fn(ints))).toThrow(refusal('no kernel', 'UNIMPLEMENTED'));
    }
  });

  test('has no value, shape, flops or gradient but its own', () => {
    const { ops } = tw.defineOps({
      Literal: { role: 'constant', attrs: { value: 'tensor' } },
      [name]: { inputs: ['x'] },
    });
    const graph = new tw.Graph({ ops });
    const y = apply(graph, name, [apply(graph, 'Literal', [], { value: ints })]);
    expect([tw.tryEvaluateConstant(y), y.shape.dims, tw.standardFlops.of(y.op), y.op.is(name)]).toEqual([
      undefined,
      null,
      undefined,
      false,
    ]);

    const context = new tw.ImmediateContext({ ...SETS.alone(), kernels: kernelsOf({ [name]: plusOne }) });
    const x = tw.tensor(1);
    expect(() => tw.withContext(context, () => tw.valueAndGrad(() => run(x), x, { gradYs: [x] }))).toThrow(
      /gradient/,
    );
  });
});

test('an edge from an own NextIteration to an own Merge is like any other', () => {
  const opSet = tw.defineOps({ Input: input, NextIteration: same, Merge: same });
  const graph = new tw.Graph(opSet);
  const y = apply(graph, 'Merge', [
    apply(graph, 'NextIteration', [apply(graph, 'Input', [], { shape: [2] })]),
  ]);
  expect(tw.topologicalOrder([y.op])).toEqual(graph.operations);
  expect(tw.importGraphDef(tw.exportGraphDef(graph), opSet).getTensor('Merge:0').shape.dims).toEqual([2]);
});

test('the standard passes go by roles, and leave ops that only have the names of theirs', () => {
  const graph = new tw.Graph(
    tw.defineOps({
      Input: input,
      Literal: { role: 'constant', attrs: { value: 'tensor' } },
      Alias: { role: 'identity', inputs: ['x'] },
      Identity: same,
      Const: same,
      Size: { inputs: ['x'] },
      'mine::two': { inputs: ['x'], shape: () => [[]], value: () => [2] },
      Pair: { inputs: ['x', 'y'] },
    }),
  );
  const chain = (start, ...types) => types.reduce((x, type) => apply(graph, type, [x]), start);
  const x = chain(apply(graph, 'Input', [], { shape: [2] }), 'Identity', 'Alias', 'Const', 'Size');
  apply(graph, 'Pair', [x, chain(apply(graph, 'Literal', [], { value: tw.tensor(1) }), 'mine::two')]);
  tw.optimizeGraph(graph, { keep: ['Input:0', 'Pair:0'] });
  const ops = tw.topologicalOrder(graph.operations);
  expect(ops.map(({ type }) => type).sort()).toEqual([
    'Const',
    'Identity',
    'Input',
    'Literal',
    'Pair',
    'Size',
  ]);
  expect(graph.getOperation('Pair').inputs[1].op.attrs.value.item()).toBe(2);
});

test('named dims follow roles and value rules, and not names', () => {
  const graph = new tw.Graph(
    tw.defineOps({
      Input: input,
      Alias: { role: 'identity', inputs: ['x'] },
      Size: { inputs: ['x'], dtype: 'int32', shape: () => [[]], value: (c) => [c.input(0).dim(1)] },
      Zeros: { inputs: ['n'], shape: (c) => [[c.int(0) ?? null]] },
    }),
  );
  const x = apply(graph, 'Alias', [apply(graph, 'Input', [], { shape: null })]);
  const y = apply(graph, 'Zeros', [apply(graph, 'Size', [x])]);
  const shapes = tw.inferSymbolic(graph, { 'Input:0': ['batch', 3] });
  expect([x, y].map((tensor) => shapes.shapeOf(tensor))).toEqual([['batch', 3], [3]]);
});

test('a function takes any source op of its set as a parameter, and keeps its shape through a file', () => {
  const ops = new tw.OpRegistry()
    .register('Arg() -> (y: float32)')
    .register('Placeholder(x: float32) -> (y: float32)');
  const shapes = new tw.ShapeRegistry({ Arg: () => [[2]], Placeholder: (c) => [[c.input(0).dim(0), 1]] });
  const [graph, body] = [new tw.Graph({ ops, shapes }), new tw.Graph({ ops, shapes })];
  const x = apply(body, 'Arg');
  const y = apply(body, 'Placeholder', [x]);
  expect(() => tw.createFunction('f', body, { inputs: [y] })).toThrow(refusal('an input must be'));
  graph.addFunction(tw.createFunction('f', body, { inputs: [x], outputs: [y] }));
  const copy = tw.importGraphDef(tw.exportGraphDef(graph), { ops, shapes });
  expect(copy.getFunction('f').outputs[0].shape.dims).toEqual([2, 1]);
});

test('a session feeds, calls and folds by roles, with kernels for the rest', () => {
  const opSet = tw.defineOps({
    Input: input,
    Literal: { role: 'constant', attrs: { value: 'tensor' } },
    Alias: { role: 'identity', inputs: ['x'] },
    Inc: same,
  });
  const graph = new tw.Graph(opSet);
  const x = apply(graph, 'Input', [], { shape: [] });
  const inc = tw.function((value) => tw.executeOp('Inc', tw.executeOp('Alias', [value]))[0]);
  const fetches = tw.withGraph(graph, () => [inc(x), ...tw.executeOp('Inc', [10])]);
  const session = new tw.Session(graph, { kernels: kernelsOf({ Inc: plusOne }) });
  expect(session.run(fetches, { feeds: { [x.name]: 1 } }).map((y) => y.item())).toEqual([2, 11]);
  expect(() => session.run(fetches)).toThrow(refusal('Input "Input" must be fed'));
  expect(graph.operations.map(({ type }) => type)).toContain('Literal');
});

test('a function has a trace for each op set, with the shapes of that set', () => {
  const context = new tw.ImmediateContext({
    ...tw.defineOps({ Size: same }),
    kernels: kernelsOf({ Size: plusOne }),
  });
  for (const options of [{}, { inputSignature: [tw.tensorSpec([2])] }]) {
    const shapes = [];
    const size = tw.function(
      (x) => tw.executeOp('Size', [x]).map((y) => shapes.push(y.dims) && y)[0],
      options,
    );
    const both = () =>
      [size(tw.tensor([5, 6])), tw.withContext(context, () => size(tw.tensor([5, 6])))].map((y) => y.array());
    expect([both(), both(), shapes]).toEqual([
      [2, [6, 7]],
      [2, [6, 7]],
      [[], [2]],
    ]);
  }
});

test("a signature that only amends TensorFlow's keeps its meaning", () => {
  const ops = tw.standardOps
    .extend()
    .register('Neg(x: T) -> (y: T); T: type; note: string = ""', { replace: true });
  const negate = tw.function((x) => tw.executeOp('Neg', [x], { note: 'hi' })[0]);
  expect(tw.withContext(new tw.ImmediateContext({ ops }), () => negate(tw.tensor(2))).item()).toBe(-2);
});
