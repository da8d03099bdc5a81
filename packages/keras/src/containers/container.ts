// What a container gives: a model's config, and a way to fill in the weights of its layers.
import { errorAt, invalidArgument, type Tensor, TensorShape } from '@tensorweave/tensor';
import type { BuiltLayer } from '../built-layer.js';
import type { Dialect } from '../layer.js';
import type { StoredWeight } from '../state.js';

/** A file that has been opened. Only `buildModel` has a use for its members. */
export interface SavedKerasModel {
  /** @internal The model's `{ class_name, config }`. */
  readonly spec: unknown;
  /** @internal */
  readonly dialect: Dialect;
  /** @internal */
  loadWeights(model: BuiltLayer): void;
}

/** In Keras 3 `pixels - 128.0` is a float even if `pixels` is not, and `JSON.parse` would leave no trace of the `.0`. */
const WHOLE_FLOAT_OPERAND = /(?<=[[ ])-?\d+\.0(?=, \{"class_name": "__keras_tensor__"|\], "kwargs")/g;
const FLOAT_CONSTANT = '{"class_name": "__tensor__", "config": {"value": $&, "dtype": "float32"}}';

/** Python writes NaN and the infinities bare, which JSON does not allow. */
export function parseJson(text: string, what: string): unknown {
  const numbers: Record<string, string> = { NaN: 'null', Infinity: '1e999' };
  const strict = /NaN|Infinity/.test(text)
    ? text.replace(/"(?:[^"\\]|\\.)*"?|NaN|Infinity/g, (token) => numbers[token] ?? token)
    : text;
  try {
    return JSON.parse(strict.replace(WHOLE_FLOAT_OPERAND, FLOAT_CONSTANT));
  } catch (cause) {
    throw errorAt(`${what} is not valid JSON`, cause, { fallback: 'DATA_LOSS' });
  }
}

export function dialectOf(version: unknown): Dialect {
  const text = String(version);
  if (text.startsWith('tfjs')) return 'tfjs';
  return Number.parseInt(text, 10) >= 3 ? 'keras3' : 'keras2';
}

export function fits({ spec }: StoredWeight, dims: readonly number[]): boolean {
  return !spec.shape || TensorShape.from(spec.shape).isCompatibleWith(dims);
}

export function setWeight(weight: StoredWeight, value: Tensor): void {
  if (!fits(weight, value.dims)) {
    const wanted = TensorShape.from(weight.spec.shape ?? null);
    throw invalidArgument(
      `weight "${weight.path}" has the shape ${value.shape}, and its layer's config needs ${wanted}`,
    );
  }
  weight.value = value;
}
