// The discrete Fourier transform of any length in O(n log n), in float64. Complex numbers are stored as their two parts.
import { nextPowerOfTwo } from '@tensorweave/op-defs';
import { allocate } from '@tensorweave/tensor';
import type { Spend } from '../support/deadline.js';

/** Replaces x by X[k] = Σ x[j] · exp(-2πi jk / n). */
export type Transform = (data: Float64Array, spend: Spend) => void;

/** Puts each element at the index that has the bits of its own in reverse. */
function reverseBitOrder(data: Float64Array, n: number): void {
  for (let i = 1, j = 0; i < n; i++) {
    let bit = n >> 1;
    for (; j & bit; bit >>= 1) j ^= bit;
    j ^= bit;
    if (i >= j) continue;
    for (let part = 0; part < 2; part++) {
      const held = data[2 * i + part];
      data[2 * i + part] = data[2 * j + part];
      data[2 * j + part] = held;
    }
  }
}

function butterflies(data: Float64Array, n: number, roots: Float64Array, spend: Spend): void {
  for (let half = 2, step = n; half <= n; half *= 2, step >>= 1) {
    spend(n);
    for (let start = 0; start < 2 * n; start += 2 * half) {
      for (let a = start, b = start + half, root = 0; a < start + half; a += 2, b += 2, root += step) {
        const re = data[b] * roots[root] - data[b + 1] * roots[root + 1];
        const im = data[b] * roots[root + 1] + data[b + 1] * roots[root];
        data[b] = data[a] - re;
        data[b + 1] = data[a + 1] - im;
        data[a] += re;
        data[a + 1] += im;
      }
    }
  }
}

/** exp(-2πi k / n), for the first half of the circle. */
function rootsOfUnity(n: number): Float64Array {
  const roots = allocate('float64', n);
  for (let k = 0; k + 1 < n; k += 2) {
    // As a sine, the cosine of a right angle is exactly 0.
    roots[k] = Math.sin((Math.PI * (n / 2 - k)) / n);
    roots[k + 1] = -Math.sin((Math.PI * k) / n);
  }
  return roots;
}

/** Cooley and Tukey's algorithm, for a power of two. */
function radixTwo(n: number): Transform {
  const roots = rootsOfUnity(n);
  return (data, spend) => {
    reverseBitOrder(data, n);
    butterflies(data, n, roots, spend);
  };
}

/** Stores the first `count` products of `a` and `b`, having conjugated `a` if `sign` is -1. */
function multiply(out: Float64Array, a: Float64Array, sign: number, b: Float64Array, count: number): void {
  for (let i = 0; i < 2 * count; i += 2) {
    const re = a[i];
    const im = sign * a[i + 1];
    out[i] = re * b[i] - im * b[i + 1];
    out[i + 1] = re * b[i + 1] + im * b[i];
  }
}

/** Bluestein's algorithm: since 2jk = j² + k² - (k - j)², the transform is a convolution, which may be padded. */
function bluestein(n: number): Transform {
  const padded = nextPowerOfTwo(2 * n - 1);
  const [chirp, filter, work] = [n, padded, padded].map((size) => allocate('complex128', size));
  const transform = radixTwo(padded);
  for (let k = 0, square = 0; k < n; square = (square + 2 * k++ + 1) % (2 * n)) {
    const mirror = (padded - k) % padded;
    chirp[2 * k] = Math.cos((Math.PI * square) / n);
    chirp[2 * k + 1] = -Math.sin((Math.PI * square) / n);
    filter[2 * k] = filter[2 * mirror] = chirp[2 * k] / padded;
    filter[2 * k + 1] = filter[2 * mirror + 1] = chirp[2 * k + 1] / padded;
  }
  let isFilterReady = false;
  // Conjugating before and after makes the second transform an inverse one.
  return (data, spend) => {
    if (!isFilterReady) transform(filter, spend);
    isFilterReady = true;
    multiply(work.fill(0, 2 * n), data, 1, chirp, n);
    transform(work, spend);
    multiply(work, work, -1, filter, padded);
    transform(work, spend);
    multiply(data, work, -1, chirp, n);
  };
}

/** Prepares the transform of `n` elements, which can then be applied any number of times. */
export function planTransform(n: number): Transform {
  return n === nextPowerOfTwo(n) ? radixTwo(n) : bluestein(n);
}

/** The same for the inverse transform, which divides by `n`. */
export function planInverseTransform(n: number): Transform {
  const transform = planTransform(n);
  return (data, spend) => {
    for (let i = 1; i < data.length; i += 2) data[i] = -data[i];
    transform(data, spend);
    for (let i = 0; i < data.length; i++) data[i] /= i % 2 ? -n : n;
  };
}

/**
 * The transform of `n` real numbers, which are at the start of the data. It leaves there the bins from 0 to `n / 2`,
 * for which the data must have room. The others are their conjugates.
 */
export function planRealTransform(n: number): Transform {
  return n % 2 === 0 ? pairedTransform(n) : widenedTransform(n);
}

function widenedTransform(n: number): Transform {
  const transform = planTransform(n);
  const line = allocate('complex128', n);
  return (data, spend) => {
    line.fill(0);
    for (let i = 0; i < n; i++) line[2 * i] = data[i];
    transform(line, spend);
    data.set(line.subarray(0, n + 1));
  };
}

/** Takes neighbours for complex numbers, which halves the work, and then tells their two spectra apart by symmetry. */
function pairedTransform(n: number): Transform {
  const transform = planTransform(n / 2);
  const roots = rootsOfUnity(n);
  return (data, spend) => {
    transform(data, spend);
    data[n] = data[0] - data[1];
    data[0] += data[1];
    data[1] = data[n + 1] = 0;
    for (let a = 2, b = n - 2; a <= b; a += 2, b -= 2) {
      const evenRe = (data[a] + data[b]) / 2;
      const evenIm = (data[a + 1] - data[b + 1]) / 2;
      const oddRe = (data[a + 1] + data[b + 1]) / 2;
      const oddIm = (data[b] - data[a]) / 2;
      const re = oddRe * roots[a] - oddIm * roots[a + 1];
      const im = oddRe * roots[a + 1] + oddIm * roots[a];
      data[a] = evenRe + re;
      data[a + 1] = evenIm + im;
      data[b] = evenRe - re;
      data[b + 1] = im - evenIm;
    }
  };
}
