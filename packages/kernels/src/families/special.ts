// Special functions. Each is worked in float64, whatever the dtype.
import { allocate, sizeOf } from '@tensorweave/tensor';
import { scaledBesselI } from '../algorithms/bessel.js';
import { inverseErf, normalQuantile } from '../algorithms/error-function.js';
import { digamma, logGamma, polygamma, zeta } from '../algorithms/gamma.js';
import {
  gammaSampleSlope,
  incompleteBeta,
  lowerGamma,
  lowerGammaSlope,
  upperGamma,
} from '../algorithms/incomplete-gamma.js';
import { defineFamily } from '../built-in.js';
import type { Kernel, KernelTable } from '../kernel.js';
import { deadlineMeter } from '../support/deadline.js';
import { binary, type ElementwiseKernel, unary } from '../support/elementwise.js';
import { broadcastTo } from '../support/move.js';
import { numbersOf, requireDims } from '../support/operands.js';
import { fromNumbers } from '../support/results.js';

/** The float after `x` in the direction of `y`. Floats of one sign are in the order of their bits. */
function nextAfter(ArrayType: typeof Float32Array | typeof Float64Array): ElementwiseKernel {
  const float = new ArrayType(8 / ArrayType.BYTES_PER_ELEMENT);
  const bits = new BigInt64Array(float.buffer);
  return binary({
    float(x, y) {
      if (!(x < y || x > y)) return x === y ? y : Number.NaN;
      float[0] = x || 0 * Math.sign(y);
      bits[0] += x === 0 || x < y === x > 0 ? 1n : -1n;
      return float[0];
    },
  });
}

/** The work of an element that is the sum of a series. */
const SERIES_WORK = 64;

const iterative =
  (float: (a: number, b: number) => number): Kernel<unknown> =>
  (inputs, _, context) => {
    const spend = deadlineMeter(context);
    return binary({
      float(a, b) {
        spend(SERIES_WORK);
        return float(a, b);
      },
    })(inputs);
  };

export const specialKernels: KernelTable = defineFamily({
  BesselI0: unary({ float: (x) => scaledBesselI(0, x) * Math.exp(Math.abs(x)) }),
  BesselI1: unary({ float: (x) => scaledBesselI(1, x) * Math.exp(Math.abs(x)) }),
  BesselI0e: unary({ float: (x) => scaledBesselI(0, x) }),
  BesselI1e: unary({ float: (x) => scaledBesselI(1, x) }),
  Erfinv: unary({ float: inverseErf }),
  Ndtri: unary({ float: normalQuantile }),
  Lgamma: unary({ float: logGamma }),
  Digamma: unary({ float: digamma }),
  Polygamma: iterative(polygamma),
  Zeta: iterative(zeta),
  Igamma: iterative(lowerGamma),
  Igammac: iterative(upperGamma),
  IgammaGradA: iterative(lowerGammaSlope),
  RandomGammaGrad: iterative(gammaSampleSlope),
  NextAfter: (inputs, { T }) => nextAfter(T === 'float32' ? Float32Array : Float64Array)(inputs),

  Betainc(inputs, _, context) {
    const spend = deadlineMeter(context);
    const { dtype, dims } = inputs.find(({ rank }) => rank > 0) ?? inputs[0];
    const [a, b, x] = inputs.map((input) => {
      if (input.rank > 0) requireDims(input, dims, 'each of a, b and x that is not a scalar');
      return numbersOf(broadcastTo(input, dims));
    });
    const out = allocate('float64', sizeOf(dims)).map((_, i) => {
      spend(SERIES_WORK);
      return incompleteBeta(a[i], b[i], x[i]);
    });
    return fromNumbers(dtype, dims, out);
  },
});
