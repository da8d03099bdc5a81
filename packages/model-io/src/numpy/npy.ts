// One array in NumPy's .npy format.
import {
  allocate,
  checkTensorSize,
  dtypeSize,
  encodeUtf8,
  errorAt,
  invalidArgument,
  sizeOf,
  Tensor,
  tensor,
} from '@tensorweave/tensor';
import { concatBytes, viewOf } from '../bytes.js';
import { elementBytes, pendingTensor } from '../elements.js';
import { dataLoss } from '../errors.js';
import { refusePointer } from '../formats/foreign.js';
import { type NpyHeader, readHeader, writeHeader } from './npy-header.js';

const MAX_CODE_POINT = 0x10ffff;

/** Copies items that are stored with the first axis fastest into row-major order. */
function copyFromFortranOrder(source: Uint8Array, target: Uint8Array, { dims, itemBytes }: NpyHeader): void {
  const strides = dims.map((_, axis) => sizeOf(dims.slice(0, axis)) * itemBytes);
  const index = dims.map(() => 0);
  for (let to = 0, from = 0; to < target.length; ) {
    for (let byte = 0; byte < itemBytes; byte++) target[to++] = source[from + byte];
    for (let axis = dims.length - 1; axis >= 0; axis--) {
      from += strides[axis];
      if (++index[axis] < dims[axis]) break;
      from -= strides[axis] * dims[axis];
      index[axis] = 0;
    }
  }
}

function utf32ToUtf8(item: Uint8Array, bigEndian: boolean): Uint8Array {
  const view = viewOf(item);
  let text = '';
  for (let offset = 0; offset < item.length; offset += 4) {
    const codePoint = view.getUint32(offset, !bigEndian);
    if (codePoint > MAX_CODE_POINT) throw dataLoss(`a string holds ${codePoint}, which is not a character`);
    text += String.fromCodePoint(codePoint);
  }
  return encodeUtf8(text);
}

/** Strings have one width, and are padded with zeros. */
function splitStrings(data: Uint8Array, { dims, itemBytes, isUnicode, bigEndian }: NpyHeader): Tensor {
  const strings = allocate('string', sizeOf(dims)).map((_, i) => {
    const item = data.subarray(i * itemBytes, (i + 1) * itemBytes);
    const padded = isUnicode ? utf32ToUtf8(item, bigEndian) : item;
    return padded.subarray(0, padded.findLastIndex((byte) => byte !== 0) + 1);
  });
  return new Tensor('string', dims, strings);
}

/** `name` is the file's, for messages. */
export function readNpy(bytes: Uint8Array, name: string): Tensor {
  refusePointer(name, bytes);
  try {
    const [header, data] = readHeader(bytes);
    const { dtype, dims, dataBytes } = header;
    checkTensorSize(dtype, sizeOf(dims));
    if (!(dataBytes <= data.length))
      throw dataLoss(`it is truncated: its elements need ${dataBytes} bytes, and it has ${data.length}`);
    const pending = dtype === 'string' ? pendingTensor('uint8', [dataBytes]) : pendingTensor(dtype, dims);
    if (header.fortranOrder) copyFromFortranOrder(data, pending.bytes, header);
    else pending.bytes.set(data.subarray(0, dataBytes));
    return dtype === 'string' ? splitStrings(pending.bytes, header) : pending.finish(header);
  } catch (cause) {
    throw errorAt(name, cause);
  }
}

function padStrings(strings: readonly Uint8Array[]): [data: Uint8Array, width: number] {
  const width = strings.reduce((most, { length }) => Math.max(most, length), 1);
  const data = allocate('uint8', strings.length * width);
  for (const [i, string] of strings.entries()) {
    if (string.at(-1) === 0)
      throw invalidArgument(`string ${i} ends with a zero byte, which a NumPy array would lose`);
    data.set(string, i * width);
  }
  return [data, width];
}

/** A tensor, a variable or plain data. */
export type ArrayValue = Parameters<typeof tensor>[0];

/** The file in pieces, of which the last may be the tensor's own storage. */
export function npyParts(given: ArrayValue): Uint8Array[] {
  const value = tensor(given);
  const { dtype, dims } = value;
  if (dtype !== 'string') return [writeHeader(dtype, dims, dtypeSize(dtype)), elementBytes(value)];
  const [data, width] = padStrings(value.values as Uint8Array[]);
  return [writeHeader(dtype, dims, width), data];
}

/** Writes a tensor as `numpy.save` does. Strings become NumPy's fixed-width bytes. */
export function encodeNpy(value: ArrayValue): Uint8Array {
  return concatBytes(npyParts(value));
}
