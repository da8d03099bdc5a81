// Tensors to and from TensorProto.
import { int64ToBigInt, type MessageInit, TensorProto } from '@tensorweave/protos';
import {
  allocate,
  arrayTypeOf,
  bytesOf,
  checkTensorSize,
  type DType,
  dtypeFromNumber,
  dtypeKind,
  dtypeSize,
  dtypeToNumber,
  HALF_FORMATS,
  invalidArgument,
  isDType,
  isHalf,
  isTensor,
  type Storage,
  sizeOf,
  slotsPerElement,
  Tensor,
  TensorweaveError,
  type TypedArray,
  tensorFromBytes,
} from '@tensorweave/tensor';
import { type BinarySource, readMessage } from './bytes.js';
import { shapeFromProto, shapeToProto } from './shape.js';

/** Larger tensors in attrs are decoded when their elements are first read. */
const MAX_EAGER_ELEMENTS = 64;

/** The messages behind tensors that are decoded on demand, which can be written back without decoding them. */
const sources = new WeakMap<Tensor, TensorProto>();

/** `tensorFromProto`, without the text format. */
export function decodeTensor(source: BinarySource<TensorProto>): Tensor {
  const proto = readMessage(TensorProto, 'TensorProto', source);
  const { dtype, dims } = readHeader(proto);
  return new Tensor(dtype, dims, readElements(proto, dtype, sizeOf(dims)));
}

/**
 * Like `decodeTensor`, but a large tensor, or one that cannot be held on the host, has only its dtype and shape
 * until `values` is read. A few bytes in a file may declare gigabytes of one repeated element.
 */
export function lazyTensorFromProto(proto: TensorProto): Tensor {
  const { dtype, dims } = readHeader(proto);
  const size = sizeOf(dims);
  if (size <= MAX_EAGER_ELEMENTS && isReadable(dtype))
    return new Tensor(dtype, dims, readElements(proto, dtype, size));
  let values: Storage | undefined;
  const lazy = Object.defineProperties(new Tensor(dtype, [0], []), {
    dims: { value: dims },
    size: { value: size },
    values: { get: () => (values ??= viewOfContent(proto, dtype, size) ?? readElements(proto, dtype, size)) },
  });
  sources.set(lazy, proto);
  return lazy;
}

/** The fields of a tensor's message, for `encodeMessage`. They share the tensor's memory. */
export function tensorToProto(tensor: Tensor): MessageInit<TensorProto> {
  if (!isTensor(tensor)) throw invalidArgument(`expected a tensor, got ${String(tensor)}`);
  const source = sources.get(tensor);
  if (source) return source;
  const { dtype } = tensor;
  const header = { dtype: dtypeToNumber(dtype), tensorShape: shapeToProto(tensor.dims) };
  if (dtype === 'string') return { ...header, stringVal: tensor.values as Uint8Array[] };
  const needsConversion = isHalf(dtype) || dtypeKind(dtype) === 'handle';
  return {
    ...header,
    tensorContent: needsConversion ? (tensor.bytes() as Uint8Array) : bytesOf(tensor.values as TypedArray),
  };
}

const isReadable = (dtype: DType): boolean => dtypeKind(dtype) !== 'handle' && !/^float8|int4$/.test(dtype);

function readHeader(proto: TensorProto): { dtype: DType; dims: readonly number[] } {
  const dtype = dtypeFromNumber(proto.dtype);
  if (!isDType(dtype)) throw invalidArgument(`a tensor cannot have dtype number ${proto.dtype}`);
  const shape = shapeFromProto(proto.tensorShape);
  const dims = shape.knownDims;
  if (!dims) throw invalidArgument(`a tensor's shape must be fully known, got ${shape}`);
  if (sizeOf(dims) >= 2 ** 63) throw invalidArgument(`shape ${shape} has too many elements`);
  const { length } = proto.tensorContent;
  const expected = sizeOf(dims) * dtypeSize(dtype);
  if (length > 0 && dtype !== 'string' && isReadable(dtype) && length !== expected) {
    throw invalidArgument(`a ${dtype} tensor of shape ${shape} takes ${expected} bytes, got ${length}`);
  }
  return { dtype, dims: [...dims] };
}

/** The elements where they lie in the message, if they are stored as they are held, and aligned. */
function viewOfContent({ tensorContent }: TensorProto, dtype: DType, size: number): Storage | undefined {
  if (tensorContent.length === 0 || !/^(float32|u?int(8|16|32))$/.test(dtype)) return undefined;
  const { buffer, byteOffset } = tensorContent;
  checkTensorSize(dtype, size);
  return byteOffset % dtypeSize(dtype) === 0
    ? new (arrayTypeOf(dtype))(buffer as ArrayBuffer, byteOffset, size)
    : undefined;
}

function readElements(proto: TensorProto, dtype: DType, size: number): Storage {
  if (!isReadable(dtype))
    throw new TensorweaveError('UNIMPLEMENTED', `a constant of dtype ${dtype} cannot be read`);
  const content = proto.tensorContent;
  if (content.length > 0) {
    return tensorFromBytes(dtype === 'string' ? splitStrings(content, size) : content, { dtype }).values;
  }
  const storage = allocate(dtype, size);
  const slots = storage as { [slot: number]: unknown; length: number };
  const listed = listedElements(proto, dtype);
  const stride = slotsPerElement(dtype);
  const count = Math.min(listed.length - (listed.length % stride), slots.length);
  for (let slot = 0; slot < count; slot++) slots[slot] = listed[slot];
  // The last listed element repeats, doubling the filled part each time. With none, all are zero.
  const last = count - stride;
  for (let end = count; count > 0 && end < slots.length; end += end - last)
    storage.copyWithin(end, last, end);
  return storage;
}

function listedElements(proto: TensorProto, dtype: DType): readonly unknown[] {
  switch (dtype) {
    case 'float32':
      return proto.floatVal;
    case 'float64':
      return proto.doubleVal;
    case 'float16':
    case 'bfloat16':
      return proto.halfVal.map((bits) => HALF_FORMATS[dtype].fromBits(bits & 0xffff));
    case 'complex64':
      return proto.scomplexVal;
    case 'complex128':
      return proto.dcomplexVal;
    case 'int64':
      return proto.int64Val.map(int64ToBigInt);
    case 'uint64':
      return proto.uint64Val.map(int64ToBigInt);
    case 'uint32':
      return proto.uint32Val;
    case 'bool':
      return proto.boolVal;
    case 'string':
      return proto.stringVal.map((element) => new Uint8Array(element));
    default:
      return proto.intVal;
  }
}

/** Packed strings are the length of each, as a varint, followed by the bytes of each. */
function splitStrings(content: Uint8Array, count: number): Uint8Array[] {
  const lengths: number[] = [];
  let position = 0;
  for (let length = 0, scale = 1; lengths.length < count && position < content.length; ) {
    const byte = content[position++];
    length += (byte & 0x7f) * scale;
    scale *= 128;
    if (byte & 0x80) continue;
    lengths.push(length);
    [length, scale] = [0, 1];
  }
  if (
    lengths.length !== count ||
    lengths.reduce((sum, length) => sum + length, position) !== content.length
  ) {
    throw invalidArgument(`${content.length} bytes of tensor content are not ${count} packed strings`);
  }
  return lengths.map((length) => {
    position += length;
    return content.subarray(position - length, position);
  });
}
