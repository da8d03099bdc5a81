// Random numbers. Given TensorFlow's seed, or its key and counter, each op draws TensorFlow's numbers.
import { type DType, invalidArgument, sizeOf, Tensor, type TypedArray } from '@tensorweave/tensor';
import {
  categorical,
  type Distribution,
  normal,
  shuffled,
  truncatedNormal,
  uniform,
  uniformBits,
  uniformIntegers,
} from '../algorithms/distributions.js';
import { Philox } from '../algorithms/philox.js';
import { defineFamily } from '../built-in.js';
import type { Kernel, KernelContext, KernelTable } from '../kernel.js';
import { variableOf } from '../resources.js';
import { bigintsOf, dimsFrom, requireDims, requireRank, scalarOf } from '../support/operands.js';
import { scalar } from '../support/results.js';

/** TensorFlow's numbers for algorithms. Like its CPU kernels, we have only Philox. */
const PHILOX = 1;
const AUTO_SELECT = 3;
/** A counter of two int64s, then a key of one. */
const STATE_SIZE = 3;
/** How far a stateful generator moves on for each sample. */
const BLOCKS_PER_SAMPLE = 256;

interface SeedAttrs {
  readonly seed: number | bigint;
  readonly seed2: number | bigint;
}

/** The stream that a node keeps between runs. Two seeds of 0 ask for an unpredictable one. */
function nodeStream({ seed, seed2 }: SeedAttrs, context: KernelContext): Philox {
  return context.state(() => {
    const [key, counter] =
      seed || seed2 ? [seed, seed2].map(BigInt) : crypto.getRandomValues(new BigUint64Array(2));
    return new Philox(0n, counter, key);
  });
}

function seededStream(seed: Tensor): Philox {
  requireDims(seed, [2], 'the seed');
  const [first, second] = seed.values as TypedArray;
  return Philox.fromSeed(BigInt(first), BigInt(second));
}

function requirePhilox(alg: Tensor): void {
  const id = scalarOf(alg, 'alg');
  if (id !== PHILOX && id !== AUTO_SELECT)
    throw invalidArgument(`alg must be ${PHILOX} (Philox) or ${AUTO_SELECT} (automatic), got ${id}`);
}

function keyedStream(key: Tensor, counter: Tensor, alg: Tensor): Philox {
  requirePhilox(alg);
  requireDims(key, [1], 'the key');
  if (requireRank(counter, 1, 'the counter')[0] < 2)
    throw invalidArgument(`the counter must have 2 elements or more, got ${counter.size}`);
  const [low, high] = bigintsOf(counter);
  return new Philox(low, high, bigintsOf(key)[0]);
}

function keyAndCounter(seed: Tensor): Tensor[] {
  const { state } = seededStream(seed);
  return [new Tensor('uint64', [1], state.slice(2)), new Tensor('uint64', [2], state.slice(0, 2))];
}

function drawStateful(distribution: Distribution, shape: Tensor, dtype: DType, stream: Philox): Tensor {
  const dims = dimsFrom(shape, dtype);
  return distribution(stream.reserve(sizeOf(dims) * BLOCKS_PER_SAMPLE), dtype, dims);
}

function stateful(distribution: Distribution): Kernel<SeedAttrs & { dtype: DType }> {
  return ([shape], attrs, context) =>
    drawStateful(distribution, shape, attrs.dtype, nodeStream(attrs, context));
}

function seeded(distribution: Distribution): Kernel<{ dtype: DType }> {
  return ([shape, seed], { dtype }) => distribution(seededStream(seed), dtype, dimsFrom(shape, dtype));
}

function keyed(distribution: Distribution): Kernel<{ dtype: DType }> {
  return ([shape, key, counter, alg], { dtype }) =>
    distribution(keyedStream(key, counter, alg), dtype, dimsFrom(shape, dtype));
}

function multinomialDims(logits: Tensor, numSamples: Tensor): number[] {
  const samples = scalarOf(numSamples, 'num_samples');
  if (samples < 0) throw invalidArgument(`num_samples must not be negative, got ${samples}`);
  return [requireRank(logits, 2, 'logits')[0], samples];
}

/** Moves the variable of a `tf.random.Generator` on by `delta` samples, and gives the state that it had. */
function skipAhead([handle, alg, delta]: readonly Tensor[]): Tensor {
  requirePhilox(alg);
  requireRank(delta, 0, 'delta');
  const variable = variableOf(handle);
  const before = variable.read();
  if (before.dtype !== 'int64' || before.rank !== 1 || before.size < STATE_SIZE) {
    throw invalidArgument(
      `the state must be an int64 vector of ${STATE_SIZE} elements or more, got ${before.dtype} of shape ${before.shape}`,
    );
  }
  const after = bigintsOf(before).slice();
  const stream = new Philox(after[0], after[1], after[2]);
  stream.reserve(BigInt.asUintN(64, bigintsOf(delta)[0] * BigInt(BLOCKS_PER_SAMPLE)));
  after.set(stream.state);
  variable.value = new Tensor('int64', before.dims, after);
  return new Tensor('int64', [STATE_SIZE], bigintsOf(before).slice(0, STATE_SIZE));
}

export const randomKernels: KernelTable = defineFamily({
  RandomUniform: stateful(uniform),
  RandomStandardNormal: stateful(normal),
  TruncatedNormal: stateful(truncatedNormal),
  RandomUniformInt: ([shape, minval, maxval], attrs, context) =>
    drawStateful(uniformIntegers(minval, maxval), shape, attrs.Tout, nodeStream(attrs, context)),
  RandomShuffle: ([x], attrs, context) => shuffled(x, (blocks) => nodeStream(attrs, context).reserve(blocks)),

  Multinomial([logits, numSamples], attrs, context) {
    const dims = multinomialDims(logits, numSamples);
    // Each sample takes two words, and each row is rounded up to four samples.
    const wordsPerRow = 8 * Math.ceil(dims[1] / 4);
    const stream = nodeStream(attrs, context).reserve(dims[0] * wordsPerRow * BLOCKS_PER_SAMPLE);
    return categorical(logits)(stream, attrs.output_dtype, dims);
  },

  StatelessRandomUniform: seeded(uniform),
  StatelessRandomNormal: seeded(normal),
  StatelessTruncatedNormal: seeded(truncatedNormal),
  StatelessRandomUniformFullInt: seeded(uniformBits),
  StatelessRandomUniformInt: (inputs, attrs, context) =>
    seeded(uniformIntegers(inputs[2], inputs[3]))(inputs, attrs, context),
  StatelessMultinomial: ([logits, numSamples, seed], { output_dtype }) =>
    categorical(logits)(seededStream(seed), output_dtype, multinomialDims(logits, numSamples)),

  StatelessRandomUniformV2: keyed(uniform),
  StatelessRandomNormalV2: keyed(normal),
  StatelessTruncatedNormalV2: keyed(truncatedNormal),
  StatelessRandomUniformFullIntV2: keyed(uniformBits),
  StatelessRandomUniformIntV2: (inputs, attrs, context) =>
    keyed(uniformIntegers(inputs[4], inputs[5]))(inputs, attrs, context),
  StatelessShuffle([x, key, counter, alg]) {
    const stream = keyedStream(key, counter, alg);
    return shuffled(x, () => stream);
  },

  StatelessRandomGetAlg: () => scalar('int32', PHILOX),
  StatelessRandomGetKeyCounter: ([seed]) => keyAndCounter(seed),
  StatelessRandomGetKeyCounterAlg: ([seed]) => [...keyAndCounter(seed), scalar('int32', PHILOX)],

  RngReadAndSkip: skipAhead,
  RngSkip(inputs) {
    skipAhead(inputs);
    return [];
  },
});
