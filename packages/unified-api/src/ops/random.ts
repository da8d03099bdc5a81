// Random numbers. With a seed, an op gives the same numbers on every call, eagerly and traced: those of TensorFlow's
// stateless op. With none, every call gives new ones, also every call of a traced function.
import type { AttrsLike } from '@tensorweave/op-defs';
import { checkDType, type DType, isInteger, type Tensor } from '@tensorweave/tensor';
import { convertToTensor, executeOp, op } from '../execute.js';
import type { TensorLike } from '../values.js';
import { flag } from './checks.js';
import { add, mul, sub } from './elementwise-binary.js';
import { log } from './elementwise-unary.js';
import { argumentError, asBatch, type ShapeArgument, shapeInput } from './support.js';

/** A whole number, or two. It may be an integer tensor, such as a step counter, so that calls of one trace differ. */
export type Seed = TensorLike;

function seedInput(seed: Seed): Tensor {
  if (typeof seed === 'boolean') throw argumentError(`a seed is a whole number, or two, got ${seed}`);
  const given = convertToTensor(seed, 'int64');
  if (given.shape.rank !== null) return given.shape.rank === 0 ? op('Pack', [given, 0]) : given;
  return op('Pad', [op('Reshape', [given, [-1]]), [[0, sub(2, op('Size', [given]))]]]);
}

const isAbsent = (seed: Seed | null | undefined): seed is null | undefined =>
  seed === undefined || seed === null;

function draw(
  [stateful, stateless]: readonly [string, string],
  shape: ShapeArgument,
  attrs: AttrsLike,
  seed: Seed | undefined,
): Tensor {
  const dims = shapeInput(shape);
  return isAbsent(seed) ? op(stateful, [dims], attrs) : op(stateless, [dims, seedInput(seed)], attrs);
}

function scaled(unit: Tensor, scale: TensorLike, offset: TensorLike): Tensor {
  const stretched = scale === 1 ? unit : mul(unit, scale);
  return offset === 0 ? stretched : add(stretched, offset);
}

/** Uniform in `[min, max)`. The dtype may be a float, for which `max` is 1 by default, int32 or int64. */
export function randomUniform(
  shape: ShapeArgument,
  min: TensorLike = 0,
  max?: TensorLike,
  dtype: DType = 'float32',
  seed?: Seed,
): Tensor {
  if (isInteger(checkDType(dtype))) {
    if (max === undefined) throw argumentError(`random ${dtype} values need a max`);
    return isAbsent(seed)
      ? op('RandomUniformInt', [shapeInput(shape), min, max], { Tout: dtype })
      : op('StatelessRandomUniformInt', [shapeInput(shape), seedInput(seed), min, max], { dtype });
  }
  const top = max === undefined ? 1 : max;
  const width =
    typeof min === 'number' && typeof top === 'number' ? top - min : sub(convertToTensor(top, dtype), min);
  return scaled(draw(['RandomUniform', 'StatelessRandomUniform'], shape, { dtype }, seed), width, min);
}

/** int32 values, uniform in `[min, max)`. */
export function randomUniformInt(
  shape: ShapeArgument,
  min: TensorLike,
  max: TensorLike,
  seed?: Seed,
): Tensor {
  return randomUniform(shape, min, max, 'int32', seed);
}

/** Normally distributed. */
export function randomNormal(
  shape: ShapeArgument,
  mean: TensorLike = 0,
  stdDev: TensorLike = 1,
  dtype: DType = 'float32',
  seed?: Seed,
): Tensor {
  return scaled(
    draw(['RandomStandardNormal', 'StatelessRandomNormal'], shape, { dtype }, seed),
    stdDev,
    mean,
  );
}

/** Normally distributed, with mean 0 and standard deviation 1. */
export function randomStandardNormal(shape: ShapeArgument, dtype?: DType, seed?: Seed): Tensor {
  return randomNormal(shape, 0, 1, dtype, seed);
}

/** Like `randomNormal`, with any value more than two standard deviations out drawn again. */
export function truncatedNormal(
  shape: ShapeArgument,
  mean: TensorLike = 0,
  stdDev: TensorLike = 1,
  dtype: DType = 'float32',
  seed?: Seed,
): Tensor {
  return scaled(draw(['TruncatedNormal', 'StatelessTruncatedNormal'], shape, { dtype }, seed), stdDev, mean);
}

/** Draws int32 class indices from each row of `logits`, which with `normalized` are probabilities. */
export function multinomial(
  logits: TensorLike,
  sampleCount: TensorLike,
  seed?: Seed,
  normalized = false,
): Tensor {
  const attrs = { output_dtype: 'int32' };
  return asBatch(flag(normalized, 'normalized') ? log(logits) : convertToTensor(logits), 2, (rows) =>
    isAbsent(seed)
      ? op('Multinomial', [rows, sampleCount], attrs)
      : op('StatelessMultinomial', [rows, sampleCount, seedInput(seed)], attrs),
  );
}

/** TensorFlow's number for the Philox algorithm. */
const PHILOX = 1;

/** The rows of `x` in a random order. */
export function randomShuffle(x: TensorLike, seed?: Seed): Tensor {
  if (isAbsent(seed)) return op('RandomShuffle', [x]);
  return op('StatelessShuffle', [x, ...executeOp('StatelessRandomGetKeyCounter', [seedInput(seed)]), PHILOX]);
}
