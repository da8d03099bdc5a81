// Inverse DCTs. JPEG leaves their rounding open, so each has the constants and the shifts of libjpeg-turbo's.

/** Turns the block of coefficients at `from` into a square of samples at `to`, in rows `stride` apart. */
export type Idct = (
  coefficients: Int16Array,
  from: number,
  samples: Uint8ClampedArray,
  to: number,
  stride: number,
) => void;

/** Fills `work`. Returns a mask of the columns that have anything under their first row. */
function dequantize(work: Int32Array, coefficients: Int16Array, from: number, factors: Int32Array): number {
  let busyColumns = 0;
  for (let x = 0; x < 8; x++) work[x] = Math.imul(coefficients[from + x], factors[x]);
  for (let i = 8; i < 64; i++) {
    const value = coefficients[from + i];
    work[i] = Math.imul(value, factors[i]);
    busyColumns |= ((value | -value) >>> 31) << (i & 7);
  }
  return busyColumns;
}

/** Multiplies by a constant in 256ths. Like libjpeg-turbo's SIMD code, it keeps only 14 bits of `value`. */
const times = (value: number, constant: number): number => (((value << 18) >> 18) * constant) >> 8;

/** The butterflies of Arai, Agui and Nakajima, in place, on eight values `step` apart. */
function fastPass(work: Int32Array, at: number, step: number): void {
  const sum04 = (work[at] + work[at + 4 * step]) | 0;
  const difference04 = (work[at] - work[at + 4 * step]) | 0;
  const sum26 = (work[at + 2 * step] + work[at + 6 * step]) | 0;
  const turned26 = (times(work[at + 2 * step] - work[at + 6 * step], 362) - sum26) | 0;

  const sum17 = (work[at + step] + work[at + 7 * step]) | 0;
  const difference17 = (work[at + step] - work[at + 7 * step]) | 0;
  const sum53 = (work[at + 5 * step] + work[at + 3 * step]) | 0;
  const difference53 = (work[at + 5 * step] - work[at + 3 * step]) | 0;
  const shared = times(difference53 + difference17, 473);
  const odd0 = (sum17 + sum53) | 0;
  const odd1 = (shared + times(difference53, -413) - difference53 - odd0) | 0;
  const odd2 = (times(sum17 - sum53, 362) - odd1) | 0;
  const odd3 = (shared - times(difference17, 277) - odd2) | 0;

  work[at] = sum04 + sum26 + odd0;
  work[at + step] = difference04 + turned26 + odd1;
  work[at + 2 * step] = difference04 - turned26 + odd2;
  work[at + 3 * step] = sum04 - sum26 + odd3;
  work[at + 4 * step] = sum04 - sum26 - odd3;
  work[at + 5 * step] = difference04 - turned26 - odd2;
  work[at + 6 * step] = difference04 + turned26 - odd1;
  work[at + 7 * step] = sum04 + sum26 - odd0;
}

/** TensorFlow's default, `INTEGER_FAST`. Its scaling is folded into the quantization, with two bits of fraction. */
function fastIdct(quantization: Uint16Array): Idct {
  const scale = (k: number): number => (k === 0 ? 1 : Math.SQRT2 * Math.cos((k * Math.PI) / 16));
  const factors = Int32Array.from(quantization, (step, i) =>
    Math.round((step * Math.round(2 ** 14 * scale(i >> 3) * scale(i & 7))) / 2 ** 12),
  );
  const work = new Int32Array(64);
  return (coefficients, from, samples, to, stride) => {
    const busyColumns = dequantize(work, coefficients, from, factors);
    for (let x = 0; x < 8; x++) {
      if (busyColumns & (1 << x)) fastPass(work, x, 8);
      else if (work[x] !== 0) for (let i = x + 8; i < 64; i += 8) work[i] = work[x];
    }
    for (let row = 0, at = to; row < 64; row += 8, at += stride) {
      fastPass(work, row, 1);
      for (let x = 0; x < 8; x++) samples[at + x] = ((work[row + x] << 16) >> 21) + 128;
    }
  };
}

/**
 * By the side of the result: the weights of the eight frequencies in each sample of its first half. The second half
 * mirrors it, with the odd frequencies negated. The first weight stands for 1.
 */
const WEIGHTS: Readonly<Record<number, readonly (readonly number[])[]>> = {
  8: [
    [8192, 11363, 10703, 9633, 8192, 6437, 4433, 2260],
    [8192, 9633, 4433, -2259, -8192, -11362, -10704, -6436],
    [8192, 6437, -4433, -11362, -8192, 2261, 10704, 9633],
    [8192, 2260, -10703, -6436, 8192, 9633, -4433, -11363],
  ],
  4: [
    [16384, 20995, 15137, 7373, 0, -4926, -6270, -4176],
    [16384, 8697, -15137, -17799, 0, 11893, 6270, -1730],
  ],
  2: [[32768, 29692, 0, -10426, 0, 6967, 0, -5906]],
};

/** Replaces eight values `step` apart with their weighted sums, rounded to drop `shift` bits. */
function accuratePass(work: Int32Array, weights: Int32Array, at: number, step: number, shift: number): void {
  const f0 = work[at];
  const f1 = work[at + step];
  const f2 = work[at + 2 * step];
  const f3 = work[at + 3 * step];
  const f4 = work[at + 4 * step];
  const f5 = work[at + 5 * step];
  const f6 = work[at + 6 * step];
  const f7 = work[at + 7 * step];
  const { imul } = Math;
  const half = 1 << (shift - 1);
  for (let w = 0, near = at, far = at + ((weights.length >> 2) - 1) * step; near < far; w += 8) {
    const even =
      imul(f0, weights[w]) + imul(f2, weights[w + 2]) + imul(f4, weights[w + 4]) + imul(f6, weights[w + 6]);
    const odd =
      imul(f1, weights[w + 1]) +
      imul(f3, weights[w + 3]) +
      imul(f5, weights[w + 5]) +
      imul(f7, weights[w + 7]);
    work[near] = (even + odd + half) >> shift;
    work[far] = (even - odd + half) >> shift;
    near += step;
    far -= step;
  }
}

/** `INTEGER_ACCURATE`, and the transforms that shrink a block. Two bits of fraction are kept between the passes. */
function accurateIdct(quantization: Uint16Array, side: number): Idct {
  const factors = Int32Array.from(quantization);
  const weights = Int32Array.from(WEIGHTS[side].flat());
  const weightBits = 31 - Math.clz32(weights[0]);
  const work = new Int32Array(64);
  return (coefficients, from, samples, to, stride) => {
    const busyColumns = dequantize(work, coefficients, from, factors);
    for (let x = 0; x < 8; x++) {
      if (busyColumns & (1 << x) || work[x] !== 0) accuratePass(work, weights, x, 8, weightBits - 2);
    }
    for (let y = 0; y < side; y++) {
      accuratePass(work, weights, 8 * y, 1, weightBits + 5);
      for (let x = 0; x < side; x++) samples[to + y * stride + x] = work[8 * y + x] + 128;
    }
  };
}

/** The transform whose result has a `side` of 1, 2, 4 or 8. */
export function idctFor(quantization: Uint16Array, side: number, isFast: boolean): Idct {
  if (side === 8 && isFast) return fastIdct(quantization);
  if (side > 1) return accurateIdct(quantization, side);
  return (coefficients, from, samples, to) => {
    samples[to] = ((coefficients[from] * quantization[0] + 4) >> 3) + 128;
  };
}
