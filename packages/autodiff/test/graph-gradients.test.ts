import { gradients } from '@tensorweave/autodiff';
import { createFunction, exportGraphDef, Graph, importGraphDef } from '@tensorweave/graph-core';
import { Session } from '@tensorweave/runtime';
import { tensor } from '@tensorweave/tensor';
import * as tw from '@tensorweave/unified-api';
import { expect, test } from 'vitest';
import { expectClose, plain } from './support.js';

function input(graph = new Graph(), shape = [null]) {
  return graph.createOp('Placeholder', [], { name: 'x', attrs: { dtype: 'float32', shape } }).outputs[0];
}
const evaluate = (fetches, x) => plain(new Session(fetches[0].graph).run(fetches, { feeds: { 'x:0': x } }));

test('adds gradients to a graph, with the shapes of their inputs, and gives null where nothing flows', () => {
  const x = input(new Graph(), [null, 2]);
  const [y, weights] = tw.withGraph(x.graph, () => [tw.sum(tw.square(x), 1), tw.convertToTensor([1, 10])]);
  const [dx, none] = gradients([y], [x, input(x.graph)], { gradYs: [weights] });
  expect([dx.name.startsWith('gradients/'), dx.shape.isSubtypeOf(x.shape), none]).toEqual([true, true, null]);
  const [second] = gradients(dx, x);
  expect(
    evaluate(
      [dx, second],
      [
        [1, 2],
        [3, 4],
      ],
    ),
  ).toEqual([
    [
      [2, 4],
      [60, 80],
    ],
    [
      [2, 2],
      [20, 20],
    ],
  ]);
});

test('the gradient for a variable or its handle is dense', () => {
  const graph = new Graph();
  const w = tw.withGraph(graph, () => new tw.Variable([1, 2, 3]));
  const dws = gradients(
    tw.withGraph(graph, () => tw.square(w.gather([2, 2]))),
    [w, w.handle],
  );
  const session = new Session(graph);
  session.run([], { targets: [w.initializer] });
  expect(plain(session.run(dws))).toEqual([
    [0, 0, 12],
    [0, 0, 12],
  ]);
});

test('works inside a traced function, for what that closes over too', () => {
  const [w, c] = [new tw.Variable(3), tensor(5)];
  const run = tw.traced((x) => gradients(tw.mul(tw.mul(x, w), c), [x, w, c]));
  expect(plain(run(tensor(2)))).toEqual([15, 10, 6]);
});

test('an imported loop of random steps runs once for its result and its gradient, also after another round trip', () => {
  const x = input();
  const body = (i, y) => [tw.add(i, 1), tw.mul(y, tw.randomUniform([], 1, 2))];
  const { name } = tw.withGraph(x.graph, () =>
    tw.traced((y) => tw.whileLoop((i) => tw.less(i, 3), body, [tensor(0), y])[1])(x),
  );
  let { graph } = x;
  for (let trip = 0; trip < 2; trip++) {
    graph = importGraphDef(exportGraphDef(graph));
    const y = graph.getTensor(name);
    const [value, dx] = evaluate([y, ...gradients(y, graph.getTensor('x:0'))], [1, 1]);
    expectClose(dx, value);
  }
});

test('the gradient of a loop can be made to wait for that loop', () => {
  const x = input();
  const [y] = tw.withGraph(x.graph, () =>
    tw.whileLoop(
      (z) => tw.less(tw.sum(z), 5),
      (z) => [tw.mul(z, 2)],
      [x],
    ),
  );
  expect(
    evaluate(
      x.graph.controlDependencies([y], () => gradients(y, x)),
      [1],
    ),
  ).toEqual([[8]]);
});

test('a stateful function that is called by its name becomes a call with more outputs', () => {
  const noisy = tw.traced((y) => tw.mul(y, tw.randomUniform([], 1, 2))).getConcreteFunction(tensor([1]));
  const x = input();
  x.graph.addFunction(noisy.graphFunction);
  const [y] = x.graph.createOp(noisy.name, [x]).outputs;
  const [value, dx] = evaluate([y, ...gradients(y, x)], [1]);
  expect([dx, y.op.type]).toEqual([value, 'StatefulPartitionedCall']);
});

test('a function that calls itself is refused by name', () => {
  const parameter = input();
  const attrs = { f: 'again', Tout: ['float32'] };
  const { outputs } = parameter.graph.createOp('PartitionedCall', [parameter], { attrs });
  const f = createFunction('again', parameter.graph, { inputs: [parameter], outputs });
  parameter.graph.addFunction(f);
  const x = input();
  const [y] = x.graph.createOp('PartitionedCall', [x], { attrs: { ...attrs, f } }).outputs;
  expect(() => gradients(y, x)).toThrow('"again" calls itself');
});

test('does not recurse on the depth of a graph', () => {
  const x = input(new Graph(), []);
  let y = x;
  for (let i = 0; i < 15_000; i++) [y] = x.graph.createOp('Identity', [y]).outputs;
  expect(evaluate(gradients(y, x), 7)).toEqual([1]);
});

test('refuses values, and tensors of two graphs', () => {
  const x = input();
  expect(() => gradients(tensor(1), x)).toThrow('for eager code use valueAndGrad');
  expect(() => gradients(x, tensor(1))).toThrow('xs[0] must be a graph tensor');
  expect(() => gradients([x, input()], x)).toThrow('another graph');
  expect(() => gradients(x, input())).toThrow('another graph');
});
