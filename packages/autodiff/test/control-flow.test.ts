import { GradientTape, valueAndGrad } from '@tensorweave/autodiff';
import { tensor, tensorSpec } from '@tensorweave/tensor';
import * as tw from '@tensorweave/unified-api';
import { expect, test } from 'vitest';
import { bothWays, eagerly, expectClose, f64, numericGradient, plain, repeat } from './support.js';

const grad = (fn) => (x) => valueAndGrad(() => fn(x), x).grads;

const scale = new tw.Variable(f64([0.7, -1.1, 0.4]));

/** Scalar functions of a float64 vector of three. */
const PROGRAMS = {
  'a call inside a call': (x) => tw.sum(tw.traced((a) => tw.mul(a, tw.traced(tw.sin)(tw.mul(a, scale))))(x)),
  'a call that closes over its source': (x) => tw.traced(() => tw.sum(tw.sin(tw.mul(x, x))))(),
  'a cond': (x) =>
    tw.sum(
      tw.cond(
        tw.greater(tw.sum(x), 0),
        () => tw.sin(tw.mul(x, scale)),
        () => tw.square(x),
      ),
    ),
  'the other branch of a cond': (x) =>
    tw.sum(
      tw.cond(
        tw.less(tw.sum(x), 0),
        () => tw.mul(x, scale),
        () => tw.exp(x),
      ),
    ),
  'a loop': (x) => tw.sum(repeat(3, (_, y) => [tw.sin(tw.mul(tw.mul(y, x), scale))], [x])[0]),
  'a loop that never runs': (x) => tw.sum(repeat(0, (_, y) => [tw.mul(y, x)], [tw.sin(x)])[0]),
  'a loop whose variables shift and are overwritten': (x) =>
    tw.sum(
      repeat(4, (_, a, b, c) => [tw.mul(a, b), tw.sin(c), tw.exp(x)], [f64([1, 1, 1]), f64([1, 2, 3]), x])[0],
    ),
  'a loop that ends on its data': (x) =>
    tw.whileLoop(
      (y) => tw.less(y, 50),
      (y) => [tw.mul(y, tw.sum(tw.exp(x)))],
      [f64(1)],
    )[0],
  'a loop whose shapes change': (x) => {
    const grow = (_, y) => [tw.concat([tw.sin(y), tw.mul(x, tw.sum(y))])];
    return tw.sum(repeat(3, grow, [x], { shapeInvariants: [[], [null]] })[0]);
  },
  'nested loops with a cond between': (x) => {
    const inner = (count, y) => repeat(count, (_, z) => [tw.tanh(tw.add(tw.mul(z, scale), x))], [y])[0];
    const step = (i, y) => [
      tw.cond(
        tw.equal(i, 1),
        () => tw.mul(y, x),
        () => inner(tw.add(i, 1), y),
      ),
    ];
    return tw.sum(repeat(3, step, [x])[0]);
  },
  'a recurrence over TensorArrays': (x) => {
    const empty = () => new tw.TensorArray({ dtype: 'float64', size: 3 });
    const inputs = empty().unstack(x);
    const step = (i, state, outputs) => {
      const next = tw.tanh(tw.add(tw.mul(state, scale.gather(i)), inputs.read(i)));
      return [next, outputs.write(i, next)];
    };
    return tw.sum(tw.square(repeat(3, step, [f64(0.5), empty()])[1].stack()));
  },
};

bothWays('gradients', (mode) => {
  const x = f64([0.3, -0.2, 0.9]);
  for (const [name, program] of Object.entries(PROGRAMS)) {
    for (const [where, wrap] of [
      ['', eagerly],
      [' in a traced function', tw.traced],
    ]) {
      test(`go through ${name}${where}, and so do second derivatives`, () => {
        const fn = wrap(program);
        expectClose(mode(grad(fn))(x), numericGradient(program, x));
        const steepness = (f) => (at) => tw.sum(tw.square(grad(f)(at)));
        expectClose(mode(grad(steepness(fn)))(x), numericGradient(steepness(program), x));
      });
    }
  }

  test.each(['a cond', 'a loop', 'nested loops with a cond between', 'a recurrence over TensorArrays'])(
    'reach a variable through %s, to second order',
    (name) => {
      const steepness = (fn) => tw.sum(tw.square(valueAndGrad(() => fn(x), scale).grads));
      const start = scale.read();
      const expected = numericGradient((value) => scale.assign(value) && steepness(PROGRAMS[name]), start);
      scale.assign(start);
      expectClose(
        mode(() => valueAndGrad(() => steepness(tw.traced(PROGRAMS[name])), scale).grads)(),
        expected,
      );
    },
  );

  const WRAPPERS = Object.entries({
    call: (fn) => fn,
    cond: (fn) => (y) =>
      tw.cond(
        tw.greater(tw.sum(y), 0),
        () => fn(y),
        () => y,
      ),
    loop: (fn) => (y) => repeat(3, (_, z) => [fn(z)], [y])[0],
  });

  test.each(WRAPPERS)('use the random numbers that the %s drew, and repeat no effect', (name, wrap) => {
    const runs = new tw.Variable(0);
    const noisy = tw.traced(wrap((y) => runs.assignAdd(1) && tw.mul(y, tw.randomUniform([3], 1, 2))));
    const { value, grads } = mode((y) => valueAndGrad(() => noisy(y), y))(tensor([1, 1, 1]));
    expectClose(grads, value);
    expect(runs.item()).toBe(name === 'loop' ? 3 : 1);
  });

  test.each(WRAPPERS)('use the values that the %s read, whatever is assigned later', (name, wrap) => {
    const w = new tw.Variable(2);
    const step = (y) => {
      const product = tw.mul(y, w);
      w.assignAdd(1);
      return product;
    };
    const { grads } = mode((y) => valueAndGrad(() => tw.traced(wrap(step))(y), [y, w]))(tensor(1));
    expect(plain(grads)).toEqual(name === 'loop' ? [24, 26] : [2, 1]);
  });

  test('of one loop can be taken twice', () => {
    const run = mode((y) => {
      const tape = new GradientTape().watch(y);
      const [a, b] = tape.record(() => repeat(2, (_, p, q) => [tw.mul(p, y), tw.add(q, y)], [y, y]));
      return [tape.gradient(a, y), tape.gradient(b, y)];
    });
    expect(plain(run(tensor(2)))).toEqual([12, 3]);
  });

  test('are null for an argument that no wanted result depends on, whatever the other results are made of', () => {
    const fn = tw.traced((a, b) => [
      tw.square(a),
      tw.executeOp('ResizeArea', [tw.reshape(b, [1, 1, 1, 1]), [1, 1]])[0],
    ]);
    const run = mode((a, b) => valueAndGrad(() => fn(a, b)[0], [a, b]).grads);
    expect(plain(run(tensor(3), tensor(1)))).toEqual([6, null]);
    expect(() => mode((a) => valueAndGrad(() => fn(a, a), a))(tensor(1))).toThrow(
      '"ResizeArea" has no gradient',
    );
  });

  test('go through a function of unknown shapes', () => {
    const inputSignature = [tensorSpec(null, 'float32'), tensorSpec(null, 'float32')];
    const fn = tw.traced((a, b) => tw.mean(tw.mul(a, b), -1), { inputSignature });
    const run = mode((a, b) => valueAndGrad(() => fn(a, b), [a, b]).grads);
    expect(plain(run(tensor([[1], [2]]), tensor([3, 5])))).toEqual([
      [[4], [4]],
      [1.5, 1.5],
    ]);
    expect(plain(run(tensor(2), tensor([3, 5])))).toEqual([4, [1, 1]]);
  });

  test('go through a traced function that takes a gradient through a loop itself', () => {
    const factor = tensor(2);
    const slope = tw.traced(grad((y) => tw.mul(factor, repeat(2, (_, z) => [tw.mul(z, y)], [y])[0])));
    expect(plain(mode((y) => valueAndGrad(() => slope(y), [y, factor]))(tensor(3)))).toEqual({
      value: 54,
      grads: [36, 27],
    });
  });
});

test('a variable that only the other branch reads gets zeros in a trace', () => {
  const w = new tw.Variable([1, 2]);
  const run = tw.traced(
    (flag) =>
      valueAndGrad(
        () =>
          tw.cond(
            flag,
            () => tw.sum(w),
            () => tensor(0),
          ),
        w,
      ).grads,
  );
  expect(plain([run(tensor(true)), run(tensor(false))])).toEqual([
    [1, 1],
    [0, 0],
  ]);
});
