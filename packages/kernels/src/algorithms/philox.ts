// Philox 4x32-10 (Salmon and others, 2011), the counter-based generator behind TensorFlow's random ops.

const MULTIPLIER_A = 0xd2511f53;
const MULTIPLIER_B = 0xcd9e8d57;
const KEY_STEP_A = 0x9e3779b9;
const KEY_STEP_B = 0xbb67ae85;
const ROUNDS = 10;
/** The key under which a stateless op's seed is scrambled. */
const SEED_KEY = 0x02461e29_3ec8f720n;

/** The upper 32 bits of the product of two unsigned words. */
function multiplyHigh(a: number, b: number): number {
  const low = Math.imul(a & 0xffff, b & 0xffff) >>> 16;
  const middle = (Math.imul(a >>> 16, b & 0xffff) + low) | 0;
  const other = (Math.imul(a & 0xffff, b >>> 16) + (middle & 0xffff)) | 0;
  return (Math.imul(a >>> 16, b >>> 16) + (middle >>> 16) + (other >>> 16)) | 0;
}

/** A stream of 32-bit words: each value of a 128-bit counter gives a block of four, under a 64-bit key. */
export class Philox {
  /** The counter's low and high halves, then the key: the layout of a `tf.random.Generator`'s variable. */
  readonly state: BigUint64Array;
  private readonly words: Int32Array;
  private readonly block = new Uint32Array(4);
  private used = 4;

  constructor(counterLow: bigint, counterHigh: bigint, key: bigint) {
    this.state = BigUint64Array.of(counterLow, counterHigh, key);
    this.words = new Int32Array(this.state.buffer);
  }

  /** The stream of a stateless op. */
  static fromSeed(first: bigint, second: bigint): Philox {
    const mixer = new Philox(first, second, SEED_KEY);
    const key = mixer.next64();
    return new Philox(0n, mixer.next64(), key);
  }

  next(): number {
    if (this.used === 4) this.refill();
    return this.block[this.used++];
  }

  next64(): bigint {
    return BigInt(this.next()) | (BigInt(this.next()) << 32n);
  }

  /** The number of the next block, to which `seek` can add. */
  get position(): bigint {
    return this.state[0] | (this.state[1] << 64n);
  }

  /** Goes on from the start of a block. */
  seek(position: bigint): void {
    this.state[0] = position;
    this.state[1] = position >> 64n;
    this.used = 4;
  }

  /** Splits off the next `blocks` blocks as a stream of their own. */
  reserve(blocks: number | bigint): Philox {
    const reserved = new Philox(this.state[0], this.state[1], this.state[2]);
    this.seek(this.position + BigInt(blocks));
    return reserved;
  }

  private refill(): void {
    const { words, block } = this;
    let a = words[0];
    let b = words[1];
    let c = words[2];
    let d = words[3];
    let keyA = words[4];
    let keyB = words[5];
    for (let round = 0; round < ROUNDS; round++) {
      const nextA = multiplyHigh(MULTIPLIER_B, c) ^ b ^ keyA;
      const nextC = multiplyHigh(MULTIPLIER_A, a) ^ d ^ keyB;
      b = Math.imul(MULTIPLIER_B, c);
      d = Math.imul(MULTIPLIER_A, a);
      a = nextA;
      c = nextC;
      keyA = (keyA + KEY_STEP_A) | 0;
      keyB = (keyB + KEY_STEP_B) | 0;
    }
    block[0] = a;
    block[1] = b;
    block[2] = c;
    block[3] = d;
    this.used = 0;
    for (let i = 0; i < 4; i++) if (words[i]++ !== -1) break;
  }
}
