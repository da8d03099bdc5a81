// Reads the weights of a TensorFlow.js model.
import {
  allocate,
  checkTensorSize,
  type DType,
  dtypeSize,
  errorAt,
  invalidArgument,
  type NumberArray,
  sizeOf,
  Tensor,
} from '@tensorweave/tensor';
import { viewOf } from '../bytes.js';
import { memoryOf, pendingTensor } from '../elements.js';
import { checkBytes, checkDims } from '../errors.js';
import type { Files } from '../sources/files.js';
import { confine } from '../sources/folder.js';
import { readShards, type Target } from './shards.js';

interface Weight {
  readonly name: string;
  readonly dtype: DType;
  readonly dims: readonly number[];
  /** The dtype of the bytes in the shard. */
  readonly stored: DType;
  /** For integers that stand for `min + scale * integer`. */
  readonly range?: { readonly min: number; readonly scale: number };
}

interface Group {
  readonly paths: readonly string[];
  readonly weights: readonly Weight[];
}

const DTYPES: readonly unknown[] = ['float32', 'int32', 'bool', 'complex64', 'string'];
const QUANTIZED_DTYPES: readonly unknown[] = ['uint8', 'uint16', 'float16'];

function parseWeight(entry: unknown): Weight {
  const { name, dtype, shape, quantization } = Object(entry);
  if (typeof name !== 'string' || !Array.isArray(shape))
    throw invalidArgument('a weight lacks its "name" or "shape"');
  if (!DTYPES.includes(dtype))
    throw invalidArgument(`weight "${name}" has the unknown dtype ${JSON.stringify(dtype)}`);
  const dims = checkDims(shape);
  checkTensorSize(dtype, sizeOf(dims));
  if (!quantization) return { name, dtype, dims, stored: dtype };
  const { dtype: stored, min, scale } = quantization;
  const hasRange = typeof min === 'number' && typeof scale === 'number';
  const canQuantize = dtype === 'float32' || (dtype === 'int32' && stored !== 'float16');
  if (!canQuantize || !QUANTIZED_DTYPES.includes(stored) || (stored !== 'float16' && !hasRange)) {
    throw invalidArgument(
      `weight "${name}" must be quantized as float16, or as uint8 or uint16 with a min and a scale`,
    );
  }
  return { name, dtype, dims, stored, range: stored === 'float16' ? undefined : { min, scale } };
}

function parseManifest(manifest: unknown): Group[] {
  if (!Array.isArray(manifest)) throw invalidArgument('"weightsManifest" must be a list');
  return manifest.map((group) => {
    const { paths, weights } = Object(group);
    if (
      !Array.isArray(paths) ||
      !paths.every((path) => typeof path === 'string') ||
      !Array.isArray(weights)
    ) {
      throw invalidArgument('each group in "weightsManifest" must have lists of "paths" and "weights"');
    }
    return { paths: paths.map(confine), weights: weights.map(parseWeight) };
  });
}

/** By name. Each gives its weight once all targets are filled. */
type PendingWeights = Map<string, () => Tensor>;

function* stringTargets({ name, dims }: Weight, pending: PendingWeights): Generator<Target> {
  const strings = allocate('string', sizeOf(dims));
  const length = new Uint8Array(4);
  for (let i = 0; i < strings.length; i++) {
    yield { weight: name, bytes: length };
    strings[i] = allocate('uint8', viewOf(length).getUint32(0, true));
    yield { weight: name, bytes: strings[i] };
  }
  pending.set(name, () => new Tensor('string', dims, strings));
}

function numberTarget({ name, dtype, dims, stored, range }: Weight, pending: PendingWeights): Target {
  const { bytes, finish } = pendingTensor(stored, dims);
  pending.set(name, () => {
    const values = finish().values as NumberArray;
    return new Tensor(dtype, dims, range ? dequantize(values, dtype, range.min, range.scale) : values);
  });
  return { weight: name, bytes };
}

function* targetsOf(weights: readonly Weight[], pending: PendingWeights): Generator<Target> {
  for (const weight of weights) {
    if (weight.dtype === 'string') yield* stringTargets(weight, pending);
    else yield numberTarget(weight, pending);
  }
}

function dequantize(codes: NumberArray, dtype: DType, min: number, scale: number): NumberArray {
  const values = allocate(dtype, codes.length) as NumberArray;
  if (dtype === 'int32')
    for (let i = 0; i < codes.length; i++) values[i] = Math.round(codes[i] * scale + min);
  else for (let i = 0; i < codes.length; i++) values[i] = codes[i] * scale + min;
  return values;
}

/** `name` is that of the model.json, for messages. */
export async function readWeights(
  manifest: unknown,
  files: Files,
  name: string,
): Promise<Map<string, Tensor>> {
  let groups: Group[];
  try {
    groups = parseManifest(manifest ?? []);
  } catch (cause) {
    throw errorAt(name, cause);
  }
  const weights = groups.flatMap((group) => group.weights);
  const sum = (bytesOf: (weight: Weight) => number): number =>
    weights.reduce((total, weight) => total + bytesOf(weight), 0);
  checkBytes(
    'maxWeightBytes',
    `the content of ${name}`,
    sum(({ dtype, dims }) => memoryOf(dtype, dims)),
  );
  files.expect(sum(({ stored, dims }) => sizeOf(dims) * (dtypeSize(stored) || 4)));
  const pending: PendingWeights = new Map();
  const shardGroups = groups.map(({ paths, weights }) => ({
    paths,
    targets: targetsOf(weights, pending),
    hasFixedLayout: weights.every(({ dtype }) => dtype !== 'string'),
  }));
  await readShards(shardGroups, files);
  const results = new Map<string, Tensor>();
  for (const [weight, finish] of pending) {
    results.set(weight, finish());
    // Lets go of quantized bytes one weight at a time.
    pending.delete(weight);
  }
  return results;
}
