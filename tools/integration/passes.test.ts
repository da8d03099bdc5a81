// The passes keep what a graph computes, and the effects that it has.
import fc from 'fast-check';
import * as tw from 'tensorweave';
import { expect, test } from 'vitest';
import { fixture } from '../../packages/model-io/test/support.js';

const X = tw.tensor([
  [1, -2],
  [0.5, 3],
]);
const apply = (type, inputs, attrs?) => inputs[0].graph.createOp(type, inputs, { attrs }).outputs[0];
const constant = (graph, value, dtype = 'float32') =>
  graph.createOp('Const', [], { attrs: { value: tw.tensor(value, { dtype }) } }).outputs[0];
const input = (graph, dtype, shape, name?) =>
  graph.createOp('Placeholder', [], { name, attrs: { dtype, shape } }).outputs[0];
const run = (graph, fetches, feeds) =>
  new tw.Session(graph, { backend: 'reference' }).run(fetches, { feeds });

function expectClose(actual, expected) {
  expect(actual.map(({ dims }) => dims)).toEqual(expected.map(({ dims }) => dims));
  const [got, want] = [actual, expected].map((values) => values.flatMap((value) => [...value.data()]));
  for (const [i, item] of want.entries())
    expect(Math.abs(got[i] - item)).toBeLessThan(1e-4 * (1 + Math.abs(item)));
}

/** Each makes a [2,2] tensor of two others. `define` makes a function of the steps that are left. */
const STEPS = {
  identity: (a) => apply('Identity', [a]),
  identityN: (a, b) => apply('IdentityN', [a, b]),
  constant: (a, _, n) =>
    constant(a.graph, [
      [n % 3, 1],
      [2, -1],
    ]),
  tanh: (a) => apply('Tanh', [a]),
  add: (a, b) => apply('AddV2', [a, b]),
  shape: (a, b) => apply('Reshape', [a, apply('Shape', [b])]),
  dense: (a, _, n) => {
    const product = apply('MatMul', [a, STEPS.constant(a, a, n)], { transpose_b: n % 2 === 0 });
    const biased = apply('BiasAdd', [product, constant(a.graph, [0.5, -1])]);
    return apply(['Mul', 'Sub', 'RealDiv', 'AddV2'][n % 4], [
      biased,
      constant(a.graph, n % 5 ? [2, -4] : [[2], [-4]]),
    ]);
  },
  wait: (a, b) => a.graph.controlDependencies([b], () => apply('Identity', [a])),
  count(a, b, _, { counter }) {
    const write = a.graph.createOp('AssignAddVariableOp', [counter, constant(a.graph, 1)], {
      controlInputs: [b],
    });
    return a.graph.controlDependencies([write], () => apply('Identity', [a]));
  },
  call: (a, _, __, { counter, define }) =>
    apply('StatefulPartitionedCall', [a, counter], { f: define(), Tout: ['float32'] }),
  branch: (a, b, _, { counter, define }) =>
    apply('If', [isPositive(b), a, counter], {
      then_branch: define(),
      else_branch: define(),
      Tout: ['float32'],
    }),
  switch(a, b, n, context) {
    const [no, yes] = a.graph.createOp('Switch', [a, isPositive(b)]).outputs;
    const pivot = apply('Identity', [yes]);
    const folded = a.graph.controlDependencies([pivot], () => apply('Neg', [STEPS.constant(a, a, n)]));
    return apply('Merge', [STEPS.call(no, no, n, context), folded]);
  },
};
const isPositive = (x) =>
  apply('Greater', [apply('Sum', [x, constant(x.graph, [0, 1], 'int32')]), constant(x.graph, 0)]);

/** A graph from `x` to `y`, which adds to a variable on the way. `total` reads that at the end. */
function build(steps) {
  let functions = 0;
  function grow(x, counter, depth, count) {
    const define = () => {
      const body = new tw.Graph();
      const inputs = [input(body, 'float32', null), input(body, 'resource', [])];
      const name = `f${functions++}`;
      return tw.createFunction(name, body, {
        inputs,
        outputs: [grow(inputs[0], inputs[1], depth + 1, depth < 2 ? 3 : 0)],
      });
    };
    const all = [x];
    while (all.length <= count && steps.length > 0) {
      const [kind, a, n] = steps.pop();
      // TensorFlow does not say what a function does with effects on a TF1 branch that is not taken.
      const step = depth > 0 && kind === 'switch' ? STEPS.tanh : STEPS[kind];
      all.push(step(all[a % all.length], all.at(-1), n, { counter, define }));
    }
    return apply('Tanh', [apply('AddN', all)]);
  }
  const graph = new tw.Graph();
  const [counter] = graph.createOp('VarHandleOp', [], { attrs: { dtype: 'float32', shape: [] } }).outputs;
  graph.createOp('AssignVariableOp', [counter, constant(graph, 0)], { name: 'init' });
  const y = graph.createOp('Identity', [grow(input(graph, 'float32', [2, 2], 'x'), counter, 0, 12)], {
    name: 'y',
  });
  graph.createOp('ReadVariableOp', [counter], {
    name: 'total',
    attrs: { dtype: 'float32' },
    controlInputs: [y],
  });
  return graph;
}

function results(graph) {
  const session = new tw.Session(graph, { backend: 'reference' });
  session.run([], { targets: ['init'] });
  return session.run(['y:0', 'total:0'], { feeds: { 'x:0': X } });
}

test.each([
  ['inlineFunctions', tw.inlineFunctions],
  ['removeIdentities', tw.removeIdentities],
  ['foldConstants', tw.foldConstants],
  ['foldBatchNorms', tw.foldBatchNorms],
  ['eliminateCommonSubexpressions', tw.eliminateCommonSubexpressions],
  ['optimizeGraph', tw.optimizeGraph],
])('%s keeps the values and effects of random graphs', (_, pass) => {
  const steps = fc.array(fc.tuple(fc.constantFrom(...Object.keys(STEPS)), fc.nat(), fc.nat()), {
    minLength: 20,
    maxLength: 40,
  });
  let changed = 0;
  const property = fc.property(steps, (list) => {
    const graph = build([...list]);
    const [expected, { version }] = [results(graph), graph];
    if (pass(graph, { keep: ['x:0', 'y:0', 'total:0', 'init'] }) && graph.version > version) changed++;
    graph.validate();
    expectClose(results(graph), expected);
    expectClose(results(tw.importGraphDef(tw.exportGraphDef(graph))), expected);
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
  expect(changed).toBeGreaterThan(12);
});

test.each([
  ['Conv2D', 'NHWC', 3, false, 0],
  ['Conv2D', 'NCHW', 3, false, 0],
  ['DepthwiseConv2dNative', 'NHWC', 6, false, 0],
  ['Conv2D', 'NHWC', 3, true, 1],
])(
  'a fused batch norm after %s in %s, of %i channels, training: %s, leaves %i',
  (type, data_format, channels, is_training, left) => {
    const graph = new tw.Graph();
    const ramp = (...shape) =>
      tw.reshape(
        tw.linspace(
          0.5,
          2,
          shape.reduce((a, b) => a * b),
        ),
        shape,
      );
    const fixed = (...shape) => constant(graph, ramp(...shape));
    const window = { strides: [1, 1, 1, 1], padding: 'SAME', data_format };
    const product = apply(type, [input(graph, 'float32', null, 'x'), fixed(2, 2, 2, 3)], window);
    const biased = apply('BiasAdd', [product, fixed(channels)], { data_format });
    const moments = [1, 2, 3, 4].map((k) => constant(graph, tw.mul(ramp(channels), k)));
    const { name } = apply('FusedBatchNormV3', [biased, ...moments], {
      data_format,
      is_training,
      epsilon: 0.1,
    });
    const feeds = { 'x:0': ramp(1, 2, 2, 2) };
    const expected = run(graph, [name], feeds);
    tw.foldBatchNorms(graph);
    expect(graph.operations.filter((op) => op.type === 'FusedBatchNormV3')).toHaveLength(left);
    expectClose(run(graph, [name], feeds), expected);
  },
);

test('a call inside a TF1 loop is inlined into its frame', () => {
  const body = new tw.Graph();
  const i = input(body, 'float32', []);
  const next = tw.createFunction('next', body, {
    inputs: [i],
    outputs: [apply('AddV2', [i, apply('Sqrt', [constant(body, 4)])])],
  });
  const graph = new tw.Graph();
  const enter = (x, is_constant) => apply('Enter', [x], { frame_name: 'loop', is_constant });
  const start = enter(input(graph, 'float32', [], 'x'), false);
  const merged = apply('Merge', [start, start]);
  const goesOn = apply('LoopCond', [apply('Less', [merged, enter(constant(graph, 6), true)])]);
  const [done, going] = graph.createOp('Switch', [merged, goesOn]).outputs;
  merged.op.updateInput(
    1,
    apply('NextIteration', [apply('PartitionedCall', [going], { f: next, Tout: ['float32'] })]),
  );
  const { name } = apply('Exit', [done]);
  expect(tw.optimizeGraph(graph, { keep: [name] })).toMatchObject({ inlinedCalls: 1, foldedConstants: 1 });
  expect(run(graph, [name], { 'x:0': 1 })[0].item()).toBe(7);
});

test('a session, a callable and a variable follow renames and replacements', () => {
  const graph = new tw.Graph();
  const [v] = graph.createOp('VariableV2', [], { name: 'v', attrs: { dtype: 'float32', shape: [] } }).outputs;
  const init = apply('Assign', [v, constant(graph, 2)]);
  const [neg, square] = [apply('Neg', [v]), apply('Square', [v])];
  const session = new tw.Session(graph);
  session.run([init]);
  const callable = session.makeCallable({ fetches: ['Neg:0'] });
  const both = () => [session.run(['Neg:0']), callable([])].map(([value]) => value.item());
  expect(both()).toEqual([-2, -2]);
  v.op.rename('w');
  neg.op.rename('minus');
  square.op.rename('Neg');
  expect(both()).toEqual([4, -2]);
  graph.remove(neg.op);
  graph.createOp('Abs', [v], { name: 'minus' });
  expect(both()).toEqual([4, 2]);
});

test('a traced function runs, and is differentiated, as it has been edited', () => {
  const w = tw.tensor(3);
  const f = tw.function((x) => tw.mul(tw.neg(x), w));
  const x = tw.tensor(2);
  const both = () => [f(x).item(), tw.valueAndGrad(() => f(x), x).grads.item()];
  expect(both()).toEqual([-6, -3]);
  const { graph } = f.getConcreteFunction(x);
  tw.rewrite(graph, [
    tw.rule(tw.pattern.op('Neg', [tw.pattern.any('x')]), ({ x }, site) => site.add('Square', [x])),
  ]);
  expect(both()).toEqual([12, 12]);
});

test("a tensor inside a model's function is differentiated with respect to the model's variables", async () => {
  const model = await tw.loadModel(fixture('keras'));
  const feeds = { 'serving_default_x:0': tw.ones([5, 3]) };
  const hidden = () => tw.sum(model.run(['hidden_1/BiasAdd:0'], { feeds })[0]);
  expect(tw.valueAndGrad(hidden, model.getVariable('net/hidden/bias')).grads.array()).toEqual([5, 5, 5, 5]);
});
