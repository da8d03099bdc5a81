// What a resource or variant handle points at, and its protobuf.
export { TensorShape } from '@tensorweave/tensor';
export {
  decodeHandleData,
  decodeResourceHandle,
  decodeShapeInferenceResult,
  encodeHandleData,
  encodeResourceHandle,
  encodeShapeInferenceResult,
  type ResourceHandle,
  type ShapeInferenceResult,
} from './codecs.js';
export { type FullType, type FullTypeId, tensorListType } from './full-type.js';
export {
  createHandleData,
  formatHandleData,
  type HandleData,
  type HandleDataLike,
  handleDataEquals,
  mergeHandleData,
  NO_HANDLE_DATA,
  relaxHandleData,
  type ShapeAndType,
  type ShapeAndTypeLike,
} from './handle-data.js';
