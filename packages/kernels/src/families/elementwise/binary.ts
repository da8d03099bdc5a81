// Arithmetic on two operands, which broadcast.
import { invalidArgument, isFloating } from '@tensorweave/tensor';
import * as complex from '../../algorithms/complex.js';
import { addVariants } from '../../containers/variants.js';
import type { KernelTable } from '../../kernel.js';
import { binary, type ElementwiseKernel, unary } from '../../support/elementwise.js';
import { requireDims } from '../../support/operands.js';
import { joinBytes } from '../../support/strings.js';

function divisor<Integer extends number | bigint>(y: Integer): Integer {
  if (!y) throw invalidArgument('integer division by zero');
  return y;
}

function exponent<Integer extends number | bigint>(y: Integer): Integer {
  if (y < 0) throw invalidArgument(`an integer cannot be raised to a negative power, got ${y}`);
  return y;
}

function intPower(x: number, y: number): number {
  let power = 1;
  for (let bits = exponent(y), base = x; bits; bits >>>= 1, base = Math.imul(base, base)) {
    if (bits & 1) power = Math.imul(power, base);
  }
  return power;
}

function bigintPower(x: bigint, y: bigint): bigint {
  let power = 1n;
  for (let bits = exponent(y), base = x; bits; bits >>= 1n, base = BigInt.asIntN(64, base * base)) {
    if (bits & 1n) power = BigInt.asIntN(64, power * base);
  }
  return power;
}

/** Unlike `**`, C's `pow` gives 1 for a base of 1 whatever the exponent, and for -1 to an infinite one. */
function floatPower(x: number, y: number): number {
  return x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y;
}

/** The remainder that has the sign of the divisor. */
function floorMod(x: number, y: number): number {
  const remainder = x % y;
  return remainder !== 0 && remainder < 0 !== y < 0 ? remainder + y : remainder;
}

const bigintFloorMod = (x: bigint, y: bigint): bigint => ((x % divisor(y)) + y) % y;

export const add: ElementwiseKernel = binary({
  float32(out, start, end, x, i, xStep, y, j, yStep) {
    for (let k = start; k < end; k++, i += xStep, j += yStep) out[k] = x[i] + y[j];
  },
  float: (x, y) => x + y,
  int: (x, y) => x + y,
  bigint: (x, y) => x + y,
  complex: complex.add,
  string: (x, y) => joinBytes([x, y]),
});

export const subtract: ElementwiseKernel = binary({
  float32(out, start, end, x, i, xStep, y, j, yStep) {
    for (let k = start; k < end; k++, i += xStep, j += yStep) out[k] = x[i] - y[j];
  },
  float: (x, y) => x - y,
  int: (x, y) => x - y,
  bigint: (x, y) => x - y,
  complex: complex.subtract,
});

const multiply: ElementwiseKernel = binary({
  float32(out, start, end, x, i, xStep, y, j, yStep) {
    for (let k = start; k < end; k++, i += xStep, j += yStep) out[k] = x[i] * y[j];
  },
  float: (x, y) => x * y,
  int: Math.imul,
  bigint: (x, y) => x * y,
  complex: complex.multiply,
});

const divide = binary({
  float32(out, start, end, x, i, xStep, y, j, yStep) {
    for (let k = start; k < end; k++, i += xStep, j += yStep) out[k] = x[i] / y[j];
  },
  float: (x, y) => x / y,
  int: (x, y) => x / divisor(y),
  bigint: (x, y) => x / divisor(y),
  complex: complex.divide,
});

/** A quotient of floats is rounded to their dtype first, and only then to a whole number: 1 / 0.1 gives 10, not 9. */
function wholeQuotient(round: (x: number) => number, ofIntegers: ElementwiseKernel): ElementwiseKernel {
  const toWhole = unary({ float: round });
  return (inputs) => (isFloating(inputs[0].dtype) ? toWhole([divide(inputs)]) : ofIntegers(inputs));
}

const truncateMod = binary({
  float: (x, y) => x % y,
  int: (x, y) => x % divisor(y),
  bigint: (x, y) => x % divisor(y),
});

/** Keeps `x` unless `y` is strictly beyond it, so a NaN in `x` stays and one in `y` is ignored. */
const lesser = <Real>(x: Real, y: Real): Real => (y < x ? y : x);
const greater = <Real>(x: Real, y: Real): Real => (y > x ? y : x);

function bound(pick: typeof lesser): ElementwiseKernel {
  return binary({
    float: pick,
    int: pick,
    bigint: pick,
    complex: (x, y) => ({ re: pick(x.re, y.re), im: pick(x.im, y.im) }),
  });
}

const atMost = bound(lesser);
const atLeast = bound(greater);

export const elementwiseBinaryKernels: KernelTable = {
  Add: add,
  AddV2: add,
  Sub: subtract,
  Mul: multiply,
  Div: divide,
  RealDiv: divide,
  TruncateDiv: wholeQuotient(Math.trunc, divide),
  FloorDiv: wholeQuotient(
    Math.floor,
    binary({ int: (x, y) => Math.floor(x / divisor(y)), bigint: (x, y) => (x - bigintFloorMod(x, y)) / y }),
  ),
  Mod: truncateMod,
  TruncateMod: truncateMod,
  FloorMod: binary({ float: floorMod, int: (x, y) => floorMod(x, divisor(y)), bigint: bigintFloorMod }),
  Pow: binary({ float: floatPower, int: intPower, bigint: bigintPower, complex: complex.pow }),
  Atan2: binary({ float: Math.atan2 }),

  Maximum: binary({
    float32(out, start, end, x, i, xStep, y, j, yStep) {
      for (let k = start; k < end; k++, i += xStep, j += yStep) out[k] = Math.max(x[i], y[j]);
    },
    float: Math.max,
    int: Math.max,
    bigint: greater,
  }),
  Minimum: binary({
    float32(out, start, end, x, i, xStep, y, j, yStep) {
      for (let k = start; k < end; k++, i += xStep, j += yStep) out[k] = Math.min(x[i], y[j]);
    },
    float: Math.min,
    int: Math.min,
    bigint: lesser,
  }),
  SquaredDifference: binary({
    float32(out, start, end, x, i, xStep, y, j, yStep) {
      for (let k = start; k < end; k++, i += xStep, j += yStep) {
        const difference = Math.fround(x[i] - y[j]);
        out[k] = difference * difference;
      }
    },
    float: (x, y) => (x - y) * (x - y),
    int: (x, y) => Math.imul(x - y, x - y),
    bigint: (x, y) => (x - y) * (x - y),
    complex: (x, y) => ({ re: (x.re - y.re) ** 2 + (x.im - y.im) ** 2, im: 0 }),
  }),

  DivNoNan: binary({
    float: (x, y) => (y === 0 ? 0 : x / y),
    complex: (x, y) => (complex.isZero(y) ? complex.ZERO : complex.divide(x, y)),
  }),
  MulNoNan: binary({
    float: (x, y) => (y === 0 ? 0 : x * y),
    complex: (x, y) => (complex.isZero(y) ? complex.ZERO : complex.multiply(x, y)),
  }),
  Xdivy: binary({
    float: (x, y) => (x === 0 ? 0 : x / y),
    complex: (x, y) => (complex.isZero(x) ? complex.ZERO : complex.divide(x, y)),
  }),
  Xlogy: binary({
    float: (x, y) => (x === 0 ? 0 : x * Math.log(y)),
    complex: (x, y) => (complex.isZero(x) ? complex.ZERO : complex.multiply(x, complex.log(y))),
  }),
  Xlog1py: binary({
    float: (x, y) => (x === 0 ? 0 : x * Math.log1p(y)),
    complex: (x, y) => (complex.isZero(x) ? complex.ZERO : complex.multiply(x, complex.log1p(y))),
  }),

  ClipByValue([x, min, max]) {
    if (min.rank > 0) requireDims(min, x.dims, 'a clip_value_min that is not a scalar');
    if (max.rank > 0) requireDims(max, x.dims, 'a clip_value_max that is not a scalar');
    return atLeast([atMost([x, max]), min]);
  },

  AddN: (terms) =>
    terms.reduce((sum, term, i) => {
      requireDims(term, sum.dims, `input ${i}`);
      return sum.dtype === 'variant' ? addVariants(sum, term, add) : add([sum, term]);
    }),
};
