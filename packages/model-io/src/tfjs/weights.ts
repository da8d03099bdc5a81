// Reads the weights of a TensorFlow.js model. A group's shards are one stream of bytes, cut anywhere.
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
import { checkBytes, dataLoss, listNames } from '../errors.js';
import { checkDims } from '../formats/messages.js';
import type { Files } from '../sources/files.js';
import { confine } from '../sources/folder.js';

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

/** Yields each array that the next bytes of the stream must fill. */
type Decoder<Result> = Generator<Uint8Array, Result, void>;

function* decodeStrings(dims: readonly number[]): Decoder<Tensor> {
  const strings = allocate('string', sizeOf(dims));
  const length = new Uint8Array(4);
  for (let i = 0; i < strings.length; i++) {
    yield length;
    strings[i] = allocate('uint8', viewOf(length).getUint32(0, true));
    yield strings[i];
  }
  return new Tensor('string', dims, strings);
}

function* decodeWeight({ dtype, dims, stored, range }: Weight): Decoder<Tensor> {
  if (dtype === 'string') return yield* decodeStrings(dims);
  const pending = pendingTensor(stored, dims);
  yield pending.bytes;
  const values = pending.finish().values as NumberArray;
  return new Tensor(dtype, dims, range ? dequantize(values, dtype, range.min, range.scale) : values);
}

function dequantize(codes: NumberArray, dtype: DType, min: number, scale: number): NumberArray {
  const values = allocate(dtype, codes.length) as NumberArray;
  if (dtype === 'int32')
    for (let i = 0; i < codes.length; i++) values[i] = Math.round(codes[i] * scale + min);
  else for (let i = 0; i < codes.length; i++) values[i] = codes[i] * scale + min;
  return values;
}

function* decodeGroup(group: Group, results: Map<string, Tensor>): Decoder<void> {
  for (const weight of group.weights) results.set(weight.name, yield* decodeWeight(weight));
}

async function readGroup(group: Group, files: Files, results: Map<string, Tensor>): Promise<void> {
  const decoder = decodeGroup(group, results);
  let wanted = decoder.next().value;
  for (const path of group.paths) {
    const found = await files.with(path, async (file) => {
      await file.refusePointer();
      for (let position = 0; wanted; wanted = decoder.next().value) {
        const count = await file.readUpTo(position, wanted);
        position += count;
        if (count < wanted.length) {
          wanted = wanted.subarray(count);
          break;
        }
      }
      return true;
    });
    if (!found) throw files.missing(path);
  }
  if (!wanted) return;
  const unread = group.weights.find(({ name }) => !results.has(name))?.name;
  const shards = listNames(group.paths.map((path) => files.nameOf(path)));
  throw dataLoss(`the weights in ${shards} are truncated: they end within "${unread}"`);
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
  const results = new Map<string, Tensor>();
  for (const group of groups) await readGroup(group, files, results);
  return results;
}
