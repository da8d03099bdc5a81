import { any, f32, fed } from '../../oracle/cases.js';
import { twin } from '../../oracle/twins.js';
import { FLOATS } from './inputs.js';

const SEEDS = [7, [3, 4], -1, 2 ** 40, fed(5, 'int32'), fed([5, 6], 'int64'), [1, 2, 3], 0.5];

// With a seed, each gives the numbers of TensorFlow's stateless function.
// biome-ignore format: one case a line
export default [
  twin('randomUniform', 'lambda dims, low, high, dtype, seed: tf.random.stateless_uniform(dims, seeded(seed), low, high, dtype)', [
    ...SEEDS.map((seed) => [[3], 0, 1, 'float32', seed]),
    ...[...FLOATS, 'int32', 'int64', 'uint8', 'bool'].map((dtype) => [[4], 2, 9, dtype, 7]),
    [fed([2, 2], 'int32'), f32([2]), fed(5), 'float32', 7],
    [[2], [0, 10], [1, 20], 'float64', 7],
    [[0], 0, 1, 'float32', 7],
    [[], 0, 1, 'float32', 7],
    [[-1], 0, 1, 'float32', 7],
    [[2], 3, 3, 'int32', 7],
    [[2], 0, undefined, 'int32', 7],
  ]),
  twin('randomUniformInt', 'lambda dims, low, high, seed: tf.random.stateless_uniform(dims, seeded(seed), low, high, tf.int32)', [[[4], -5, 100, 7], [[4], 0, 1.5, 7]]),
  ...[['randomNormal', 'normal'], ['truncatedNormal', 'truncated_normal']].map(([name, python]) =>
    twin(name, `lambda dims, mean, std, dtype, seed: tf.random.stateless_${python}(dims, seeded(seed), mean, std, dtype)`, [
      ...[...FLOATS, 'int32'].map((dtype) => [[4], 1, 2, dtype, 7]),
      [[2, 2], f32([2]), f32([]), 'float32', [3, 4]],
      [[0], 0, 1, 'float32', 7],
    ])),
  twin('randomStandardNormal', 'lambda dims, dtype, seed: tf.random.stateless_normal(dims, seeded(seed), dtype=dtype)', [[[3], 'float64', 7]]),
  twin('multinomial', 'batched(2, lambda x, n, seed, normalized=False: tf.random.stateless_categorical(tf.math.log(x) if normalized else x, n, seeded(seed), tf.int32))', [
    ...['float32', 'float64', 'float16'].map((dtype) => [any(dtype, [2, 3]), 4, 7]),
    [fed([0.25, 0, 0.75]), 8, 7, true],
    [f32([3]), 0, 7],
    [f32([0, 3]), 2, 7],
    [f32([2, 0]), 2, 7],
    [f32([3]), -1, 7],
  ]),
  twin('randomShuffle', 'lambda x, seed: tf.random.experimental.stateless_shuffle(x, seeded(seed))', [[any('int32', [5, 2]), 7], [fed(['a', 'b', 'c'], 'string'), [3, 4]], [f32([0]), 7]]),
];
