// Makes tensors from JavaScript values. The data is always copied, so later changes to it are not seen.

import { bytesOf, storageFromBytes, type TensorBytes } from './bytes.js';
import { describe, GRAPH_TENSOR_TAG } from './describe.js';
import { checkDType, type DType, dtypeKind, integerRange } from './dtype.js';
import { invalidArgument, type TensorweaveError } from './errors.js';
import { HALF_FORMATS, isHalf } from './half.js';
import { formatDims, MAX_RANK, type ShapeLike, sizeOf, TensorShape } from './shape.js';
import {
  allocate,
  checkTensorSize,
  copyOfFloats,
  type NumberArray,
  type Storage,
  slotsPerElement,
  type TypedArray,
} from './storage.js';
import { type Complex, isTensor, type Scalar, Tensor } from './tensor.js';
import { encodeUtf8 } from './text.js';

/** A number, bigint, boolean, string or `{ re, im }`; a typed array; or arrays of these, nested to any depth. */
export type TensorValue = Scalar | TypedArray | Uint8ClampedArray | readonly TensorValue[];

export interface TensorOptions {
  /** Default: a typed array's own; otherwise float32, int64, bool, string or complex64, after the first element. */
  dtype?: DType;
  /** Lays the elements out in this shape. One dim may be `null` or -1, to take what is left. */
  shape?: ShapeLike;
}

/** A variable, which stands for its present value. */
interface Readable {
  read(): Tensor;
}

const VARIABLE_TAG = Symbol.for('tensorweave.toTensor');
const NO_OPTIONS: TensorOptions = {};

const DTYPE_OF_ARRAY: Readonly<Record<string, DType>> = {
  Float16Array: 'float16',
  Float32Array: 'float32',
  Float64Array: 'float64',
  Int8Array: 'int8',
  Int16Array: 'int16',
  Int32Array: 'int32',
  BigInt64Array: 'int64',
  Uint8Array: 'uint8',
  Uint8ClampedArray: 'uint8',
  Uint16Array: 'uint16',
  Uint32Array: 'uint32',
  BigUint64Array: 'uint64',
};
const DTYPE_OF_PRIMITIVE: Readonly<Record<string, DType>> = {
  bigint: 'int64',
  boolean: 'bool',
  string: 'string',
};

/**
 * Makes a tensor. A value that the dtype cannot hold, such as 1.5 or 300 for int8, is an error.
 * With `dtype: 'string'`, a Uint8Array is the bytes of one element. A variable is read.
 *
 * @example tensor([[1, 2], [3, 4]]); tensor(new Int32Array(6), { shape: [2, 3] })
 */
export function tensor(value: TensorValue | Tensor | Readable, options?: TensorOptions): Tensor;
export function tensor(
  given: TensorValue | Tensor | Readable,
  options: TensorOptions = NO_OPTIONS,
  dtypeAsInTfjs?: unknown,
): Tensor {
  if (typeof options !== 'object' || options === null || Array.isArray(options) || dtypeAsInTfjs) {
    throw invalidArgument(
      'tensor() takes the shape and dtype in an object: tensor(values, { dtype, shape })',
    );
  }
  const value = isVariable(given) ? given.read() : given;
  const asked = options.dtype === undefined ? undefined : checkDType(options.dtype);
  const result =
    fromFloats(value, asked) ??
    (isTensor(value) || isSymbolic(value, options) ? value : fromNested(value, asked));
  if (asked && asked !== result.dtype) {
    throw invalidArgument(`expected a tensor of ${asked}, got ${result.dtype}; cast() converts it`);
  }
  return options.shape === undefined ? result : laidOut(result.dtype, result.values, options.shape);
}

/** Makes a tensor from little-endian bytes; for strings, from one Uint8Array per element. The default shape is flat. */
export function tensorFromBytes(bytes: TensorBytes, options: { dtype: DType; shape?: ShapeLike }): Tensor {
  const dtype = checkDType(options?.dtype);
  return laidOut(dtype, storageFromBytes(dtype, bytes), options.shape ?? [null]);
}

export function isVariable(value: unknown): value is Readable {
  return typeof value === 'object' && value !== null && VARIABLE_TAG in value;
}

const isNotASize = (dim: unknown): boolean => !(Number.isSafeInteger(dim) && (dim as number) > 0);

function laidOut(dtype: DType, values: Storage, shape: ShapeLike): Tensor {
  if (Array.isArray(shape) && shape.findIndex(isNotASize) < 0) return new Tensor(dtype, shape, values);
  const size = values.length / slotsPerElement(dtype);
  const { dims } = TensorShape.from(shape);
  const known = dims?.filter((dim) => dim !== null) ?? [];
  const unknownCount = dims ? dims.length - known.length : Number.POSITIVE_INFINITY;
  const rest = size / sizeOf(known);
  if (!dims || unknownCount > 1 || (unknownCount === 1 && !Number.isInteger(rest))) {
    throw invalidArgument(`cannot lay out ${size} elements in shape ${formatDims(dims)}`);
  }
  return new Tensor(
    dtype,
    dims.map((dim) => dim ?? rest),
    values,
  );
}

function isComplexValue(value: unknown): value is Complex {
  return typeof (value as Complex | undefined)?.re === 'number' && typeof (value as Complex).im === 'number';
}

function dtypeOfArray(value: unknown): DType | undefined {
  return ArrayBuffer.isView(value) ? DTYPE_OF_ARRAY[(value as TypedArray)[Symbol.toStringTag]] : undefined;
}

/** The short way for the commonest values, a number and a Float32Array; undefined for any other. */
function fromFloats(value: unknown, asked: DType = 'float32'): Tensor | undefined {
  if (asked !== 'float32') return undefined;
  if (typeof value === 'number') {
    const values = new Float32Array(1);
    values[0] = value;
    return new Tensor(asked, [], values);
  }
  if (!(value instanceof Float32Array)) return undefined;
  checkTensorSize(asked, value.length);
  return new Tensor(asked, [value.length], copyOfFloats(value));
}

/** While a function is traced, a graph tensor stands in for a tensor, and so is given back as one would be. */
function isSymbolic(value: unknown, { shape }: TensorOptions): value is Tensor {
  return shape === undefined && typeof value === 'object' && value !== null && GRAPH_TENSOR_TAG in value;
}

function fromNested(value: TensorValue, asked: DType | undefined): Tensor {
  const isRow = (item: unknown): item is ArrayLike<unknown> =>
    Array.isArray(item) || (dtypeOfArray(item) !== undefined && asked !== 'string');

  const dims: number[] = [];
  let first: unknown = value;
  let dtype = asked;
  for (; isRow(first); first = first[0]) {
    if (dims.push(first.length) > MAX_RANK) throw invalidArgument(`arrays may nest at most ${MAX_RANK} deep`);
    dtype ??= dtypeOfArray(first);
  }
  dtype ??= isComplexValue(first) ? 'complex64' : (DTYPE_OF_PRIMITIVE[typeof first] ?? 'float32');

  const values = allocate(dtype, sizeOf(dims));
  const store = elementWriter(dtype, values);
  const path = dims.map(() => 0);
  const refuse = (depth: number, wanted: string, got: unknown): TensorweaveError => {
    const hint = isTensor(got) || isSymbolic(got, NO_OPTIONS) ? ' (stack() joins tensors)' : '';
    const where = depth === 0 ? '' : ` at [${path.slice(0, depth).join('][')}]`;
    return invalidArgument(
      `cannot make a tensor of ${dtype}: expected ${wanted}${where}, got ${describe(got)}${hint}`,
    );
  };
  let next = 0;

  function copy(item: unknown, depth: number): void {
    if (depth === dims.length) {
      if (!store(next++, item)) throw refuse(depth, `a value that ${dtype} can hold`, item);
    } else if (!isRow(item) || item.length !== dims[depth]) {
      throw refuse(depth, `an array of length ${dims[depth]}`, item);
    } else if (depth === dims.length - 1 && dtypeOfArray(item) === dtype) {
      (values as NumberArray).set(item as NumberArray, next);
      next += item.length;
    } else {
      for (let i = 0; i < item.length; i++) {
        path[depth] = i;
        copy(item[i], depth + 1);
      }
    }
  }

  copy(value, 0);
  return new Tensor(dtype, dims, values);
}

/** Stores an element, or returns false if the dtype cannot hold it. */
type ElementWriter = (index: number, element: unknown) => boolean;

function elementWriter(dtype: DType, storage: Storage): ElementWriter {
  const values = storage as Record<number, unknown>;
  const put = (index: number, element: unknown): true => {
    values[index] = element;
    return true;
  };
  const isReal = (element: unknown): boolean => typeof element === 'number' || typeof element === 'bigint';

  switch (dtypeKind(dtype)) {
    case 'float': {
      if (!isHalf(dtype)) return (index, element) => isReal(element) && put(index, Number(element));
      const { toBits, fromBits } = HALF_FORMATS[dtype];
      return (index, element) => isReal(element) && put(index, fromBits(toBits(Number(element))));
    }
    case 'int':
    case 'uint': {
      const [min, max] = integerRange(dtype);
      const convert = dtype === 'int64' || dtype === 'uint64' ? BigInt : Number;
      const fits = (element: number | bigint): boolean => element >= min && element <= max;
      return (index, element) =>
        (typeof element === 'bigint' || (typeof element === 'number' && Number.isInteger(element))) &&
        fits(element) &&
        put(index, convert(element));
    }
    case 'complex':
      return (index, element) =>
        isComplexValue(element)
          ? put(2 * index, element.re) && put(2 * index + 1, element.im)
          : isReal(element) && put(2 * index, Number(element));
    case 'bool':
      return (index, element) =>
        (typeof element === 'boolean' || element === 0 || element === 1) && put(index, Number(element));
    case 'string':
      return (index, element) =>
        typeof element === 'string'
          ? put(index, encodeUtf8(element))
          : dtypeOfArray(element) === 'uint8' && put(index, bytesOf(element as Uint8Array).slice());
    case 'handle':
      return () => false;
  }
}
