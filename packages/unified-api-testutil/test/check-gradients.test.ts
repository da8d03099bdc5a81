import { NOT_DIFFERENTIABLE, standardGradients } from '@tensorweave/autodiff';
import { standardKernels } from '@tensorweave/kernels';
import { tensor } from '@tensorweave/tensor';
import * as tw from '@tensorweave/unified-api';
import { expect, test } from 'vitest';
import { checkGradients } from '../src/index.js';

const sin = (_, [x]) => [tw.sin(x)];
const product = (_, [a, b]) => [tw.mul(a, b)];
const replacing = (op, gradient) => ({
  gradients: standardGradients.extend().register(op, gradient, { replace: true }),
});
const mismatch = (message = '') =>
  expect.objectContaining({ name: 'MismatchError', message: expect.stringContaining(message) });

test.each(['float32', 'float64'])('passes right gradients in %s', (dtype) => {
  const model = (_, [a, b, i]) => [tw.tanh(tw.matMul(a, b)), null, tw.argMax(a), tw.gather(b, i)];
  const inputs = [
    tensor([[0.1, -0.7]], { dtype }),
    tensor([[2], [0.3]], { dtype }),
    tensor([1, 1], { dtype: 'int32' }),
  ];
  expect(() => checkGradients(model, inputs)).not.toThrow();
});

test('passes an unused input, a large one, and one that is passed twice', () => {
  const x = tensor([1e4, -3]);
  expect(() => checkGradients(product, [x, x, 5], { rtol: 1e-2 })).not.toThrow();
});

test.each([
  ['has the wrong sign', ({ dy, inputs: [x] }) => tw.neg(tw.mul(dy, tw.cos(x)))],
  ['is 1% off', ({ dy, inputs: [x] }) => tw.mul(tw.mul(dy, tw.cos(x)), 1.01)],
  ['ignores dy', ({ inputs: [x] }) => tw.cos(x)],
  ['takes dy in the wrong order', ({ dy, inputs: [x] }) => tw.mul(tw.reverse(dy, 0), tw.cos(x))],
  ['is missing', NOT_DIFFERENTIABLE],
])('fails on a gradient that %s', (_, gradient) => {
  expect(() => checkGradients(sin, [[0.1, 0.5]], replacing('Sin', gradient))).toThrow(mismatch('input 0'));
});

test('fails on a gradient that is wrong only when traced', () => {
  const options = replacing('Sin', ({ dy, inputs: [x] }) => (tw.isTracing() ? dy : tw.mul(dy, tw.cos(x))));
  expect(() => checkGradients(sin, [1], options)).toThrow(mismatch('traced on reference'));
});

test('fails on a wrong backward kernel', () => {
  const kernels = standardKernels.extend().register('TanhGrad', ([, dy]) => dy, { replace: true });
  expect(() => checkGradients((_, [x]) => [tw.tanh(x)], [[0, 1]], { kernels })).toThrow(
    mismatch('element [1]'),
  );
});

test('fails on a complex gradient that lacks its conjugate', () => {
  const z = tensor([{ re: 0.5, im: 1 }], { dtype: 'complex128' });
  checkGradients(sin, [z]);
  const options = replacing('Sin', ({ dy, inputs: [x] }) => tw.mul(dy, tw.cos(x)));
  expect(() => checkGradients(sin, [z], options)).toThrow(mismatch());
});

test('is sharper in double precision', () => {
  const options = replacing('Sin', ({ dy, inputs: [x] }) => tw.mul(tw.mul(dy, tw.cos(x)), 1.0001));
  checkGradients(sin, [0.5], options);
  expect(() => checkGradients(sin, [tensor(0.5, { dtype: 'float64' })], options)).toThrow(mismatch());
});

test('checks only the inputs in wrt', () => {
  const options = replacing('Mul', ({ dy, inputs: [, b] }) => [tw.mul(dy, b), dy]);
  checkGradients(product, [2, 3], { ...options, wrt: [0] });
  expect(() => checkGradients(product, [2, 3], { ...options, wrt: [1] })).toThrow(mismatch('input 1'));
});

test.each([
  [sin, [tensor(1, { dtype: 'int32' })], {}, /no float or complex input/],
  [(_, [x]) => [tw.less(x, 0)], [1], {}, /no float or complex output/],
  [sin, [1], { wrt: [1] }, /wrt has 1/],
  [sin, [1], { step: 0 }, /step must be/],
  [sin, [tensor(1, { dtype: 'float16' })], {}, /too coarse/],
  [(_, [x]) => [tw.sqrt(x)], [-1], {}, /not finite/],
])('refuses a check that would mean nothing (%#)', (model, inputs, options, message) => {
  expect(() => checkGradients(model, inputs, options)).toThrow(message);
});
