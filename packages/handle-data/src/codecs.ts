// TensorFlow's messages about handles, to and from bytes. Encoding what was decoded gives TensorFlow's bytes.
import {
  CppShapeInferenceResult,
  decodeMessage,
  encodeMessage,
  int64ToBigInt,
  type MessageInit,
  type MessageType,
  ResourceHandleProto,
  toInt64,
} from '@tensorweave/protos';
import { bytesOf, errorAt, invalidArgument, TensorShape } from '@tensorweave/tensor';
import {
  checkEntry,
  createHandleData,
  type HandleData,
  type HandleDataLike,
  type ShapeAndType,
} from './handle-data.js';
import {
  entryFromProto,
  entryToProto,
  shapeFromProto,
  shapeToProto,
  unknownsFromProto,
  unknownsToProto,
} from './parts.js';

/** Decodes a `CppShapeInferenceResult.HandleData`. No bytes give handle data that is not set. */
export function decodeHandleData(bytes: Uint8Array): HandleData {
  return decode(CppShapeInferenceResult.HandleData, 'HandleData', bytes, handleDataFromProto);
}

/** Encodes a `CppShapeInferenceResult.HandleData`. */
export function encodeHandleData(handleData: HandleDataLike): Uint8Array {
  return encodeMessage(CppShapeInferenceResult.HandleData, handleDataToProto(handleData));
}

function handleDataFromProto(proto: CppShapeInferenceResult.HandleData): HandleData {
  return {
    isSet: proto.isSet,
    shapeAndType: proto.shapeAndType.map(entryFromProto),
    ...unknownsFromProto(proto),
  };
}

function handleDataToProto(given: HandleDataLike): MessageInit<CppShapeInferenceResult.HandleData> {
  const data = createHandleData(given);
  return { isSet: data.isSet, shapeAndType: data.shapeAndType.map(entryToProto), ...unknownsToProto(data) };
}

/** TensorFlow's `CppShapeInferenceResult`: what is known about one tensor. */
export interface ShapeInferenceResult {
  readonly shape: TensorShape;
  readonly handleData?: HandleData;
  readonly unknownFields?: Uint8Array;
}

/** Decodes a `CppShapeInferenceResult`. */
export function decodeShapeInferenceResult(bytes: Uint8Array): ShapeInferenceResult {
  return decode(CppShapeInferenceResult, 'CppShapeInferenceResult', bytes, (proto) => ({
    shape: shapeFromProto(proto.shape),
    ...(proto.handleData && { handleData: handleDataFromProto(proto.handleData) }),
    ...unknownsFromProto(proto),
  }));
}

/** Encodes a `CppShapeInferenceResult`. */
export function encodeShapeInferenceResult(result: ShapeInferenceResult): Uint8Array {
  checkFields(result, 'CppShapeInferenceResult');
  return encodeMessage(CppShapeInferenceResult, {
    shape: shapeToProto(TensorShape.from(result.shape)),
    handleData: result.handleData && handleDataToProto(result.handleData),
    ...unknownsToProto(result),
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
  return decode(ResourceHandleProto, 'ResourceHandleProto', bytes, (proto) => ({
    device: proto.device,
    container: proto.container,
    name: proto.name,
    hashCode: int64ToBigInt(proto.hashCode),
    maybeTypeName: proto.maybeTypeName,
    dtypesAndShapes: proto.dtypesAndShapes.map(entryFromProto),
    ...unknownsFromProto(proto),
  }));
}

/** Encodes a `ResourceHandleProto`. A field that is left out is empty. */
export function encodeResourceHandle(handle: Partial<ResourceHandle>): Uint8Array {
  checkFields(handle, 'ResourceHandleProto');
  const { device, container, name, hashCode, maybeTypeName, dtypesAndShapes } = handle;
  try {
    return encodeMessage(ResourceHandleProto, {
      device,
      container,
      name,
      hashCode: toInt64(hashCode ?? 0),
      maybeTypeName,
      dtypesAndShapes: dtypesAndShapes?.map(checkEntry).map(entryToProto),
      ...unknownsToProto(handle),
    });
  } catch (cause) {
    throw errorAt('cannot encode the ResourceHandleProto', cause, { fallback: 'INVALID_ARGUMENT' });
  }
}

function checkFields(fields: unknown, name: string): void {
  if (typeof fields !== 'object' || fields === null)
    throw invalidArgument(`expected an object with the fields of a ${name}, got ${String(fields)}`);
}

/** Decodes a copy of the bytes, since the result keeps parts of the message. Any failure is our own error. */
function decode<Proto, Result>(
  type: MessageType<Proto>,
  name: string,
  bytes: Uint8Array,
  fromProto: (proto: Proto) => Result,
): Result {
  if (!ArrayBuffer.isView(bytes))
    throw invalidArgument(`expected the bytes of a ${name}, got ${typeof bytes}`);
  try {
    return fromProto(decodeMessage(type, bytesOf(bytes).slice()));
  } catch (cause) {
    throw errorAt(`the bytes are not a ${name}`, cause, { fallback: 'DATA_LOSS' });
  }
}
