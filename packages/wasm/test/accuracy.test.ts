import { tensor } from '@tensorweave/tensor';
import { expect, test } from 'vitest';
import { floats, ints, run, sketch } from './sketch.js';

const { NaN: nan, POSITIVE_INFINITY: inf } = Number;
const SMALLEST_NORMAL = 2 ** -126;

function apply(op, values) {
  return [
    ...run(
      sketch((s) => s.op(op, [s.input([values.length])])),
      [tensor(values)],
    )[0].values,
  ];
}

/** By its series, whose terms are all positive. */
function erf(x) {
  let sum = 0;
  for (let n = 0, term = x; n < 200; term *= (2 * x * x) / (2 * ++n + 1)) sum += term;
  return Math.abs(x) > 6 ? Math.sign(x) : (2 / Math.sqrt(Math.PI)) * Math.exp(-x * x) * sum;
}

/** By its continued fraction, where 1 - erf would cancel. */
function erfc(x) {
  let fraction = x;
  for (let n = 200; n > 0; n--) fraction = x + n / 2 / fraction;
  return x < 2 ? 1 - erf(x) : Math.exp(-x * x) / Math.sqrt(Math.PI) / fraction;
}

const FUNCTIONS = {
  Exp: Math.exp,
  Expm1: Math.expm1,
  Log: Math.log,
  Log1p: Math.log1p,
  Tanh: Math.tanh,
  Sin: Math.sin,
  Cos: Math.cos,
  Tan: Math.tan,
  Erf: erf,
  Erfc: erfc,
  Sigmoid: (x) => 1 / (1 + Math.exp(-x)),
  Softplus: (x) => Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x))),
};

// Every order of magnitude, and more densely where these functions bend.
const SAMPLES = Array.from({ length: 4000 }, (_, i) => [
  2 ** (i / 14.5 - 148),
  i / 43,
  i / 997,
  1 + (i - 2000) / 1e7,
])
  .flat()
  .flatMap((x) => [Math.fround(x), Math.fround(-x)]);

test.each(Object.keys(FUNCTIONS))('%s has a small relative error everywhere, also near zero', (op) => {
  const errors = apply(op, SAMPLES).map((actual, i) => {
    const expected = Math.fround(FUNCTIONS[op](SAMPLES[i]));
    const isSame = Object.is(actual, expected) || Math.abs(actual - expected) <= 1.5 * SMALLEST_NORMAL;
    return isSame ? 0 : Math.abs(actual / expected - 1);
  });
  expect(errors.reduce((worst, error) => Math.max(worst, error))).toBeLessThan(6e-7);
});

test.each([
  ['Exp', [nan, inf, 0, 1]],
  ['Expm1', [nan, inf, -1, 0]],
  ['Log', [nan, inf, nan, -inf]],
  ['Log1p', [nan, inf, nan, 0]],
  ['Tanh', [nan, 1, -1, 0]],
  ['Sin', [nan, nan, nan, 0]],
  ['Cos', [nan, nan, nan, 1]],
  ['Erf', [nan, 1, -1, 0]],
  ['Erfc', [nan, 0, 2, 1]],
  ['Sigmoid', [nan, 1, 0, 0.5]],
  ['Relu', [nan, inf, 0, 0]],
  ['Relu6', [nan, 6, 0, 0]],
])('%s of NaN, the infinities and zero', (op, expected) => {
  expect(apply(op, [nan, inf, -inf, 0])).toEqual(expected);
});

test('Sin keeps the sign of zero', () => {
  expect(apply('Sin', [-0])).toEqual([-0]);
});

/** `Pow` of every base to every exponent, each as `[base, exponent, result]`. */
function powers(bases, exponents) {
  const [rows, columns] = [bases.length, exponents.length];
  const region = sketch((s) => s.op('Pow', [s.input([rows, 1]), s.input([columns])], [rows, columns]));
  const [x, y] = [tensor(bases, { shape: [rows, 1] }), tensor(exponents)];
  const [{ values }] = run(region, [x, y]);
  return Array.from(values, (result, i) => [
    x.values[Math.floor(i / columns)],
    y.values[i % columns],
    result,
  ]);
}

test('Pow is within a unit in the last place, up to the ends of the range', () => {
  const bases = SAMPLES.filter((x, i) => x > 0 && i % 11 === 0);
  const wrong = powers(bases, [0.01, 1 / 2.2, 2.4, -7.3, 19.5, 250, -1e5, 3e6]).filter(([x, y, result]) => {
    const expected = Math.fround(x ** y);
    return result !== expected && !(Math.abs(result - expected) <= Math.max(expected * 2 ** -23, 2 ** -149));
  });
  expect(wrong).toEqual([]);
});

test("Pow has C's special cases, and is exact where the result can be", () => {
  const bothSigns = (values) => values.flatMap((x) => [x, -x]);
  const bases = bothSigns([0, 1, 0.25, 4, 9, 10, inf, nan]);
  const exponents = bothSigns([0, 0.5, 1, 2, 3, 7, 2 ** 24 - 1, 2 ** 30, inf, nan]);
  const cPow = (x, y) => (x === 1 || (x === -1 && Math.abs(y) === inf) ? 1 : x ** y);
  const results = powers(bases, exponents);
  expect(results).toEqual(results.map(([x, y]) => [x, y, Math.fround(cPow(x, y))]));
});

test.each(['uint8', 'int32'])('ResizeBilinear reads an image of %s as its floats', (dtype) => {
  const resize = (T, size) => {
    const image = tensor([0, 255, 7, 130, 200, 1], { dtype: T, shape: [1, 2, 3, 1] });
    const region = sketch((s) =>
      s.op('ResizeBilinear', [s.input(image.dims, T), ints(size)], [1, ...size, 1]),
    );
    return run(region, [image])[0].values;
  };
  expect(resize(dtype, [3, 7])).toEqual(resize('float32', [3, 7]));
  expect(resize(dtype, [2, 3])).toEqual(Float32Array.of(0, 255, 7, 130, 200, 1));
});

test.each(['Maximum', 'Minimum'])('%s passes on a NaN from either operand', (op) => {
  const region = sketch((s) => {
    const [x, y] = [s.input([2]), s.input([2])];
    return [s.op(op, [x, y]), s.op(op, [floats(1), x], [2]), s.op(op, [y, floats(nan)])];
  });
  const results = run(region, [tensor([nan, 1]), tensor([1, nan])]);
  expect(results.flatMap(({ values }) => [...values])).toEqual([nan, nan, nan, 1, nan, nan]);
});

test.each([[[2 ** 21]], [[2 ** 17, 16]]])('a long sum down %j does not drift', (dims) => {
  const region = sketch((s) => s.op('Mean', [s.input(dims), ints([0])], dims.slice(1)));
  const [mean] = run(region, [tensor(new Float32Array(2 ** 21).fill(0.1), { shape: dims })]);
  expect(mean.values[0]).toBeCloseTo(0.1, 5);
});
