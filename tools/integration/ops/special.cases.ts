import { any, constant, f32, fed, op, program } from '../../oracle/cases.js';

const f64 = (dims, range) => any('float64', dims, range);

export default [
  ...['BesselI0', 'BesselI1', 'BesselI0e', 'BesselI1e', 'Lgamma', 'Digamma'].flatMap((name) => [
    op(name, [f32([2, 2], [0.2, 4])]),
    op(name, [f64([10], [-30, 30])]),
    op(name, [fed([0, 1, 2, -1, NaN])]),
  ]),
  ...['Erfinv', 'Ndtri'].flatMap((name) => [
    op(name, [f32([4], [0.05, 0.95])]),
    op(name, [fed([0, 1, -1, 2, 1e-4, 0.3, 0.999], 'float64')]),
  ]),
  op('Ndtri', [fed([1e-300], 'float64')]),
  ...['Igamma', 'Igammac', 'IgammaGradA', 'RandomGammaGrad'].flatMap((name) => [
    op(name, [f32([2, 1], [0.5, 4]), f32([3], [0.5, 6])]),
    op(name, [f64([8], [0.1, 30]), f64([8], [0.1, 30])]),
    op(name, [fed([1, 0, -1, 1]), fed([0, 1, 1, -1])]),
  ]),
  op('Polygamma', [fed([[0], [1], [3]]), f32([3], [0.5, 4])]),
  op('Polygamma', [fed([2, 0.5, -1], 'float64'), fed(-1.25, 'float64')]),
  op('Zeta', [f32([2, 1], [1.5, 4]), f32([3], [0.5, 4])]),
  op('Zeta', [fed([1, 0.5, 2, 3, 2.5, 3, 40], 'float64'), fed([1, 1, -1, -1, -0.5, -2.25, 1], 'float64')]),
  op('Betainc', [f32([4], [0.5, 4]), f32([4], [0.5, 4]), f32([4], [0.1, 0.9])]),
  op('Betainc', [f64([], [1, 20]), f64([6], [0.1, 20]), f64([6], [0, 1])]),
  op('Betainc', [fed([1, 1, 0, 1]), fed(2), fed([0, 1, 0.5, 2])]),
  op('Betainc', [f32([2]), f32([1]), f32([2])]),
  ...[1e-8, 1e-17, 1e-200].map((tiny) =>
    op('Betainc', [
      fed([tiny, 3 * tiny, 2], 'float64'),
      fed([2 * tiny, 5, tiny], 'float64'),
      fed([0.1, 0.9, 0.5], 'float64'),
    ]),
  ),
  ...['Igamma', 'Igammac'].map((name) =>
    op(name, [fed([1e-17, 1e-17, 2], 'float64'), fed([1e-17, 2, 1e-17], 'float64')]),
  ),
  ...(['float32', 'float64'] as const).map((dtype) =>
    program(`the steps of NextAfter in ${dtype}`, (add) => {
      const [x] = add('Identity', [fed([1, 1, -2, -2, 3, Number.NaN], dtype)]);
      const [steps] = add('Sub', [add('NextAfter', [x, fed([2, 0, 0, -9, 3, 1], dtype)])[0], x]);
      return add('Mul', [steps, constant(dtype === 'float32' ? 2 ** 23 : 2 ** 52, dtype)]);
    }),
  ),
];
