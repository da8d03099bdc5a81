export { bytesOf, type TensorBytes } from './bytes.js';
export { type TensorOptions, type TensorValue, tensor, tensorFromBytes } from './create.js';
export {
  baseDType,
  checkDType,
  type DType,
  type DTypeKind,
  dtypeFromNumber,
  dtypeKind,
  dtypeSize,
  dtypeToNumber,
  type GraphDType,
  integerRange,
  isComplex,
  isDType,
  isFloating,
  isGraphDType,
  isInteger,
  isRefDType,
} from './dtype.js';
export {
  checkNotNull,
  ERROR_CODES,
  type ErrorCode,
  errorAt,
  invalidArgument,
  isTensorweaveError,
  TensorweaveError,
} from './errors.js';
export { HALF_FORMATS, isHalf, roundToHalf } from './half.js';
/** @internal */
export * from './internal.js';
export { type Limits, limits, setLimits } from './limits.js';
export { type Dim, formatDims, type ShapeLike, sameDims, sizeOf, TensorShape } from './shape.js';
export { TensorSpec, tensorSpec } from './spec.js';
export {
  allocate,
  arrayTypeOf,
  type BigIntArray,
  checkTensorSize,
  type NumberArray,
  type Storage,
  type StorageOf,
  slotsPerElement,
  type TypedArray,
} from './storage.js';
export { type Complex, type DataOf, isTensor, type Nested, type Scalar, Tensor } from './tensor.js';
export { decodeUtf8, encodeUtf8 } from './text.js';
