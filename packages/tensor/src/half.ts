// float16 and bfloat16: conversion to and from their bits, rounding to nearest with ties to even.

const float = new Float32Array(1);
const bits = new Uint32Array(float.buffer);

const FLOAT16_INFINITY = 0x7c00;
const FLOAT16_NAN = 0x7e00;
/** Halfway between the greatest float16 and the next power of two. */
const FLOAT16_OVERFLOW = 65520;
const FLOAT16_MIN_EXPONENT = -14;

/** What a significand's last bit is worth, by exponent field. `**` would take 50 ns for each element. */
const FLOAT16_STEPS = /* @__PURE__ */ Float64Array.from(
  { length: 0x1f },
  (_, field) => 2 ** (Math.max(field, 1) - 25),
);

function float16ToBits(value: number): number {
  if (Number.isNaN(value)) return FLOAT16_NAN;
  const sign = value < 0 || Object.is(value, -0) ? 0x8000 : 0;
  const magnitude = Math.abs(value);
  if (magnitude >= FLOAT16_OVERFLOW) return sign | FLOAT16_INFINITY;
  float[0] = magnitude;
  const exponent = Math.max((bits[0] >>> 23) - 127, FLOAT16_MIN_EXPONENT);
  // Adding 2^52 leaves no room for a fraction, so the hardware rounds it, ties to even.
  const significand = magnitude / FLOAT16_STEPS[exponent - FLOAT16_MIN_EXPONENT + 1] + 2 ** 52 - 2 ** 52;
  // The significand's leading bit, and any carry out of it, add to the exponent field.
  return sign | (((exponent - FLOAT16_MIN_EXPONENT) << 10) + significand);
}

function float16FromBits(half: number): number {
  // Weights have random signs, so a branch would be mispredicted.
  const sign = 1 - ((half >> 14) & 2);
  const exponent = (half >> 10) & 0x1f;
  const fraction = half & 0x3ff;
  if (exponent === 0x1f) return fraction ? Number.NaN : sign * Number.POSITIVE_INFINITY;
  return sign * FLOAT16_STEPS[exponent] * (exponent === 0 ? fraction : fraction + 0x400);
}

function bfloat16ToBits(value: number): number {
  if (Number.isNaN(value)) return 0x7fc0;
  float[0] = value;
  return (bits[0] + 0x7fff + ((bits[0] >>> 16) & 1)) >>> 16;
}

function bfloat16FromBits(half: number): number {
  bits[0] = half << 16;
  return float[0];
}

export const HALF_FORMATS = {
  float16: { toBits: float16ToBits, fromBits: float16FromBits },
  bfloat16: { toBits: bfloat16ToBits, fromBits: bfloat16FromBits },
} as const;

export function isHalf(dtype: string): dtype is keyof typeof HALF_FORMATS {
  return dtype === 'float16' || dtype === 'bfloat16';
}

/** Rounds each value in place to the nearest one that `dtype` can hold. */
export function roundToHalf(dtype: keyof typeof HALF_FORMATS, values: Float32Array): void {
  const { toBits, fromBits } = HALF_FORMATS[dtype];
  for (let i = 0; i < values.length; i++) values[i] = fromBits(toBits(values[i]));
}
