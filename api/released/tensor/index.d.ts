/// <reference lib="esnext.disposable" />
type DTypeKind = "float" | "int" | "uint" | "complex" | "bool" | "string" | "handle";
declare const DTYPES: {
    readonly float32: readonly [
        1,
        "float",
        32
    ];
    readonly float64: readonly [
        2,
        "float",
        64
    ];
    readonly int32: readonly [
        3,
        "int",
        32
    ];
    readonly uint8: readonly [
        4,
        "uint",
        8
    ];
    readonly int16: readonly [
        5,
        "int",
        16
    ];
    readonly int8: readonly [
        6,
        "int",
        8
    ];
    readonly string: readonly [
        7,
        "string",
        0
    ];
    readonly complex64: readonly [
        8,
        "complex",
        64
    ];
    readonly int64: readonly [
        9,
        "int",
        64
    ];
    readonly bool: readonly [
        10,
        "bool",
        8
    ];
    readonly qint8: readonly [
        11,
        "int",
        8
    ];
    readonly quint8: readonly [
        12,
        "uint",
        8
    ];
    readonly qint32: readonly [
        13,
        "int",
        32
    ];
    readonly bfloat16: readonly [
        14,
        "float",
        16
    ];
    readonly qint16: readonly [
        15,
        "int",
        16
    ];
    readonly quint16: readonly [
        16,
        "uint",
        16
    ];
    readonly uint16: readonly [
        17,
        "uint",
        16
    ];
    readonly complex128: readonly [
        18,
        "complex",
        128
    ];
    readonly float16: readonly [
        19,
        "float",
        16
    ];
    readonly resource: readonly [
        20,
        "handle",
        0
    ];
    readonly variant: readonly [
        21,
        "handle",
        0
    ];
    readonly uint32: readonly [
        22,
        "uint",
        32
    ];
    readonly uint64: readonly [
        23,
        "uint",
        64
    ];
    readonly float8_e5m2: readonly [
        24,
        "float",
        8
    ];
    readonly float8_e4m3fn: readonly [
        25,
        "float",
        8
    ];
    readonly float8_e4m3fnuz: readonly [
        26,
        "float",
        8
    ];
    readonly float8_e4m3b11fnuz: readonly [
        27,
        "float",
        8
    ];
    readonly float8_e5m2fnuz: readonly [
        28,
        "float",
        8
    ];
    readonly int4: readonly [
        29,
        "int",
        4
    ];
    readonly uint4: readonly [
        30,
        "uint",
        4
    ];
};
type DType = keyof typeof DTYPES;
type GraphDType = DType | `${DType}_ref` | "unknown";
declare function isDType(value: unknown): value is DType;
declare function isGraphDType(value: unknown): value is GraphDType;
declare function checkDType(value: unknown): DType;
declare function isRefDType(dtype: GraphDType): dtype is `${DType}_ref`;
declare function baseDType(dtype: DType | `${DType}_ref`): DType;
declare function baseDType(dtype: GraphDType): DType | "unknown";
declare function dtypeToNumber(dtype: GraphDType): number;
declare function dtypeFromNumber(number: number): GraphDType;
declare function dtypeKind(dtype: DType): DTypeKind;
declare function dtypeSize(dtype: DType): number;
declare function isFloating(dtype: DType): boolean;
declare function isInteger(dtype: DType): boolean;
declare function isComplex(dtype: DType): boolean;
declare function integerRange(dtype: DType): [
    min: bigint,
    max: bigint
];
type NumberArray = Float32Array | Float64Array | Int8Array | Int16Array | Int32Array | Uint8Array | Uint16Array | Uint32Array;
type BigIntArray = BigInt64Array | BigUint64Array;
type TypedArray = NumberArray | BigIntArray;
type Storage = TypedArray | Uint8Array[] | object[];
declare const ARRAY_TYPES: {
    readonly float16: Float32ArrayConstructor;
    readonly bfloat16: Float32ArrayConstructor;
    readonly float32: Float32ArrayConstructor;
    readonly float64: Float64ArrayConstructor;
    readonly complex64: Float32ArrayConstructor;
    readonly complex128: Float64ArrayConstructor;
    readonly int8: Int8ArrayConstructor;
    readonly int16: Int16ArrayConstructor;
    readonly int32: Int32ArrayConstructor;
    readonly int64: BigInt64ArrayConstructor;
    readonly uint8: Uint8ArrayConstructor;
    readonly uint16: Uint16ArrayConstructor;
    readonly uint32: Uint32ArrayConstructor;
    readonly uint64: BigUint64ArrayConstructor;
    readonly qint8: Int8ArrayConstructor;
    readonly qint16: Int16ArrayConstructor;
    readonly qint32: Int32ArrayConstructor;
    readonly quint8: Uint8ArrayConstructor;
    readonly quint16: Uint16ArrayConstructor;
    readonly bool: Uint8ArrayConstructor;
};
type ArrayTypes = typeof ARRAY_TYPES;
type StorageOf<D extends DType> = D extends keyof ArrayTypes ? ArrayTypes[D]["prototype"] : D extends "string" ? Uint8Array[] : object[];
interface TypedArrayType {
    new (length: number): TypedArray;
    new (buffer: ArrayBuffer, byteOffset: number, length: number): TypedArray;
    readonly BYTES_PER_ELEMENT: number;
}
declare function arrayTypeOf(dtype: DType): TypedArrayType;
declare function slotsPerElement(dtype: DType): 1 | 2;
declare function checkTensorSize(dtype: DType, size: number): void;
declare function allocate<D extends DType>(dtype: D, size: number): StorageOf<D>;
type TensorBytes = Uint8Array | Uint8Array[];
declare function bytesOf(array: ArrayBufferView): Uint8Array;
type Dim = number | null;
type ShapeLike = TensorShape | readonly Dim[] | null;
declare class TensorShape {
    static readonly UNKNOWN: TensorShape;
    static readonly SCALAR: TensorShape;
    readonly dims: readonly Dim[] | null;
    constructor(dims: readonly Dim[] | null);
    static from(shape: ShapeLike): TensorShape;
    static ofRank(rank: number | null): TensorShape;
    get rank(): number | null;
    get knownDims(): readonly number[] | undefined;
    get isFullyDefined(): boolean;
    get size(): number | null;
    dim(axis: number): Dim;
    equals(other: ShapeLike): boolean;
    hashCode(): number;
    isCompatibleWith(other: ShapeLike): boolean;
    isSubtypeOf(other: ShapeLike): boolean;
    merge(other: ShapeLike): TensorShape;
    relax(other: ShapeLike): TensorShape;
    toString(): string;
    toJSON(): readonly Dim[] | null;
}
declare function sizeOf(dims: readonly number[]): number;
declare function sameDims(a: readonly Dim[], b: readonly Dim[]): boolean;
declare function formatDims(dims: readonly Dim[] | null): string;
declare const TRACE_TYPE: unique symbol;
interface LeafCollector {
    addLeaf(value: unknown): void;
}
declare class TensorSpec {
    #private;
    readonly shape: TensorShape;
    readonly dtype: DType;
    readonly name: string | undefined;
    constructor(shape: ShapeLike, dtype?: DType, name?: string);
    get isConcrete(): boolean;
    equals(other: unknown): boolean;
    isSubtypeOf(other: unknown): boolean;
    mostSpecificCommonSupertype(others: readonly unknown[]): TensorSpec | undefined;
    placeholderValue(context?: {
        placeholder(spec: TensorSpec): unknown;
    }): unknown;
    hashCode(): number;
    [TRACE_TYPE](context: LeafCollector): TensorSpec;
    toString(): string;
}
declare function tensorSpec(shape: ShapeLike, dtype?: DType, name?: string): TensorSpec;
interface Complex {
    readonly re: number;
    readonly im: number;
}
type Scalar = number | bigint | boolean | string | Complex;
type Nested<T> = T | Nested<T>[];
type DataOf<D extends DType> = D extends "string" ? string[] : StorageOf<D>;
declare const TENSOR_TAG: unique symbol;
declare class Tensor {
    readonly dtype: DType;
    readonly dims: readonly number[];
    readonly size: number;
    readonly values: Storage;
    private cachedShape;
    constructor(dtype: DType, dims: readonly number[], values: Storage);
    get shape(): TensorShape;
    get rank(): number;
    data(): TypedArray | string[];
    data<D extends DType>(dtype: D): DataOf<D>;
    array(): Nested<Scalar>;
    item(): Scalar;
    bytes(): TensorBytes;
    pipe<Args extends unknown[], Result>(fn: (x: this, ...args: Args) => Result, ...args: Args): Result;
    toString(): string;
    toJSON(): unknown;
    [Symbol.toPrimitive](hint: string): string;
    [TRACE_TYPE](context: LeafCollector): TensorSpec;
    get [TENSOR_TAG](): true;
    private elementAt;
}
declare function isTensor(value: unknown): value is Tensor;
type TensorValue = Scalar | TypedArray | Uint8ClampedArray | readonly TensorValue[];
interface TensorOptions {
    dtype?: DType;
    shape?: ShapeLike;
}
interface Readable {
    read(): Tensor;
}
declare function tensor(value: TensorValue | Tensor | Readable, options?: TensorOptions): Tensor;
declare function tensorFromBytes(bytes: TensorBytes, options: {
    dtype: DType;
    shape?: ShapeLike;
}): Tensor;
declare const ERROR_CODES: readonly [
    "CANCELLED",
    "UNKNOWN",
    "INVALID_ARGUMENT",
    "DEADLINE_EXCEEDED",
    "NOT_FOUND",
    "ALREADY_EXISTS",
    "PERMISSION_DENIED",
    "RESOURCE_EXHAUSTED",
    "FAILED_PRECONDITION",
    "ABORTED",
    "OUT_OF_RANGE",
    "UNIMPLEMENTED",
    "INTERNAL",
    "UNAVAILABLE",
    "DATA_LOSS",
    "UNAUTHENTICATED"
];
type ErrorCode = (typeof ERROR_CODES)[number];
declare const ERROR_TAG: unique symbol;
declare class TensorweaveError extends Error {
    readonly name = "TensorweaveError";
    readonly code: ErrorCode;
    constructor(code: ErrorCode, message: string, options?: {
        cause?: unknown;
    });
    get [ERROR_TAG](): true;
}
declare function isTensorweaveError(value: unknown): value is TensorweaveError;
declare function invalidArgument(message: string): TensorweaveError;
declare function errorAt(where: string, cause: unknown, { details, fallback }?: {
    details?: string;
    fallback?: ErrorCode;
}): TensorweaveError;
declare function float16ToBits(value: number): number;
declare function float16FromBits(half: number): number;
declare function bfloat16ToBits(value: number): number;
declare function bfloat16FromBits(half: number): number;
declare const HALF_FORMATS: {
    readonly float16: {
        readonly toBits: typeof float16ToBits;
        readonly fromBits: typeof float16FromBits;
    };
    readonly bfloat16: {
        readonly toBits: typeof bfloat16ToBits;
        readonly fromBits: typeof bfloat16FromBits;
    };
};
declare function isHalf(dtype: string): dtype is keyof typeof HALF_FORMATS;
declare function roundToHalf(dtype: keyof typeof HALF_FORMATS, values: Float32Array): void;
interface Limits {
    maxTensorBytes: number;
    maxCallDepth: number;
    maxFileBytes: number;
    maxWeightBytes: number;
    maxNesting: number;
}
declare const limits: Readonly<Limits>;
declare function setLimits(changes: Partial<Limits>): Limits;
declare function encodeUtf8(text: string): Uint8Array;
declare function decodeUtf8(bytes: Uint8Array): string;
export { ERROR_CODES, HALF_FORMATS, Tensor, TensorShape, TensorSpec, TensorweaveError, allocate, arrayTypeOf, baseDType, bytesOf, checkDType, checkTensorSize, decodeUtf8, dtypeFromNumber, dtypeKind, dtypeSize, dtypeToNumber, encodeUtf8, errorAt, formatDims, integerRange, invalidArgument, isComplex, isDType, isFloating, isGraphDType, isHalf, isInteger, isRefDType, isTensor, isTensorweaveError, limits, roundToHalf, sameDims, setLimits, sizeOf, slotsPerElement, tensor, tensorFromBytes, tensorSpec };
export type { BigIntArray, Complex, DType, DTypeKind, DataOf, Dim, ErrorCode, GraphDType, Limits, Nested, NumberArray, Scalar, ShapeLike, Storage, StorageOf, TensorBytes, TensorOptions, TensorValue, TypedArray };
