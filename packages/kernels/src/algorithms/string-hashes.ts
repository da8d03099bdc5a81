// The three 64-bit string hashes whose values are baked into trained models.

const wrap = (x: bigint): bigint => BigInt.asUintN(64, x);
const multiply = (a: bigint, b: bigint): bigint => BigInt.asUintN(64, a * b);
const rotateRight = (x: bigint, bits: bigint): bigint => (wrap(x) >> bits) | wrap(x << (64n - bits));
const shiftMix = (x: bigint): bigint => x ^ (x >> 47n);

/** The little-endian number in the `count` bytes from `at`, which are at most 4. */
function shortWord(bytes: Uint8Array, at: number, count: number): bigint {
  let value = 0;
  for (let i = count - 1; i >= 0; i--) value = value * 256 + bytes[at + i];
  return BigInt(value);
}

/** The little-endian number in the `count` bytes from `at`. */
function word(bytes: Uint8Array, at: number, count = 8): bigint {
  return shortWord(bytes, at, Math.min(count, 4)) | (shortWord(bytes, at + 4, count - 4) << 32n);
}

const K0 = 0xc3a5c85c97cb3127n;
const K1 = 0xb492b66fbe98f273n;
const K2 = 0x9ae16a3b2f90404fn;

function mixPair(u: bigint, v: bigint, factor: bigint): bigint {
  const a = shiftMix(multiply(u ^ v, factor));
  return multiply(shiftMix(multiply(v ^ a, factor)), factor);
}

function fingerprintUpTo16(s: Uint8Array, factor: bigint): bigint {
  const { length } = s;
  if (length >= 8) {
    const [a, b] = [word(s, 0) + K2, word(s, length - 8)];
    return mixPair(rotateRight(b, 37n) * factor + a, (rotateRight(a, 25n) + b) * factor, factor);
  }
  if (length >= 4) return mixPair(BigInt(length) + (word(s, 0, 4) << 3n), word(s, length - 4, 4), factor);
  if (length === 0) return K2;
  const [y, z] = [s[0] + (s[length >> 1] << 8), length + (s[length - 1] << 2)];
  return multiply(shiftMix(multiply(BigInt(y), K2) ^ multiply(BigInt(z), K0)), K2);
}

function fingerprintUpTo64(s: Uint8Array, factor: bigint): bigint {
  const { length } = s;
  const a = word(s, 0) * (length <= 32 ? K1 : K2);
  const [b, c, d] = [word(s, 8), word(s, length - 8) * factor, word(s, length - 16) * K2];
  const y = rotateRight(a + b, 43n) + rotateRight(c, 30n) + d;
  const z = mixPair(y, a + rotateRight(b + K2, 18n) + c, factor);
  if (length <= 32) return z;
  const [e, f] = [word(s, 16) * factor, word(s, 24)];
  const [g, h] = [(y + word(s, length - 32)) * factor, (z + word(s, length - 24)) * factor];
  return mixPair(rotateRight(e + f, 43n) + rotateRight(g, 30n) + h, e + rotateRight(f + a, 18n) + g, factor);
}

function mix32Bytes(s: Uint8Array, at: number, seedA: bigint, seedB: bigint): [bigint, bigint] {
  const [first, last] = [seedA + word(s, at), word(s, at + 24)];
  const sum = first + word(s, at + 8) + word(s, at + 16);
  return [wrap(sum + last), wrap(rotateRight(seedB + first + last, 21n) + rotateRight(sum, 44n) + first)];
}

function fingerprintLong(s: Uint8Array): bigint {
  const seed = 81n;
  let x = wrap(seed * K2 + word(s, 0));
  let y = wrap(seed * K1 + 113n);
  let z = multiply(shiftMix(wrap(y * K2 + 113n)), K2);
  let [v0, v1, w0, w1] = [0n, 0n, 0n, 0n];
  const round = (at: number, factor: bigint, weight: bigint): void => {
    x = multiply(rotateRight(x + y + v0 + word(s, at + 8), 37n), factor) ^ multiply(w1, weight);
    y = wrap(rotateRight(y + v1 + word(s, at + 48), 42n) * factor + v0 * weight + word(s, at + 40));
    z = multiply(rotateRight(z + w0, 33n), factor);
    [v0, v1] = mix32Bytes(s, at, v1 * factor, x + w0);
    [w0, w1] = mix32Bytes(s, at + 32, z + w1, y + word(s, at + 16));
    [x, z] = [z, x];
  };
  for (let at = 0; at + 64 < s.length; at += 64) round(at, K1, 1n);
  const factor = K1 + ((z & 0xffn) << 1n);
  w0 += BigInt((s.length - 1) & 63);
  v0 += w0;
  w0 += v0;
  round(s.length - 64, factor, 9n);
  return mixPair(mixPair(v0, w0, factor) + shiftMix(y) * K0 + z, mixPair(v1, w1, factor) + x, factor);
}

/** FarmHash's Fingerprint64. */
export function fingerprint64(bytes: Uint8Array): bigint {
  if (bytes.length > 64) return fingerprintLong(bytes);
  const factor = K2 + BigInt(2 * bytes.length);
  return bytes.length > 16 ? fingerprintUpTo64(bytes, factor) : fingerprintUpTo16(bytes, factor);
}

/** The fingerprint of a pair, from those of its two parts. */
export function combineFingerprints(first: bigint, second: bigint): bigint {
  const m = 0xc6a4a7935bd1e995n;
  const mixed = multiply(first ^ m ^ multiply(shiftMix(multiply(second, m)), m), m);
  return shiftMix(multiply(shiftMix(mixed), m));
}

/** MurmurHash64A, with TensorFlow's seed. */
export function murmurHash64(bytes: Uint8Array): bigint {
  const m = 0xc6a4a7935bd1e995n;
  const tail = bytes.length % 8;
  let hash = 0xdecafcaffen ^ multiply(BigInt(bytes.length), m);
  for (let at = 0; at < bytes.length - tail; at += 8) {
    hash = multiply(hash ^ multiply(shiftMix(multiply(word(bytes, at), m)), m), m);
  }
  if (tail > 0) hash = multiply(hash ^ word(bytes, bytes.length - tail, tail), m);
  return shiftMix(multiply(shiftMix(hash), m));
}

/** SipHash-2-4. */
export function sipHash64(bytes: Uint8Array, key0: bigint, key1: bigint): bigint {
  let [v0, v1] = [wrap(key0 ^ 0x736f6d6570736575n), wrap(key1 ^ 0x646f72616e646f6dn)];
  let [v2, v3] = [wrap(key0 ^ 0x6c7967656e657261n), wrap(key1 ^ 0x7465646279746573n)];
  const rounds = (count: number): void => {
    for (let i = 0; i < count; i++) {
      v0 = wrap(v0 + v1);
      v2 = wrap(v2 + v3);
      v1 = rotateRight(v1, 64n - 13n) ^ v0;
      v3 = rotateRight(v3, 64n - 16n) ^ v2;
      v0 = wrap(rotateRight(v0, 32n) + v3);
      v2 = wrap(v2 + v1);
      v3 = rotateRight(v3, 64n - 21n) ^ v0;
      v1 = rotateRight(v1, 64n - 17n) ^ v2;
      v2 = rotateRight(v2, 32n);
    }
  };
  for (let at = 0; at <= bytes.length; at += 8) {
    const left = bytes.length - at;
    const block = left >= 8 ? word(bytes, at) : word(bytes, at, left) | (BigInt(bytes.length & 0xff) << 56n);
    v3 ^= block;
    rounds(2);
    v0 ^= block;
  }
  v2 ^= 0xffn;
  rounds(4);
  return v0 ^ v1 ^ v2 ^ v3;
}
