// Values and errors as they cross between threads. Bytes are copied once, and the copy is transferred: a tensor's own
// buffer may be shared with other tensors, and structured cloning would copy all of it, twice.
import { isGraphTensor } from '@tensorweave/graph-core';
import {
  bytesOf,
  type Dim,
  type DType,
  describe,
  type ErrorCode,
  invalidArgument,
  isTensor,
  isTensorweaveError,
  isVariable,
  Tensor,
  TensorShape,
  TensorweaveError,
  type TypedArray,
} from '@tensorweave/tensor';
import { RaggedTensor } from '@tensorweave/unified-api';

/** What is neither a primitive, an array, a typed array nor a Blob. */
type Tagged =
  | { kind: 'tensor'; dtype: DType; dims: readonly number[]; values: TypedArray }
  | { kind: 'strings'; dims: readonly number[]; bytes: Uint8Array; lengths: Uint32Array }
  | { kind: 'ragged'; values: unknown; rowSplits: unknown }
  | { kind: 'shape'; dims: readonly Dim[] | null }
  | { kind: 'object'; entries: [string, unknown][]; isDictionary: boolean };

/** A snapshot of a value. It can be sent once. */
export interface Parcel {
  readonly content: unknown;
  readonly transfer: ArrayBuffer[];
}

/** Far more than a tensor has axes, so that only a cycle gets here. */
const MAX_DEPTH = 500;
/** Under this, cloning a buffer is quicker than transferring it. */
const MIN_TRANSFER_BYTES = 4096;

const isItself = (value: object): boolean => ArrayBuffer.isView(value) || value instanceof Blob;

function packStrings({ dims, values }: Tensor): Tagged & { kind: 'strings' } {
  const strings = values as Uint8Array[];
  const lengths = Uint32Array.from(strings, ({ length }) => length);
  const bytes = new Uint8Array(lengths.reduce((sum, length) => sum + length, 0));
  let end = 0;
  for (const string of strings) {
    bytes.set(string, end);
    end += string.length;
  }
  return { kind: 'strings', dims, bytes, lengths };
}

function unpackStrings({ dims, bytes, lengths }: Tagged & { kind: 'strings' }): Tensor {
  let end = 0;
  const strings = Array.from(lengths, (length) => {
    end += length;
    return bytes.subarray(end - length, end);
  });
  return new Tensor('string', dims, strings);
}

/** The `slice` of one of Node's Buffers would be no copy. */
const copyOf = (view: ArrayBufferView): TypedArray =>
  view instanceof Uint8Array || !('slice' in view)
    ? new Uint8Array(bytesOf(view))
    : (view as TypedArray).slice();

export function pack(root: unknown): Parcel {
  const transfer: ArrayBuffer[] = [];

  function given<View extends TypedArray>(copy: View): View {
    if (copy.byteLength >= MIN_TRANSFER_BYTES) transfer.push(copy.buffer as ArrayBuffer);
    return copy;
  }

  function packTensor(tensor: Tensor): Tagged {
    const { dtype, dims, values } = tensor;
    if (dtype === 'resource' || dtype === 'variant')
      throw new TensorweaveError(
        'UNIMPLEMENTED',
        `a ${dtype} tensor cannot cross between threads; use an op that reads what it holds`,
      );
    if (dtype !== 'string')
      return { kind: 'tensor', dtype, dims, values: given(copyOf(values as TypedArray)) };
    const strings = packStrings(tensor);
    given(strings.bytes);
    return strings;
  }

  function packObject(value: object, inner: (item: unknown) => unknown): Tagged {
    if (isTensor(value)) return packTensor(value);
    if (isGraphTensor(value))
      throw invalidArgument(`a call on a worker takes values, got the graph tensor "${value.name}"`);
    if (value instanceof TensorShape) return { kind: 'shape', dims: value.dims };
    if (value instanceof RaggedTensor)
      return { kind: 'ragged', values: inner(value.values), rowSplits: inner(value.rowSplits) };
    const entries = Object.entries(value).map(([key, item]): [string, unknown] => [key, inner(item)]);
    return { kind: 'object', entries, isDictionary: Object.getPrototypeOf(value) === null };
  }

  function visit(value: unknown, depth: number): unknown {
    if (typeof value === 'function' || typeof value === 'symbol')
      throw invalidArgument(`expected a tensor or plain data, got ${describe(value)}`);
    if (typeof value !== 'object' || value === null || value instanceof Blob) return value;
    if (ArrayBuffer.isView(value)) return given(copyOf(value));
    if (isVariable(value)) return visit(value.read(), depth);
    if (depth > MAX_DEPTH) throw invalidArgument('a value that holds itself cannot cross between threads');
    const inner = (item: unknown): unknown => visit(item, depth + 1);
    return Array.isArray(value) ? value.map(inner) : packObject(value, inner);
  }

  return { content: visit(root, 0), transfer };
}

export function unpack(content: unknown): unknown {
  if (typeof content !== 'object' || content === null || isItself(content)) return content;
  if (Array.isArray(content)) return content.map(unpack);
  const tagged = content as Tagged;
  switch (tagged.kind) {
    case 'tensor':
      return new Tensor(tagged.dtype, tagged.dims, tagged.values);
    case 'strings':
      return unpackStrings(tagged);
    case 'ragged':
      return new RaggedTensor(unpack(tagged.values) as Tensor, unpack(tagged.rowSplits) as Tensor);
    case 'shape':
      return new TensorShape(tagged.dims);
    case 'object': {
      const object = Object.fromEntries(tagged.entries.map(([key, item]) => [key, unpack(item)]));
      return tagged.isDictionary ? Object.setPrototypeOf(object, null) : object;
    }
  }
}

/** Structured cloning would drop an error's class and its code. */
export interface PackedError {
  readonly code: ErrorCode | undefined;
  readonly name: string;
  readonly message: string;
  readonly stack: string | undefined;
  readonly cause: PackedError | undefined;
}

const MAX_CAUSES = 8;

export function packError(thrown: unknown, causes = MAX_CAUSES): PackedError {
  const { name, message, stack, cause } = thrown instanceof Error ? thrown : new Error(String(thrown));
  const code = isTensorweaveError(thrown) ? thrown.code : undefined;
  return {
    code,
    name,
    message,
    stack,
    cause: cause && causes > 0 ? packError(cause, causes - 1) : undefined,
  };
}

export function unpackError({ code, name, message, stack, cause }: PackedError): Error {
  const options = cause && { cause: unpackError(cause) };
  const error = code ? new TensorweaveError(code, message, options) : new Error(message, options);
  return Object.assign(error, { name, stack });
}
