import { customGradient, gradients, valueAndGrad } from '@tensorweave/autodiff';
import { exportGraphDef, Graph, importGraphDef } from '@tensorweave/graph-core';
import { Session } from '@tensorweave/runtime';
import { tensor } from '@tensorweave/tensor';
import * as tw from '@tensorweave/unified-api';
import { expect, test } from 'vitest';
import { bothWays, expectClose, plain } from './support.js';

const grad = (fn) => (x) => valueAndGrad(() => fn(x), x).grads;

const roundThrough = customGradient((x) => ({ value: tw.round(x), gradient: (dy) => dy }));

/** log(1 + eˣ), whose own gradient is NaN for a large x. */
const softplus = customGradient((x) => {
  const e = tw.exp(x);
  return { value: tw.log1p(e), gradient: (dy) => tw.mul(dy, tw.sub(1, tw.div(1, tw.add(e, 1)))) };
});

bothWays('customGradient', (mode) => {
  test('replaces the gradient of the ops inside', () => {
    expectClose(mode(grad(softplus))(tensor([0, 100])), [0.5, 1]);
    expect(plain(mode((x) => valueAndGrad(() => tw.square(roundThrough(x)), x))(tensor(2.6)))).toEqual({
      value: 9,
      grads: 6,
    });
  });

  test('holds inside a traced function, a branch and a loop', () => {
    const body = (i, y) => [
      tw.add(i, 1),
      tw.cond(
        tw.less(i, 5),
        () => tw.mul(softplus(roundThrough(y)), 0.5),
        () => y,
      ),
    ];
    const fn = tw.traced((x) => tw.whileLoop((i) => tw.less(i, 2), body, [tensor(0), x])[1]);
    expectClose(mode(grad(fn))(tensor(80.2)), 0.25);
  });

  test('can be differentiated in turn', () => {
    expectClose(
      mode((x) => [softplus, tw.traced(softplus)].map((fn) => grad(grad(fn))(x)))(tensor(0)),
      [0.25, 0.25],
    );
  });

  test('takes several arguments, variables among them, and gives several results', () => {
    const w = new tw.Variable(3);
    const pair = customGradient((a, b, _) => ({
      value: [tw.add(a, b), tw.mul(a, b)],
      gradient: (dSum, dProduct) => [null, tw.add(tw.mul(dSum, 10), tw.mul(dProduct, a)), null],
    }));
    const run = mode((x) => [0, 1].map((i) => valueAndGrad(() => pair(x, w, 1)[i], [x, w]).grads));
    expect(plain(run(tensor(2)))).toEqual([
      [null, 10],
      [null, 2],
    ]);
  });

  test('does not silently lose the gradient of a variable that it closes over', () => {
    const w = new tw.Variable(3);
    const scaled = (factor) => customGradient((x) => ({ value: tw.mul(x, factor()), gradient: (dy) => dy }));
    const run = (fn, wantsW) =>
      mode((x) => valueAndGrad(() => fn(x), wantsW ? [x, w] : [x]).grads)(tensor(1));
    expect(() =>
      run(
        scaled(() => w),
        true,
      ),
    ).toThrow('not one of its arguments');
    expect(
      plain(
        run(
          scaled(() => w),
          false,
        ),
      ),
    ).toEqual([1]);
    expect(
      plain(
        run(
          scaled(() => tw.stopGradient(w)),
          true,
        ),
      ),
    ).toEqual([1, null]);
  });

  test.each([
    [(x) => x, 'must return { value, gradient }'],
    [(x) => ({ value: x, gradient: (dy) => [dy, dy] }), 'each of the 1 arguments, got 2'],
    [(x) => ({ value: x, gradient: tw.sum }), 'argument 0 must be float32[2], got float32[]'],
    [async (x) => x, 'synchronous'],
  ])('refuses %s', (fn, message) => {
    expect(() => mode(grad(customGradient(fn)))(tensor([1, 2]))).toThrow(message);
  });
});

test('a custom gradient survives export and import', () => {
  const graph = new Graph();
  const [x] = graph.createOp('Placeholder', [], {
    name: 'x',
    attrs: { dtype: 'float32', shape: [] },
  }).outputs;
  const { name } = tw.withGraph(graph, () => tw.traced(softplus)(roundThrough(x)));
  const imported = importGraphDef(exportGraphDef(graph));
  const dxs = gradients(imported.getTensor(name), imported.getTensor('x:0'));
  expect(plain(new Session(imported).run(dxs, { feeds: { 'x:0': 100 } }))).toEqual([1]);
});
