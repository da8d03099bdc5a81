import { exportGraphDef, importGraphDef } from '@tensorweave/graph-core';
import { standardKernels } from '@tensorweave/kernels';
import { tensor } from '@tensorweave/tensor';
import { describe, expect, test } from 'vitest';
import { configure, EagerExecutor, findMissingOps, profile, Session } from '../src/index.js';
import { builder, int, withCode } from './build.js';

const arrays = (tensors) => tensors.map((value) => value.array());

describe.each(['wasm', 'reference'])('a session on %s', (backend) => {
  const open = (graph, options) => new Session(graph, { backend, ...options });

  test('takes feeds anywhere, and runs only what is needed', () => {
    const { graph, op, input } = builder();
    const middle = op('Neg', [input('x')]);
    const y = op('Mul', [middle, 2]);
    op('Assert', [false, 'unrelated']);
    const session = open(graph);
    expect(arrays(session.run([y], { feeds: { 'x:0': [1, 2] } }))).toEqual([[-2, -4]]);
    expect(arrays(session.run([y.name, middle], { feeds: new Map([[middle, 5]]) }))).toEqual([10, 5]);
    expect(() => session.run([y])).toThrow(withCode('INVALID_ARGUMENT', 'Placeholder "x"'));
  });

  test('sees the graph grow and change between runs', () => {
    const { graph, op } = builder();
    const y = op('Neg', [1]);
    const session = open(graph);
    expect(arrays(session.run([y]))).toEqual([-1]);
    y.op.updateInput(0, op('Square', [3]));
    expect(arrays(session.run([y]))).toEqual([-9]);
  });

  test('runs a second VariableShape that was added to an imported handle', () => {
    const { graph, op, variable, read } = builder();
    const handle = variable('v', []);
    const initializer = op('AssignVariableOp', [handle, 1]);
    const assigned = read(handle, [op('AssignVariableOp', [handle, 2])]);
    const [value, shape] = [read(handle), op('VariableShape', [handle])];

    const imported = importGraphDef(exportGraphDef(graph));
    const secondShape = builder(imported).op('VariableShape', [imported.getTensor('v:0')]);
    const session = open(imported);
    session.run([], { targets: [initializer.name] });
    const results = [value, assigned, shape, secondShape].map(({ name }) => session.run([name])[0].array());
    expect(results).toEqual([1, 2, [], []]);
  });

  test('keeps its variables to itself, and follows each change of their value or shape', () => {
    const { graph, op, input, variable, read } = builder();
    const handle = variable('v');
    const assign = op('AssignVariableOp', [handle, input('x')]);
    const doubled = op('Mul', [read(handle), 2]);
    const session = open(graph);
    for (const x of [[1], [2], [3], [4, 5], new Array(500).fill(6), [7]]) {
      session.run([], { targets: [assign], feeds: { 'x:0': x } });
      expect(arrays(session.run([doubled]))).toEqual([x.map((item) => 2 * item)]);
    }
    expect(() => open(graph).run([doubled])).toThrow(withCode('FAILED_PRECONDITION', '"v"'));
  });

  test('keeps an assignment that came before a failure, and works afterwards', () => {
    const { graph, op, variable, read } = builder();
    const handle = variable('v');
    const failure = op('Assert', [false, 'no'], {}, { controlInputs: [op('AssignVariableOp', [handle, 3])] });
    const session = open(graph);
    expect(() => session.run([], { targets: [failure] })).toThrow(withCode('INVALID_ARGUMENT'));
    expect(arrays(session.run([read(handle)]))).toEqual([3]);
  });

  test.each([
    ['arithmetic', (op, x) => op('Exp', [x])],
    ['a size that depends on data', (op, x) => op('Exp', [op('GatherNd', [x, op('Where', [x])])])],
  ])('makes no assignment whose control input fails after %s', (_, compute) => {
    const { graph, op, input, variable, read } = builder();
    const v = variable('v');
    const check = op('EnsureShape', [compute(op, input('x'))], { shape: [3] });
    const assign = op('AssignVariableOp', [v, 2], {}, { controlInputs: [check] });
    const session = open(graph);
    session.run([], { targets: [op('AssignVariableOp', [v, 1])] });
    expect(() => session.run([], { feeds: { x: [1, 2] }, targets: [assign] })).toThrow('EnsureShape');
    expect(arrays(session.run([read(v)]))).toEqual([1]);
  });

  test('runs the input of an Identity that is a target or a control input', () => {
    const { graph, op, input } = builder();
    const checked = op('Identity', [op('EnsureShape', [input('x')], { shape: [3] })]);
    for (const target of [checked, op('NoOp', [], {}, { controlInputs: [checked] })])
      expect(() => open(graph).run([], { feeds: { x: [1] }, targets: [target] })).toThrow('EnsureShape');
  });

  test('checks the dtype of what an op with no signature gives, or is fed', () => {
    const graph = importGraphDef(`
      node { name: "m" op: "Mystery" }
      node { name: "y" op: "Neg" input: "m" attr { key: "T" value { type: DT_FLOAT } } }`);
    const session = open(graph, { kernels: standardKernels.extend().register('Mystery', () => int([1])) });
    const refusal = withCode('INVALID_ARGUMENT', 'Neg "y": an input must be float32, got int32');
    expect(arrays(session.run(['y'], { feeds: { m: [1] } }))).toEqual([[-1]]);
    expect(() => session.run(['y'], { feeds: { m: int([1]) } })).toThrow(refusal);
    expect(() => session.run(['y'])).toThrow(refusal);
  });

  test('gives the right result for ever more input shapes', () => {
    const { graph, op, input } = builder();
    const total = op('Sum', [op('Square', [input('x')]), int(0)]);
    const session = open(graph);
    const sizes = Array.from({ length: 60 }, (_, i) => 7 * i);
    expect(
      sizes.map((size) =>
        session.run([total], { feeds: { 'x:0': new Float32Array(size).fill(1) } })[0].item(),
      ),
    ).toEqual(sizes);
  });

  test('runs a chain deeper than the stack', () => {
    const { graph, op, input } = builder();
    let y = input('x');
    for (let i = 0; i < 20_001; i++) y = op('Neg', [y]);
    expect(arrays(open(graph).run([y], { feeds: { 'x:0': 3 } }))).toEqual([-3]);
  });

  test("runs a user's kernel in place of the built-in one, and holds it to its signature", () => {
    const { graph, op, input } = builder();
    const y = op('Relu', [input('x')]);
    const kernels = standardKernels.extend().register('Relu', () => tensor([7]), { replace: true });
    const session = open(graph, { kernels });
    const run = () => arrays(session.run([y], { feeds: { 'x:0': new Float32Array(5000) } }));
    expect(run()).toEqual([[7]]);
    kernels.register('Relu', () => int(7), { replace: true });
    expect(run).toThrow('must return tensors (float32), got (int32)');
  });
});

describe('errors', () => {
  const { graph, op, input } = builder();
  const y = op(
    'MatMul',
    [input('a'), input('b', 'float32', [null, 2])],
    {},
    { name: 'dense/mm', createdAt: 'model.js:3' },
  );
  const run =
    (feeds, fetches = [y]) =>
    () =>
      new Session(graph).run(fetches, { feeds });

  test('name the node, the op, the input shapes and the line', () => {
    expect(run({ 'a:0': [[1, 2, 3]], 'b:0': [[1, 2]] })).toThrow(
      /^MatMul "dense\/mm": .*\n {2}input shapes: \[1,3\], \[1,2\]\n {2}created at model.js:3$/,
    );
  });

  test.each([
    [{ 'b:0': [[1, 2, 3]] }, 'feed "b:0": expected shape [?,2], got [1,3]'],
    [{ 'b:0': int([[1, 2]]) }, 'feed "b:0": expected float32, got int32'],
    [{ 'c:0': 1 }, '"c'],
  ])('tell what is wrong with the feeds %j', (feeds, message) => expect(run(feeds)).toThrow(message));

  test.each([
    [() => new Session(graph, null), 'the options must be an object, got null'],
    [() => new Session(graph, { kernels: {} }), 'must be a KernelRegistry'],
    [() => new Session(graph).run([y], null), 'the options must be an object, got null'],
    [() => new Session(graph).run([y], { feeds: [1] }), 'feeds must be an object, got an array'],
    [() => new Session(graph).makeCallable({ fetches: 'a:0' }), 'fetches must be an array, got a:0'],
    [() => new Session(graph).makeCallable({ feeds: ['a:0'] })(), 'the values to feed must be an array'],
    [() => configure('reference'), 'the settings must be an object, got reference'],
    [() => profile(), 'profile() takes a function'],
  ])('refuse an argument of the wrong kind (%#)', (attempt, message) =>
    expect(attempt).toThrow(withCode('INVALID_ARGUMENT', message)),
  );

  test('refuse a tensor of another graph', () =>
    expect(run({}, [builder().input('a')])).toThrow('another graph'));

  test('name a tensor that has been removed', () => {
    const y = op('Neg', [1], {}, { name: 'y' });
    const callable = new Session(graph).makeCallable({ fetches: [y] });
    callable([]);
    graph.remove(y.op);
    expect(() => callable([])).toThrow(withCode('NOT_FOUND', '"y:0"'));
  });

  test('name the ops of an illegal cycle', () => {
    const first = op('Neg', [1], {}, { name: 'first' });
    const second = op('Abs', [first], {}, { name: 'second' });
    first.op.updateInput(0, second);
    expect(run({}, [second])).toThrow(withCode('INVALID_ARGUMENT', '"second" needs "first" needs "second"'));
  });

  test('list all missing ops at once', () => {
    const matrix = op('Const', [], { value: tensor([[1]]) });
    const fetches = [
      op('MatrixLogarithm', [op('Cast', [matrix], { DstT: 'complex64' })]),
      op('MatrixSquareRoot', [matrix]),
    ];
    expect(findMissingOps(graph, { fetches })).toEqual(['MatrixLogarithm', 'MatrixSquareRoot']);
    expect(run({}, fetches)).toThrow(withCode('UNIMPLEMENTED', 'MatrixLogarithm, MatrixSquareRoot'));
  });

  test('refuse a run after dispose, and an unknown setting', () => {
    const session = new Session(graph);
    session.dispose();
    expect(() => session.run([y])).toThrow(withCode('FAILED_PRECONDITION'));
    expect(() => new Session(graph, { backend: 'gpu' })).toThrow("got 'gpu'");
    expect(() => configure({ thread: 2 })).toThrow('no setting "thread"');
  });
});

test('an eager op is not misled by attrs that its caller changed', () => {
  const executor = new EagerExecutor();
  const attrs = { squeeze_dims: [0] };
  const squeeze = () => executor.execute('Squeeze', [tensor([[[1], [2]]])], attrs)[0].dims;
  expect(squeeze()).toEqual([2, 1]);
  attrs.squeeze_dims[0] = 2;
  expect(squeeze()).toEqual([1, 2]);
});

test('dispose frees the weights, even while the graph and a callable are held', async () => {
  const { graph, op, input, variable, read } = builder();
  const session = new Session(graph);
  const assign = op('AssignVariableOp', [variable('v'), input('w')]);
  const callable = session.makeCallable({ fetches: [op('Neg', [read(variable('v'))])] });
  const weights = new WeakRef(tensor([1, 2]));
  session.run([], { feeds: { w: weights.deref() }, targets: [assign] });
  const folded = new WeakRef(callable([])[0]);
  session.dispose();
  await new Promise((resolve) => setTimeout(resolve));
  globalThis.gc();
  expect([weights.deref(), folded.deref()]).toEqual([undefined, undefined]);
  expect(() => callable([])).toThrow(withCode('FAILED_PRECONDITION', 'disposed'));
});

test('a profile counts the calls of each node and op', () => {
  const { graph, op, input } = builder();
  const y = op('Neg', [op('Neg', [input('x')], {}, { name: 'first' })], {}, { name: 'second' });
  const session = new Session(graph, { backend: 'reference' });
  const { result, nodes, ops } = profile(() => session.run([y], { feeds: { 'x:0': 1 } }));
  expect(arrays(result)).toEqual([1]);
  expect(nodes.map(({ name }) => name).sort()).toEqual(['first', 'second']);
  expect(ops).toMatchObject([{ op: 'Neg', backend: 'reference', calls: 2 }]);
});

test('fetching from an op with no signature lists every missing op', () => {
  const graph = importGraphDef('node { name: "a" op: "First" } node { name: "b" op: "Last" input: "a" }');
  expect(findMissingOps(graph, { fetches: ['b:0'] })).toEqual(['First', 'Last']);
  expect(() => new Session(graph).run(['b:0'])).toThrow('no kernel for 2 ops: First, Last');
});

test('an eager op is not misled by an earlier call that left another attr undefined', () => {
  const executor = new EagerExecutor();
  const x = tensor([[1, 2]]);
  executor.execute('MatMul', [x, tensor([[1], [1]])], { transpose_a: undefined });
  expect(arrays(executor.execute('MatMul', [x, x], { transpose_b: true }))).toEqual([[[5]]]);
});
