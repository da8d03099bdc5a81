// Strings, which are bytes. Text goes in and comes out as UTF-8.
import type { DType, Tensor } from '@tensorweave/tensor';
import { executeOp, op } from '../execute.js';
import type { TensorLike } from '../values.js';
import { checkList } from './checks.js';

/** Each number or bool as text. */
export function asString(x: TensorLike): Tensor {
  return op('AsString', [x]);
}

/** Parses each string as a number. */
export function toNumber(x: TensorLike, dtype: DType = 'float32'): Tensor {
  return op('StringToNumber', [x], { out_type: dtype });
}

/** Joins tensors of strings, element by element. */
export function join(parts: readonly TensorLike[], separator = ''): Tensor {
  checkList(parts, 'join');
  return op('StringJoin', [...parts], { separator });
}

/** The int32 length of each string. */
export function length(x: TensorLike, unit: 'BYTE' | 'UTF8_CHAR' = 'BYTE'): Tensor {
  return op('StringLength', [x], { unit });
}

/** Each string with its ASCII letters in lower case. */
export function lower(x: TensorLike): Tensor {
  return op('StringLower', [x]);
}

/** Each string with its ASCII letters in upper case. */
export function upper(x: TensorLike): Tensor {
  return op('StringUpper', [x]);
}

/** Each string without the white space at its ends. */
export function strip(x: TensorLike): Tensor {
  return op('StringStrip', [x]);
}

/** Up to `count` bytes of each string, from `position` on. */
export function substr(x: TensorLike, position: TensorLike, count: TensorLike): Tensor {
  return op('Substr', [x, position, count]);
}

/** Replaces every match of an RE2 pattern, or only the first. */
export function staticRegexReplace(
  x: TensorLike,
  pattern: string,
  rewrite: string,
  replaceGlobal = true,
): Tensor {
  return op('StaticRegexReplace', [x], { pattern, rewrite, replace_global: replaceGlobal });
}

/** Splits a vector of strings at any byte of `delimiter`. The tokens come as a sparse matrix, a row per string. */
export function stringSplit(
  x: TensorLike,
  delimiter: TensorLike,
  skipEmpty = true,
): { indices: Tensor; values: Tensor; shape: Tensor } {
  const [indices, values, shape] = executeOp('StringSplit', [x, delimiter], { skip_empty: skipEmpty });
  return { indices, values, shape };
}

/** An int64 in `[0, bucketCount)` for each string, the same as TensorFlow's. */
export function stringToHashBucketFast(x: TensorLike, bucketCount: number): Tensor {
  return op('StringToHashBucketFast', [x], { num_buckets: bucketCount });
}
