// Small non-cryptographic hashes. All fit in 30 bits, which engines store without allocating.

const MAX_SAMPLED_CHARACTERS = 256;
const float = new Float64Array(1);
const floatBits = new Int32Array(float.buffer);

export function mix(hash: number, next: number): number {
  const product = Math.imul(hash ^ next, 0x9e3779b1) + 0x7f4a7c15;
  return (product ^ (product >>> 15)) & 0x3fffffff;
}

export function hashString(text: string): number {
  const step = Math.ceil(text.length / MAX_SAMPLED_CHARACTERS);
  let hash = mix(0, text.length);
  for (let i = 0; i < text.length; i += step) hash = mix(hash, text.charCodeAt(i));
  return hash;
}

export function hashPrimitive(value: unknown): number {
  if (typeof value === 'string') return hashString(value);
  if (typeof value === 'boolean') return value ? 1 : 2;
  if (value == null) return 3;
  // NaN goes by its name because it has many bit patterns.
  if (typeof value !== 'number' || Number.isNaN(value)) return hashString(String(value));
  float[0] = value;
  return mix(mix(0, floatBits[1]), floatBits[0]);
}
