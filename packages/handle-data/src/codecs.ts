// TensorFlow's messages about handles, to and from bytes. Encoding what was decoded gives TensorFlow's bytes.
import { TensorShape } from '@tensorweave/tensor';

import {
  checkEntry,
  createHandleData,
  type HandleData,
  type HandleDataLike,
  type ShapeAndType,
} from './handle-data.js';
import { decodeEntry, decodeShape, type EntryFields, encodeEntry, writeShape } from './part-codecs.js';
import { decoding, delimited, longClass, readFields, varint, writeFields } from './wire.js';

const HANDLE_DATA_ENTRY: EntryFields = { shape: 1, dtype: 2, type: 4 };
const RESOURCE_HANDLE_ENTRY: EntryFields = { dtype: 1, shape: 2 };

/** Decodes a `CppShapeInferenceResult.HandleData`. No bytes give handle data that is not set. */
export function decodeHandleData(bytes: Uint8Array): HandleData {
  return decoding('HandleData', bytes, readHandleData);
}

function readHandleData(bytes: Uint8Array): HandleData {
  let isSet = false;
  const shapeAndType: ShapeAndType[] = [];
  const unknown = readFields(bytes, {
    [varint(1)]: (reader) => (isSet = reader.bool()),
    [delimited(2)]: (reader) => shapeAndType.push(decodeEntry(reader.bytes(), HANDLE_DATA_ENTRY)),
  });
  return { isSet, shapeAndType, ...unknown };
}

/** Encodes a `CppShapeInferenceResult.HandleData`. */
export function encodeHandleData(handleData: HandleDataLike): Uint8Array {
  const { isSet, shapeAndType, unknownFields } = createHandleData(handleData);
  return writeFields(unknownFields, (writer) => {
    if (isSet) writer.uint32(varint(1)).bool(true);
    for (const entry of shapeAndType)
      writer.uint32(delimited(2)).bytes(encodeEntry(entry, HANDLE_DATA_ENTRY));
  });
}

/** TensorFlow's `CppShapeInferenceResult`: what is known about one tensor. */
export interface ShapeInferenceResult {
  readonly shape: TensorShape;
  readonly handleData?: HandleData;
  readonly unknownFields?: Uint8Array;
}

/** Decodes a `CppShapeInferenceResult`. */
export function decodeShapeInferenceResult(bytes: Uint8Array): ShapeInferenceResult {
  return decoding('CppShapeInferenceResult', bytes, (fields) => {
    let shape: Uint8Array | null = null;
    let handleData: HandleData | undefined;
    const unknown = readFields(fields, {
      [delimited(1)]: (reader) => (shape = reader.bytes()),
      [delimited(4)]: (reader) => (handleData = readHandleData(reader.bytes())),
    });
    return { shape: decodeShape(shape), ...(handleData && { handleData }), ...unknown };
  });
}

/** Encodes a `CppShapeInferenceResult`. */
export function encodeShapeInferenceResult({
  shape,
  handleData,
  unknownFields,
}: ShapeInferenceResult): Uint8Array {
  return writeFields(unknownFields, (writer) => {
    writeShape(writer, 1, TensorShape.from(shape));
    if (handleData) writer.uint32(delimited(4)).bytes(encodeHandleData(handleData));
  });
}

/** TensorFlow's `ResourceHandleProto`: the value of a resource tensor. */
export interface ResourceHandle {
  readonly device: string;
  readonly container: string;
  readonly name: string;
  /** Identifies the C++ class of the resource. */
  readonly hashCode: bigint;
  readonly maybeTypeName: string;
  readonly dtypesAndShapes: readonly ShapeAndType[];
  readonly unknownFields?: Uint8Array;
}

/** Decodes a `ResourceHandleProto`. */
export function decodeResourceHandle(bytes: Uint8Array): ResourceHandle {
  return decoding('ResourceHandleProto', bytes, (fields) => {
    const handle = { device: '', container: '', name: '', hashCode: 0n, maybeTypeName: '' };
    const dtypesAndShapes: ShapeAndType[] = [];
    const unknown = readFields(fields, {
      [delimited(1)]: (reader) => (handle.device = reader.stringVerify()),
      [delimited(2)]: (reader) => (handle.container = reader.stringVerify()),
      [delimited(3)]: (reader) => (handle.name = reader.stringVerify()),
      [varint(4)]: (reader) => (handle.hashCode = longClass().fromValue(reader.uint64()).toBigInt()),
      [delimited(5)]: (reader) => (handle.maybeTypeName = reader.stringVerify()),
      [delimited(6)]: (reader) => dtypesAndShapes.push(decodeEntry(reader.bytes(), RESOURCE_HANDLE_ENTRY)),
    });
    return { ...handle, dtypesAndShapes, ...unknown };
  });
}

/** Encodes a `ResourceHandleProto`. A field that is left out is empty. */
export function encodeResourceHandle(handle: Partial<ResourceHandle>): Uint8Array {
  return writeFields(handle.unknownFields, (writer) => {
    if (handle.device) writer.uint32(delimited(1)).string(handle.device);
    if (handle.container) writer.uint32(delimited(2)).string(handle.container);
    if (handle.name) writer.uint32(delimited(3)).string(handle.name);
    if (handle.hashCode) writer.uint32(varint(4)).uint64(longClass().fromBigInt(handle.hashCode, true));
    if (handle.maybeTypeName) writer.uint32(delimited(5)).string(handle.maybeTypeName);
    for (const entry of handle.dtypesAndShapes?.map(checkEntry) ?? []) {
      writer.uint32(delimited(6)).bytes(encodeEntry(entry, RESOURCE_HANDLE_ENTRY));
    }
  });
}
