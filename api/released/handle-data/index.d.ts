/// <reference lib="esnext.disposable" />
import { DType, GraphDType, TensorShape, ShapeLike } from "@tensorweave/tensor";
export { TensorShape } from "@tensorweave/tensor";
declare const FULL_TYPE_IDS: {
    readonly TFT_UNSET: 0;
    readonly TFT_VAR: 1;
    readonly TFT_ANY: 2;
    readonly TFT_PRODUCT: 3;
    readonly TFT_NAMED: 4;
    readonly TFT_FOR_EACH: 20;
    readonly TFT_CALLABLE: 100;
    readonly TFT_BOOL: 200;
    readonly TFT_UINT8: 201;
    readonly TFT_UINT16: 202;
    readonly TFT_UINT32: 203;
    readonly TFT_UINT64: 204;
    readonly TFT_INT8: 205;
    readonly TFT_INT16: 206;
    readonly TFT_INT32: 207;
    readonly TFT_INT64: 208;
    readonly TFT_HALF: 209;
    readonly TFT_FLOAT: 210;
    readonly TFT_DOUBLE: 211;
    readonly TFT_COMPLEX64: 212;
    readonly TFT_COMPLEX128: 213;
    readonly TFT_STRING: 214;
    readonly TFT_BFLOAT16: 215;
    readonly TFT_TENSOR: 1000;
    readonly TFT_ARRAY: 1001;
    readonly TFT_OPTIONAL: 1002;
    readonly TFT_LITERAL: 1003;
    readonly TFT_ENCODED: 1004;
    readonly TFT_SHAPE_TENSOR: 1005;
    readonly TFT_DATASET: 10102;
    readonly TFT_RAGGED: 10103;
    readonly TFT_ITERATOR: 10104;
    readonly TFT_MUTEX_LOCK: 10202;
    readonly TFT_LEGACY_VARIANT: 10203;
};
type FullTypeId = keyof typeof FULL_TYPE_IDS;
interface FullType {
    readonly typeId: FullTypeId | number;
    readonly args: readonly FullType[];
    readonly attr?: string | bigint;
    readonly unknownFields?: Uint8Array;
}
declare function tensorListType(dtype: DType): FullType;
interface ShapeAndType {
    readonly dtype: GraphDType;
    readonly shape: TensorShape;
    readonly type?: FullType;
    readonly dtypeNumber?: number;
    readonly unknownFields?: Uint8Array;
}
interface HandleData {
    readonly isSet: boolean;
    readonly shapeAndType: readonly ShapeAndType[];
    readonly unknownFields?: Uint8Array;
}
type ShapeAndTypeLike = Omit<ShapeAndType, "shape"> & {
    readonly shape: ShapeLike;
};
type HandleDataLike = readonly ShapeAndTypeLike[] | {
    readonly isSet?: boolean;
    readonly shapeAndType: readonly ShapeAndTypeLike[];
    readonly unknownFields?: Uint8Array;
};
declare const NO_HANDLE_DATA: HandleData;
declare function createHandleData(data: HandleDataLike): HandleData;
declare function handleDataEquals(a: HandleData | undefined, b: HandleData | undefined): boolean;
declare function mergeHandleData(a: HandleData | undefined, b: HandleData | undefined): HandleData;
declare function relaxHandleData(a: HandleData | undefined, b: HandleData | undefined): HandleData;
declare function formatHandleData(data: HandleData | undefined): string;
declare function decodeHandleData(bytes: Uint8Array): HandleData;
declare function encodeHandleData(handleData: HandleDataLike): Uint8Array;
interface ShapeInferenceResult {
    readonly shape: TensorShape;
    readonly handleData?: HandleData;
    readonly unknownFields?: Uint8Array;
}
declare function decodeShapeInferenceResult(bytes: Uint8Array): ShapeInferenceResult;
declare function encodeShapeInferenceResult({ shape, handleData, unknownFields, }: ShapeInferenceResult): Uint8Array;
interface ResourceHandle {
    readonly device: string;
    readonly container: string;
    readonly name: string;
    readonly hashCode: bigint;
    readonly maybeTypeName: string;
    readonly dtypesAndShapes: readonly ShapeAndType[];
    readonly unknownFields?: Uint8Array;
}
declare function decodeResourceHandle(bytes: Uint8Array): ResourceHandle;
declare function encodeResourceHandle(handle: Partial<ResourceHandle>): Uint8Array;
export { NO_HANDLE_DATA, createHandleData, decodeHandleData, decodeResourceHandle, decodeShapeInferenceResult, encodeHandleData, encodeResourceHandle, encodeShapeInferenceResult, formatHandleData, handleDataEquals, mergeHandleData, relaxHandleData, tensorListType };
export type { FullType, FullTypeId, HandleData, HandleDataLike, ResourceHandle, ShapeAndType, ShapeAndTypeLike, ShapeInferenceResult };
