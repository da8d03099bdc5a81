import { GradientTape, NOT_DIFFERENTIABLE, standardGradients, valueAndGrad } from '@tensorweave/autodiff';
import { handleTo, variableOf } from '@tensorweave/kernels';
import { type Tensor, tensor } from '@tensorweave/tensor';
import * as tw from '@tensorweave/unified-api';
import { expect, expectTypeOf, test } from 'vitest';
import { bothWays, expectClose, f64, numericGradient, plain } from './support.js';

const grad = (fn, options?) => (x) => valueAndGrad(() => fn(x), x, options).grads;
const withoutGradient = (x) => tw.executeOp('ResizeArea', [tw.reshape(x, [1, 1, -1, 1]), [1, 1]])[0];

bothWays('a tape', (mode) => {
  test('valueAndGrad gives the value, and gradients in the structure of the sources', () => {
    const w = new tw.Variable([1, 2]);
    const run = mode((x) => valueAndGrad(() => tw.sum(tw.mul(w, tw.square(x))), { w, rest: [x] }));
    expect(plain(run(tensor([3, 4])))).toEqual({ value: 41, grads: { w: [9, 16], rest: [[6, 16]] } });
  });

  test('reaches a tensor that is closed over', () => {
    const x = tensor([3, 4]);
    expect(plain(mode(() => grad(tw.square)(x))())).toEqual([6, 8]);
  });

  test('watches trainable variables unasked, and anything else on request', () => {
    const [w, frozen, asked] = [true, false, false].map((trainable) => new tw.Variable(2, { trainable }));
    const run = mode((x, unwatched) => {
      const tape = new GradientTape().watch([x, asked]);
      const y = tape.record(() => [w, frozen, asked, x, unwatched].reduce((a, b) => tw.mul(a, b)));
      expect(tape.watchedVariables).toEqual([asked, w]);
      return tape.gradient(y, [w, frozen, asked, x, unwatched]);
    });
    expect(plain(run(tensor(3), tensor(5)))).toEqual([60, null, 60, 40, null]);
  });

  test('gives gradients more than once, of intermediate values too, from given starts', () => {
    const run = mode((x) => {
      const tape = new GradientTape().watch(x);
      const y = tape.record(() => tw.square(x));
      const z = tape.record(() => tw.square(y));
      return [
        tape.gradient(z, [x, y]),
        tape.gradient(y, x, { gradYs: [1, 10] }),
        tape.gradient([y, z], x, { gradYs: [null, [0, 1]] }),
      ];
    });
    expect(plain(run(tensor([1, 2])))).toEqual([
      [
        [4, 32],
        [2, 8],
      ],
      [2, 40],
      [2, 36],
    ]);
  });

  test('an unconnected input gives null, as do integers and ops that are not differentiable', () => {
    const run = mode((x, other, n) => {
      const loss = () => tw.add(tw.floor(x), tw.cast(tw.add(n, tw.cast(x, 'int32')), 'float32'));
      return valueAndGrad(loss, [x, other, n]).grads;
    });
    expect(run(tensor(1.5), tensor(1), tensor(1, { dtype: 'int32' }))).toEqual([null, null, null]);
  });

  test('stopGradient and pause cut the flow', () => {
    const run = mode((x) => {
      const tape = new GradientTape().watch(x);
      const y = tape.record(() =>
        tw.mul(
          tw.mul(x, tw.stopGradient(x)),
          tape.pause(() => tw.identity(x)),
        ),
      );
      return tape.gradient(y, x);
    });
    expect(plain(run(tensor(3)))).toBe(9);
  });

  test('an op with no gradient is an error that names it, if a gradient has to pass it', () => {
    expect(() => mode(grad(withoutGradient))(tensor([1, 2]))).toThrow(
      expect.objectContaining({
        code: 'NOT_FOUND',
        message: expect.stringContaining('"ResizeArea" has no gradient'),
      }),
    );
    const aside = (x) => tw.mul(x, tw.sum(tw.stopGradient(withoutGradient(x))));
    expect(plain(mode(grad(aside))(tensor([1, 2])))).toEqual([1.5, 1.5]);
  });

  test('tapes nest for higher derivatives', () => {
    const fourth = (x) => tw.square(tw.square(x));
    const run = mode((x) => [grad(grad(fourth))(x), grad(grad(grad(fourth)))(x)]);
    expect(plain(run(tensor(2)))).toEqual([48, 48]);
  });

  test('reads and gathers of a variable add up to a dense gradient, at the values that were read', () => {
    const table = new tw.Variable([
      [1, 2],
      [3, 4],
      [5, 6],
    ]);
    const loss = () => {
      const before = tw.sum(tw.square(table.gather([2, 0, 2])));
      table.assign(tw.zeros([3, 2]));
      return tw.add(before, tw.sum(table));
    };
    expect(plain(mode(() => valueAndGrad(loss, table).grads)())).toEqual([
      [3, 5],
      [1, 1],
      [21, 25],
    ]);
  });

  test('a gather of a variable has batch dims', () => {
    const table = new tw.Variable([
      [1, 2, 3],
      [4, 5, 6],
    ]);
    const picked = () =>
      tw.executeOp(
        'ResourceGather',
        [
          table,
          [
            [2, 2],
            [0, 1],
          ],
        ],
        { dtype: 'float32', batch_dims: 1 },
      );
    expect(plain(mode(() => valueAndGrad(picked, table).grads)())).toEqual([
      [0, 0, 2],
      [1, 1, 0],
    ]);
  });

  test('two wrappers of a variable are one source', () => {
    const w = new tw.Variable(3);
    const twin = tw.Variable.fromHandle(handleTo(variableOf(w.handle)));
    expect(plain(mode(() => valueAndGrad(() => tw.mul(w, twin), w).grads)())).toBe(6);
  });

  test('a variable that is passed twice, or both passed and closed over, is one source', () => {
    const [w, other] = [new tw.Variable(3), new tw.Variable(5)];
    const twice = mode((a, b) => valueAndGrad(() => tw.mul(a, b), a).grads);
    const mixed = mode((a) => valueAndGrad(() => tw.mul(a, w), [a, w]).grads);
    expect(plain([twice(w, w), twice(w, other), mixed(other), mixed(w)])).toEqual([6, 5, [3, 5], [6, 6]]);
  });

  test('takes its gradients from a registry, which can be extended', () => {
    const gradients = standardGradients
      .extend()
      .register('Round', ({ dy }) => dy, { replace: true })
      .register('Square', NOT_DIFFERENTIABLE, { replace: true });
    const inner = tw.traced((x) => tw.add(tw.round(x), tw.square(x)));
    const run = mode((x) => [grad(inner, { gradients })(x), grad(inner)(x)]);
    expect(plain(run(tensor(1.5)))).toEqual([1, 3]);
  });

  test.each([
    [({ dy }) => tw.sum(dy), 'the gradient of input 0 must be float32[2], got float32[]'],
    [({ dy }) => [dy, dy], 'expected at most 1 gradients'],
    [() => undefined, 'must be a tensor or null'],
  ])('a wrong gradient is reported with its op: %s', (gradient, message) => {
    const gradients = standardGradients.extend().register('Neg', gradient, { replace: true });
    const run = () => mode(grad(tw.neg, { gradients }))(tensor([1, 2]));
    expect(run).toThrow(message);
    expect(run).toThrow('gradient of Neg');
  });

  test('refuses an async callback, and other bad arguments', () => {
    const attempt = (action) => () => mode(action)(tensor([1, 2]));
    expect(attempt(() => new GradientTape().record(async () => 1))).toThrow('synchronous');
    expect(attempt((x) => valueAndGrad(async () => x, [x]))).toThrow('synchronous');
    expect(attempt((x) => valueAndGrad(() => x, [1]))).toThrow('tensors and variables, got 1');
    expect(attempt((x) => valueAndGrad(() => 1, [x]))).toThrow('must be a tensor');
    expect(attempt((x) => valueAndGrad(() => x, [x], { gradYs: [1, 2, 3] }))).toThrow(
      'must be float32[2], got float32[3]',
    );
    expect(attempt((x) => valueAndGrad(() => [x, x], [x], { gradYs: [x] }))).toThrow('each of the 2 ys');
  });

  const image = (x) => tw.reshape(x, [1, 2, 3, 2]);
  test.each(
    Object.entries({
      conv2d: (x) => tw.conv2d(image(x), tw.reshape(x, [1, 2, 2, 3]), 1, 'same'),
      depthwiseConv2d: (x) => tw.depthwiseConv2d(image(x), tw.reshape(x, [2, 1, 2, 3]), 1, 'same'),
      pools: (x) => tw.mul(tw.maxPool(image(x), 2, 1), tw.avgPool(image(x), 2, 1)),
      resize: (x) => tw.executeOp('ResizeNearestNeighbor', [image(x), [3, 5]])[0],
      softsign: (x) => tw.executeOp('Softsign', [x])[0],
      crossEntropy: (x) =>
        tw.executeOp('SparseSoftmaxCrossEntropyWithLogits', [tw.reshape(x, [3, 4]), tensor([0n, 3n, 1n])])[0],
      einsum: (x) =>
        tw.executeOp('Einsum', [tw.reshape(x, [2, 2, 3]), tw.reshape(x, [1, 4, 3])], {
          equation: '...ab,...cb->...a',
        })[0],
      prod: (x) => tw.prod(tw.reshape(x, [3, 4]), 0),
      topK: (x) => tw.executeOp('TopKV2', [tw.reshape(x, [3, 4]), 2])[0],
    }),
  )('the second derivative of %s matches finite differences', (_, fn) => {
    const x = f64(Array.from({ length: 12 }, (_, i) => Math.sin(3 * i + 1)));
    const steepness = (at) => tw.sum(tw.square(grad((v) => tw.sin(fn(v)))(at)));
    expectClose(mode(grad(steepness))(x), numericGradient(steepness, x));
  });
});

test('the types of gradients follow those of the sources', () => {
  const [w, x] = [new tw.Variable(1), tensor(1)];
  const { value, grads } = valueAndGrad(() => tw.mul(w, x), { w, pair: [w, x] });
  expectTypeOf(value).toEqualTypeOf<Tensor>();
  expectTypeOf(grads).toEqualTypeOf<{ w: Tensor | null; pair: [Tensor | null, Tensor | null] }>();
  expect(plain(grads)).toEqual({ w: 1, pair: [1, 1] });
});

test('a registry refuses a second gradient for an op, and what is no gradient', () => {
  expect(() => standardGradients.extend().register('Neg', ({ dy }) => dy)).toThrow('already has a gradient');
  expect(() => standardGradients.extend().register('Mine', null)).toThrow('a function or NOT_DIFFERENTIABLE');
});
