/// <reference lib="esnext.disposable" />
import { AttrsLike, Attrs, FunctionRef } from "@tensorweave/op-defs";
import { Tensor, DType, TensorValue, ShapeLike, Scalar, TensorSpec, TensorShape, TypedArray, Nested } from "@tensorweave/tensor";
import { GraphTensor, GraphFunction, Graph, Operation } from "@tensorweave/graph-core";
import { HandleDataLike, HandleData } from "@tensorweave/handle-data";
import { EagerOptions } from "@tensorweave/runtime";
import { TRACE_TYPE, TracingContext, TraceType } from "@tensorweave/trace-type";
type TensorHandle = Tensor | GraphTensor;
declare const TO_TENSOR: unique symbol;
interface TensorSource {
    readonly dtype: DType;
    readonly handle: Tensor;
    [TO_TENSOR](): Tensor;
}
type TensorLike = TensorHandle | TensorSource | TensorValue | readonly TensorLike[];
type Symbolic<T> = T extends Tensor ? GraphTensor : T extends readonly unknown[] | Record<string, unknown> ? {
    [Key in keyof T]: Symbolic<T[Key]>;
} : T;
declare abstract class ExecutionContext {
    abstract readonly isTracing: boolean;
    abstract execute(type: string, inputs: readonly TensorHandle[], attrs?: AttrsLike): readonly TensorHandle[];
    abstract constant(value: Tensor): TensorHandle;
}
interface ClosedFunction extends GraphFunction {
    readonly captures: readonly TensorHandle[];
}
interface GraphContextOptions {
    readonly parent?: ExecutionContext | undefined;
    readonly capturesValues?: boolean;
}
interface ParameterOptions {
    readonly name?: string | undefined;
    readonly handleData?: HandleDataLike | undefined;
}
interface NodeOptions {
    readonly name?: string | undefined;
    readonly attrs?: AttrsLike | undefined;
    readonly controlInputs?: readonly Operation[] | undefined;
}
declare class GraphContext extends ExecutionContext {
    #private;
    readonly isTracing = true;
    readonly graph: Graph;
    readonly name: string | undefined;
    readonly parent: GraphContext | undefined;
    constructor(target: string | Graph, { parent, capturesValues }?: GraphContextOptions);
    addParameter(dtype: DType, shape?: ShapeLike, options?: ParameterOptions): GraphTensor;
    execute(type: string, inputs: readonly TensorHandle[], attrs?: AttrsLike): readonly GraphTensor[];
    addNode(type: string, given: readonly TensorHandle[], options?: NodeOptions): Operation;
    constant(value: Tensor): GraphTensor;
    capture(outer: TensorHandle): GraphTensor;
    get captures(): TensorHandle[];
    finalize(outputs: readonly TensorHandle[], captures?: readonly TensorHandle[]): ClosedFunction;
}
declare class ImmediateContext extends ExecutionContext {
    #private;
    readonly isTracing = false;
    constructor(options?: EagerOptions);
    execute(type: string, inputs: readonly TensorHandle[], attrs?: AttrsLike): readonly Tensor[];
    constant(value: Tensor): Tensor;
    registerFunction(fn: GraphFunction): void;
    hasFunction(name: string): boolean;
    get functionNames(): string[];
    callFunction(name: string, args: readonly TensorHandle[]): readonly Tensor[];
    removeFunction(name: string): void;
}
declare function currentContext(): ExecutionContext;
declare function isTracing(): boolean;
declare function withContext<Result>(context: ExecutionContext, fn: () => Result): Result;
declare function withGraph<Result>(graph: Graph, fn: () => Result): Symbolic<Result>;
declare function initScope<Result>(fn: () => Result): Result;
declare function device<Result>(name: string | null, fn: () => Result): Result;
interface RecordedOp {
    readonly type: string;
    readonly attrs: Attrs;
    readonly inputs: readonly Tensor[];
    readonly outputs: readonly Tensor[];
    readonly operation?: Operation | undefined;
    getFunction(ref: FunctionRef): GraphFunction | undefined;
}
interface FunctionalOp {
    readonly type: string;
    readonly inputs: readonly Tensor[];
    readonly functions: Readonly<Record<string, GraphFunction>>;
}
interface OpRecorder {
    record(op: RecordedOp): void;
    substitute?(op: FunctionalOp): readonly Tensor[] | undefined;
}
declare function withRecorder<Result>(recorder: OpRecorder, fn: () => Result): Result;
declare function withoutRecording<Result>(fn: () => Result, recorder?: OpRecorder): Result;
declare function activeRecorders(): readonly OpRecorder[];
type Tensors<T> = T extends Scalar | TensorSource | ArrayBufferView ? Tensor : T extends readonly unknown[] | Record<string, unknown> ? {
    -readonly [Key in keyof T]: Tensors<T[Key]>;
} : T;
type LoopState<State extends unknown[]> = {
    [Index in keyof State]: Tensors<State[Index]>;
};
type NextOf<T> = T extends Tensor ? TensorLike : T extends readonly unknown[] | Record<string, unknown> ? {
    readonly [Key in keyof T]: NextOf<T[Key]>;
} : T;
interface WhileOptions {
    readonly maximumIterations?: TensorLike | undefined;
}
declare function cond<Result>(pred: TensorLike, onTrue: () => Result, onFalse: () => Result): Tensors<Result>;
declare function whileLoop<State extends unknown[]>(test: NoInfer<(...state: LoopState<State>) => TensorLike>, body: NoInfer<(...state: LoopState<State>) => NextOf<LoopState<State>>>, loopVariables: readonly [
    ...State
], options?: WhileOptions): LoopState<State>;
declare const DECOMPOSE: unique symbol;
interface Composite {
    [DECOMPOSE](): Decomposed;
}
interface Decomposed {
    readonly label: string;
    readonly parts: readonly unknown[];
    rebuild(parts: unknown[], rival: Composite | undefined): unknown;
}
declare class DatasetIterator<Element = unknown> implements IterableIterator<Element> {
    #private;
    readonly handle: Tensor;
    readonly elementSpec: unknown;
    getNext(): Element;
    next(): IteratorResult<Element>;
    [Symbol.iterator](): this;
    [TRACE_TYPE](context: TracingContext): TraceType;
}
type ElementOf<T> = T extends TensorSource | TensorValue ? Tensor : T extends readonly unknown[] | Record<string, unknown> ? {
    -readonly [Key in keyof T]: ElementOf<T[Key]>;
} : T;
interface ShuffleOptions {
    readonly seed?: number | undefined;
    readonly reshuffleEachIteration?: boolean | undefined;
}
declare class Dataset<Element = Tensor> implements Iterable<Element> {
    readonly elementSpec: unknown;
    private readonly sources;
    private readonly rows;
    private constructor();
    static fromTensorSlices<const Source>(source: Source): Dataset<ElementOf<Source>>;
    shuffle(bufferSize: number, options?: ShuffleOptions | number): Dataset<Element>;
    batch(size: number, options?: {
        dropRemainder?: boolean;
    }): Dataset<Element>;
    repeat(count?: number): Dataset<Element>;
    take(count: number): Dataset<Element>;
    [Symbol.iterator](): DatasetIterator<Element>;
}
interface VariableOptions {
    readonly name?: string | undefined;
    readonly dtype?: DType | undefined;
    readonly shape?: ShapeLike | undefined;
    readonly trainable?: boolean | undefined;
    readonly device?: string | undefined;
}
type VariableHandle = Tensor & {
    readonly handleData: HandleData;
};
declare class Variable {
    #private;
    readonly name: string;
    readonly trainable: boolean;
    readonly device: string;
    readonly handle: VariableHandle;
    readonly spec: TensorSpec;
    readonly initializer: Operation | undefined;
    constructor(initialValue: TensorLike | (() => TensorLike), options?: VariableOptions);
    static fromHandle(handle: TensorHandle, options?: VariableOptions): Variable;
    static ofHandle(handle: TensorHandle): Variable | undefined;
    get original(): Variable;
    get dtype(): DType;
    get shape(): TensorShape;
    read(): Tensor;
    gather(indices: TensorLike): Tensor;
    assign(value: TensorLike): Tensor;
    assignAdd(delta: TensorLike): Tensor;
    assignSub(delta: TensorLike): Tensor;
    scatterUpdate(indices: TensorLike, rows: TensorLike): Tensor;
    scatterAdd(indices: TensorLike, rows: TensorLike): Tensor;
    data(): TypedArray | string[];
    array(): Nested<Scalar>;
    item(): Scalar;
    pipe<Args extends unknown[], Result>(fn: (x: this, ...args: Args) => Result, ...args: Args): Result;
    toJSON(): unknown;
    toString(): string;
    [Symbol.toPrimitive](hint: string): string;
    [TO_TENSOR](): Tensor;
    [TRACE_TYPE](context: TracingContext): TraceType;
}
declare function assert(condition: TensorLike, data?: string | readonly TensorLike[]): Operation | undefined;
declare function assertEqual(a: TensorLike, b: TensorLike, message?: string): Operation | undefined;
declare function print(...values: TensorLike[]): Operation | undefined;
declare function variablesInitializer(variables?: readonly Variable[]): Operation;
declare function convertToTensor(value: TensorLike, dtype?: DType): Tensor;
declare function executeOp(type: string, inputs?: readonly TensorLike[], attrs?: AttrsLike): Tensor[];
declare function uniqueFunctionName(name: string): string;
declare function traceGraphFunction(name: string, examples: readonly TensorHandle[], body: (parameters: Tensor[]) => readonly TensorHandle[]): ClosedFunction;
declare function callFunction(fn: GraphFunction, args: readonly TensorHandle[]): Tensor[];
type AnyFunction = (...args: never[]) => unknown;
interface PreparedCall<Result = unknown> {
    readonly graphFunction: GraphFunction;
    readonly inputs: readonly TensorHandle[];
    pack(outputs: readonly Tensor[]): Result;
}
interface ConcreteFunction<F extends AnyFunction = AnyFunction> {
    (...args: Parameters<F>): ReturnType<F>;
    readonly name: string;
    readonly graph: Graph;
    readonly inputs: readonly GraphTensor[];
    readonly outputs: readonly GraphTensor[];
    readonly captures: readonly TensorHandle[];
    readonly graphFunction: ClosedFunction;
    readonly structuredInputs: readonly unknown[];
    readonly structuredOutputs: Symbolic<ReturnType<F>>;
    prepareCall(...args: Parameters<F>): PreparedCall<ReturnType<F>>;
}
declare function isConcreteFunction(value: unknown): value is ConcreteFunction;
interface FunctionOptions {
    readonly name?: string | undefined;
    readonly inputSignature?: readonly unknown[] | undefined;
    readonly reduceRetracing?: boolean | undefined;
    readonly maxTraces?: number | undefined;
}
interface TracedMembers<F extends AnyFunction> {
    readonly traceCount: number;
    readonly inputSignature: readonly unknown[] | undefined;
    readonly concreteFunctions: ConcreteFunction<F>[];
    getConcreteFunction(...valuesOrSpecs: unknown[]): ConcreteFunction<F>;
    prepareCall(...args: Parameters<F>): PreparedCall<ReturnType<F>>;
    bind(receiver: ThisParameterType<F>): TracedFunction<OmitThisParameter<F>>;
}
type TracedFunction<F extends AnyFunction = AnyFunction> = TracedMembers<F> & F;
declare function runFunctionsEagerly(enabled: boolean): boolean;
declare function isTracedFunction(value: unknown): value is TracedFunction;
declare function traced<F extends AnyFunction = (...args: Tensor[]) => unknown>(fn: F, options?: FunctionOptions | ClassMethodDecoratorContext): TracedFunction<F>;
type ShapeArgument = TensorLike | TensorShape | readonly (TensorLike | null)[] | null;
type Axes = number | readonly number[] | null;
declare function shape(x: TensorLike, dtype?: DType): Tensor;
declare function size(x: TensorLike, dtype?: DType): Tensor;
declare function rank(x: TensorLike): Tensor;
declare function reshape(x: TensorLike, newShape: ShapeArgument): Tensor;
declare function expandDims(x: TensorLike, axis?: number): Tensor;
declare function squeeze(x: TensorLike, axes?: Axes): Tensor;
declare function broadcastTo(x: TensorLike, newShape: ShapeArgument): Tensor;
declare function ensureShape(x: TensorLike, expected: ShapeLike): Tensor;
declare function identity(x: TensorLike): Tensor;
declare function stopGradient(x: TensorLike): Tensor;
declare function checkNumerics(x: TensorLike, message?: string): Tensor;
declare function transpose(x: TensorLike, permutation?: TensorLike): Tensor;
declare function reverse(x: TensorLike, axes?: Axes): Tensor;
declare function tile(x: TensorLike, multiples: TensorLike): Tensor;
declare function pad(x: TensorLike, paddings: TensorLike, value?: TensorLike): Tensor;
declare function mirrorPad(x: TensorLike, paddings: TensorLike, mode: "reflect" | "symmetric"): Tensor;
declare function roll(x: TensorLike, shift: TensorLike, axis?: TensorLike): Tensor;
declare function depthToSpace(x: TensorLike, blockSize: number, dataFormat?: "NHWC" | "NCHW"): Tensor;
declare function spaceToDepth(x: TensorLike, blockSize: number, dataFormat?: "NHWC" | "NCHW"): Tensor;
declare function spaceToBatchND(x: TensorLike, blockShape: TensorLike, paddings: TensorLike): Tensor;
declare function batchToSpaceND(x: TensorLike, blockShape: TensorLike, crops: TensorLike): Tensor;
declare function slice(x: TensorLike, begin: TensorLike, size?: TensorLike): Tensor;
declare function stridedSlice(x: TensorLike, begin: TensorLike, end: TensorLike, strides?: TensorLike, beginMask?: number, endMask?: number, ellipsisMask?: number, newAxisMask?: number, shrinkAxisMask?: number): Tensor;
declare function concat(tensors: readonly TensorLike[], axis?: number): Tensor;
declare function stack(tensors: readonly TensorLike[], axis?: number): Tensor;
declare function split(x: TensorLike, parts: number | readonly number[], axis?: number): Tensor[];
declare function unstack(x: TensorLike, axis?: number): Tensor[];
type DataFormat = "NHWC" | "NCHW";
type PerAxis = number | readonly number[];
type Padding = "same" | "valid" | "SAME" | "VALID" | number | readonly (readonly number[])[];
type RoundingMode = "floor";
declare function conv2d(x: TensorLike, filter: TensorLike, strides?: PerAxis, pad?: Padding, dataFormat?: DataFormat, dilations?: PerAxis, roundingMode?: RoundingMode): Tensor;
declare function depthwiseConv2d(x: TensorLike, filter: TensorLike, strides?: PerAxis, pad?: Padding, dataFormat?: DataFormat, dilations?: PerAxis, roundingMode?: RoundingMode): Tensor;
declare function separableConv2d(x: TensorLike, depthwiseFilter: TensorLike, pointwiseFilter: TensorLike, strides?: PerAxis, pad?: Padding, dilations?: PerAxis, dataFormat?: DataFormat): Tensor;
declare function conv1d(x: TensorLike, filter: TensorLike, stride?: number, pad?: Exclude<Padding, readonly unknown[]>, dataFormat?: "NWC" | "NCW", dilation?: number, roundingMode?: RoundingMode): Tensor;
declare function conv3d(x: TensorLike, filter: TensorLike, strides?: PerAxis, pad?: Extract<Padding, string>, dataFormat?: "NDHWC" | "NCDHW", dilations?: PerAxis): Tensor;
declare function conv2dTranspose(x: TensorLike, filter: TensorLike, outputShape: ShapeArgument, strides?: PerAxis, pad?: Padding): Tensor;
declare function scalar(value: Scalar, dtype?: DType): Tensor;
declare function tensor1d(values: TensorValue, dtype?: DType): Tensor;
declare function tensor2d(values: TensorValue, shape?: readonly number[] | null, dtype?: DType): Tensor;
declare function tensor3d(values: TensorValue, shape?: readonly number[] | null, dtype?: DType): Tensor;
declare function tensor4d(values: TensorValue, shape?: readonly number[] | null, dtype?: DType): Tensor;
declare function placeholder(dtype: DType, shape?: ShapeLike, name?: string): Tensor;
declare function fill(shape: ShapeArgument, value: TensorLike, dtype?: DType): Tensor;
declare function zeros(shape: ShapeArgument, dtype?: DType): Tensor;
declare function ones(shape: ShapeArgument, dtype?: DType): Tensor;
declare function zerosLike(x: TensorLike): Tensor;
declare function onesLike(x: TensorLike): Tensor;
declare function range(start: TensorLike, stop: TensorLike, step?: TensorLike, dtype?: DType): Tensor;
declare function linspace(start: TensorLike, stop: TensorLike, count: TensorLike): Tensor;
declare function oneHot(indices: TensorLike, depth: TensorLike, onValue?: TensorLike, offValue?: TensorLike, dtype?: DType): Tensor;
declare function eye(rows: number, columns?: number, batchShape?: readonly number[], dtype?: DType): Tensor;
declare function diag(x: TensorLike): Tensor;
declare function add(a: TensorLike, b: TensorLike): Tensor;
declare function sub(a: TensorLike, b: TensorLike): Tensor;
declare function mul(a: TensorLike, b: TensorLike): Tensor;
declare function div(a: TensorLike, b: TensorLike): Tensor;
declare function divNoNan(a: TensorLike, b: TensorLike): Tensor;
declare function floorDiv(a: TensorLike, b: TensorLike): Tensor;
declare function mod(a: TensorLike, b: TensorLike): Tensor;
declare function pow(a: TensorLike, b: TensorLike): Tensor;
declare function maximum(a: TensorLike, b: TensorLike): Tensor;
declare function minimum(a: TensorLike, b: TensorLike): Tensor;
declare function squaredDifference(a: TensorLike, b: TensorLike): Tensor;
declare function atan2(a: TensorLike, b: TensorLike): Tensor;
declare function xlogy(a: TensorLike, b: TensorLike): Tensor;
declare function bitwiseAnd(a: TensorLike, b: TensorLike): Tensor;
declare function bitwiseOr(a: TensorLike, b: TensorLike): Tensor;
declare function bitwiseXor(a: TensorLike, b: TensorLike): Tensor;
declare function addN(tensors: readonly TensorLike[]): Tensor;
declare function clipByValue(x: TensorLike, min: TensorLike, max: TensorLike): Tensor;
declare function cast(x: TensorLike, dtype: DType): Tensor;
declare function bitcast(x: TensorLike, dtype: DType): Tensor;
declare function complex(re: TensorLike, im: TensorLike): Tensor;
declare function real(x: TensorLike): Tensor;
declare function imag(x: TensorLike): Tensor;
declare function conj(x: TensorLike): Tensor;
declare function equal(a: TensorLike, b: TensorLike): Tensor;
declare function notEqual(a: TensorLike, b: TensorLike): Tensor;
declare function less(a: TensorLike, b: TensorLike): Tensor;
declare function lessEqual(a: TensorLike, b: TensorLike): Tensor;
declare function greater(a: TensorLike, b: TensorLike): Tensor;
declare function greaterEqual(a: TensorLike, b: TensorLike): Tensor;
declare function logicalAnd(a: TensorLike, b: TensorLike): Tensor;
declare function logicalOr(a: TensorLike, b: TensorLike): Tensor;
declare function logicalXor(a: TensorLike, b: TensorLike): Tensor;
declare function logicalNot(x: TensorLike): Tensor;
declare function isInf(x: TensorLike): Tensor;
declare function isNotANumber(x: TensorLike): Tensor;
declare function isFiniteNumber(x: TensorLike): Tensor;
declare function where(condition: TensorLike, a: TensorLike, b: TensorLike): Tensor;
declare function abs(x: TensorLike): Tensor;
declare function neg(x: TensorLike): Tensor;
declare function sign(x: TensorLike): Tensor;
declare function reciprocal(x: TensorLike): Tensor;
declare function square(x: TensorLike): Tensor;
declare function sqrt(x: TensorLike): Tensor;
declare function rsqrt(x: TensorLike): Tensor;
declare function exp(x: TensorLike): Tensor;
declare function expm1(x: TensorLike): Tensor;
declare function log(x: TensorLike): Tensor;
declare function log1p(x: TensorLike): Tensor;
declare function floor(x: TensorLike): Tensor;
declare function ceil(x: TensorLike): Tensor;
declare function round(x: TensorLike): Tensor;
declare function sin(x: TensorLike): Tensor;
declare function cos(x: TensorLike): Tensor;
declare function tan(x: TensorLike): Tensor;
declare function asin(x: TensorLike): Tensor;
declare function acos(x: TensorLike): Tensor;
declare function atan(x: TensorLike): Tensor;
declare function sinh(x: TensorLike): Tensor;
declare function cosh(x: TensorLike): Tensor;
declare function tanh(x: TensorLike): Tensor;
declare function asinh(x: TensorLike): Tensor;
declare function acosh(x: TensorLike): Tensor;
declare function atanh(x: TensorLike): Tensor;
declare function erf(x: TensorLike): Tensor;
declare function erfc(x: TensorLike): Tensor;
declare function lgamma(x: TensorLike): Tensor;
declare function digamma(x: TensorLike): Tensor;
declare function resizeBilinear(images: TensorLike, size: TensorLike, alignCorners?: boolean, halfPixelCenters?: boolean): Tensor;
declare function resizeBicubic(images: TensorLike, size: TensorLike, alignCorners?: boolean, halfPixelCenters?: boolean): Tensor;
declare function resizeNearestNeighbor(images: TensorLike, size: TensorLike, alignCorners?: boolean, halfPixelCenters?: boolean): Tensor;
declare function cropAndResize(images: TensorLike, boxes: TensorLike, imageIndices: TensorLike, cropSize: TensorLike, method?: "bilinear" | "nearest", extrapolationValue?: number): Tensor;
declare function nonMaxSuppression(boxes: TensorLike, scores: TensorLike, maxOutputSize: TensorLike, iouThreshold?: TensorLike, scoreThreshold?: TensorLike): Tensor;
declare function flipLeftRight(images: TensorLike): Tensor;
declare function flipUpDown(images: TensorLike): Tensor;
declare function rgbToGrayscale(images: TensorLike): Tensor;
declare function grayscaleToRGB(images: TensorLike): Tensor;
declare function rgbToHSV(images: TensorLike): Tensor;
declare function hsvToRGB(images: TensorLike): Tensor;
declare function adjustContrast(images: TensorLike, factor: TensorLike): Tensor;
declare const image_d_adjustContrast: typeof adjustContrast;
declare const image_d_cropAndResize: typeof cropAndResize;
declare const image_d_flipLeftRight: typeof flipLeftRight;
declare const image_d_flipUpDown: typeof flipUpDown;
declare const image_d_grayscaleToRGB: typeof grayscaleToRGB;
declare const image_d_hsvToRGB: typeof hsvToRGB;
declare const image_d_nonMaxSuppression: typeof nonMaxSuppression;
declare const image_d_resizeBicubic: typeof resizeBicubic;
declare const image_d_resizeBilinear: typeof resizeBilinear;
declare const image_d_resizeNearestNeighbor: typeof resizeNearestNeighbor;
declare const image_d_rgbToGrayscale: typeof rgbToGrayscale;
declare const image_d_rgbToHSV: typeof rgbToHSV;
declare namespace image_d {
    export { image_d_adjustContrast as adjustContrast, image_d_cropAndResize as cropAndResize, image_d_flipLeftRight as flipLeftRight, image_d_flipUpDown as flipUpDown, image_d_grayscaleToRGB as grayscaleToRGB, image_d_hsvToRGB as hsvToRGB, image_d_nonMaxSuppression as nonMaxSuppression, image_d_resizeBicubic as resizeBicubic, image_d_resizeBilinear as resizeBilinear, image_d_resizeNearestNeighbor as resizeNearestNeighbor, image_d_rgbToGrayscale as rgbToGrayscale, image_d_rgbToHSV as rgbToHSV, };
}
declare function gather(x: TensorLike, indices: TensorLike, axis?: number, batchDims?: number): Tensor;
declare function gatherND(x: TensorLike, indices: TensorLike): Tensor;
declare function scatterND(indices: TensorLike, updates: TensorLike, shape: ShapeArgument): Tensor;
declare function tensorScatterUpdate(x: TensorLike, indices: TensorLike, updates: TensorLike): Tensor;
declare function tensorScatterAdd(x: TensorLike, indices: TensorLike, updates: TensorLike): Tensor;
declare function argWhere(condition: TensorLike): Tensor;
declare function booleanMask(x: TensorLike, mask: TensorLike): Tensor;
declare function topk(x: TensorLike, k?: TensorLike, sorted?: boolean): {
    values: Tensor;
    indices: Tensor;
};
declare function sort(x: TensorLike, direction?: "ascending" | "descending"): Tensor;
declare function unique(x: TensorLike): {
    values: Tensor;
    indices: Tensor;
};
declare function searchSorted(sorted: TensorLike, values: TensorLike, side?: "left" | "right"): Tensor;
declare function bincount(x: TensorLike, weights: TensorLike, size: TensorLike): Tensor;
declare function unsortedSegmentSum(x: TensorLike, segmentIds: TensorLike, segmentCount: TensorLike): Tensor;
declare function bandPart(x: TensorLike, lower: TensorLike, upper: TensorLike): Tensor;
declare function diagPart(x: TensorLike): Tensor;
declare function trace(x: TensorLike): Tensor;
declare function det(x: TensorLike): Tensor;
declare function inv(x: TensorLike): Tensor;
declare function solve(matrix: TensorLike, rhs: TensorLike): Tensor;
declare function triangularSolve(matrix: TensorLike, rhs: TensorLike, lower?: boolean): Tensor;
declare function cholesky(x: TensorLike): Tensor;
declare function qr(x: TensorLike, fullMatrices?: boolean): [
    q: Tensor,
    r: Tensor
];
declare const linalg_d_bandPart: typeof bandPart;
declare const linalg_d_cholesky: typeof cholesky;
declare const linalg_d_det: typeof det;
declare const linalg_d_diagPart: typeof diagPart;
declare const linalg_d_inv: typeof inv;
declare const linalg_d_qr: typeof qr;
declare const linalg_d_solve: typeof solve;
declare const linalg_d_trace: typeof trace;
declare const linalg_d_triangularSolve: typeof triangularSolve;
declare namespace linalg_d {
    export { linalg_d_bandPart as bandPart, linalg_d_cholesky as cholesky, linalg_d_det as det, linalg_d_diagPart as diagPart, linalg_d_inv as inv, linalg_d_qr as qr, linalg_d_solve as solve, linalg_d_trace as trace, linalg_d_triangularSolve as triangularSolve, };
}
type Reduction = "none" | "sum" | "mean" | "sumByNonzeroWeights";
declare function computeWeightedLoss(losses: TensorLike, weights?: TensorLike | null, reduction?: Reduction): Tensor;
declare function absoluteDifference(labels: TensorLike, predictions: TensorLike, weights?: TensorLike | null, reduction?: Reduction): Tensor;
declare function meanSquaredError(labels: TensorLike, predictions: TensorLike, weights?: TensorLike | null, reduction?: Reduction): Tensor;
declare function huberLoss(labels: TensorLike, predictions: TensorLike, weights?: TensorLike | null, delta?: number, reduction?: Reduction): Tensor;
declare function hingeLoss(labels: TensorLike, predictions: TensorLike, weights?: TensorLike | null, reduction?: Reduction): Tensor;
declare function logLoss(labels: TensorLike, predictions: TensorLike, weights?: TensorLike | null, epsilon?: number, reduction?: Reduction): Tensor;
declare function cosineDistance(labels: TensorLike, predictions: TensorLike, axis: number, weights?: TensorLike | null, reduction?: Reduction): Tensor;
declare function sigmoidCrossEntropy(labels: TensorLike, logits: TensorLike, weights?: TensorLike | null, labelSmoothing?: number, reduction?: Reduction): Tensor;
declare function softmaxCrossEntropy(oneHotLabels: TensorLike, logits: TensorLike, weights?: TensorLike | null, labelSmoothing?: number, reduction?: Reduction): Tensor;
declare function sparseSoftmaxCrossEntropy(labels: TensorLike, logits: TensorLike, weights?: TensorLike | null, reduction?: Reduction): Tensor;
type losses_d_Reduction = Reduction;
declare const losses_d_absoluteDifference: typeof absoluteDifference;
declare const losses_d_computeWeightedLoss: typeof computeWeightedLoss;
declare const losses_d_cosineDistance: typeof cosineDistance;
declare const losses_d_hingeLoss: typeof hingeLoss;
declare const losses_d_huberLoss: typeof huberLoss;
declare const losses_d_logLoss: typeof logLoss;
declare const losses_d_meanSquaredError: typeof meanSquaredError;
declare const losses_d_sigmoidCrossEntropy: typeof sigmoidCrossEntropy;
declare const losses_d_softmaxCrossEntropy: typeof softmaxCrossEntropy;
declare const losses_d_sparseSoftmaxCrossEntropy: typeof sparseSoftmaxCrossEntropy;
declare namespace losses_d {
    export { losses_d_absoluteDifference as absoluteDifference, losses_d_computeWeightedLoss as computeWeightedLoss, losses_d_cosineDistance as cosineDistance, losses_d_hingeLoss as hingeLoss, losses_d_huberLoss as huberLoss, losses_d_logLoss as logLoss, losses_d_meanSquaredError as meanSquaredError, losses_d_sigmoidCrossEntropy as sigmoidCrossEntropy, losses_d_softmaxCrossEntropy as softmaxCrossEntropy, losses_d_sparseSoftmaxCrossEntropy as sparseSoftmaxCrossEntropy };
    export type { losses_d_Reduction as Reduction };
}
declare function matMul(a: TensorLike, b: TensorLike, transposeA?: boolean, transposeB?: boolean): Tensor;
declare function dot(a: TensorLike, b: TensorLike): Tensor;
declare function outerProduct(a: TensorLike, b: TensorLike): Tensor;
declare function einsum(equation: string, ...tensors: TensorLike[]): Tensor;
type Seed = TensorLike;
declare function randomUniform(shape: ShapeArgument, min?: TensorLike, max?: TensorLike, dtype?: DType, seed?: Seed): Tensor;
declare function randomUniformInt(shape: ShapeArgument, min: TensorLike, max: TensorLike, seed?: Seed): Tensor;
declare function randomNormal(shape: ShapeArgument, mean?: TensorLike, stdDev?: TensorLike, dtype?: DType, seed?: Seed): Tensor;
declare function randomStandardNormal(shape: ShapeArgument, dtype?: DType, seed?: Seed): Tensor;
declare function truncatedNormal(shape: ShapeArgument, mean?: TensorLike, stdDev?: TensorLike, dtype?: DType, seed?: Seed): Tensor;
declare function multinomial(logits: TensorLike, sampleCount: TensorLike, seed?: Seed, normalized?: boolean): Tensor;
declare function randomShuffle(x: TensorLike, seed?: Seed): Tensor;
declare function biasAdd(x: TensorLike, bias: TensorLike): Tensor;
declare function batchNorm(x: TensorLike, mean: TensorLike, variance: TensorLike, offset?: TensorLike | null, scale?: TensorLike | null, epsilon?: number): Tensor;
declare function layerNorm(x: TensorLike, offset?: TensorLike | null, scale?: TensorLike | null, epsilon?: number): Tensor;
declare function l2Normalize(x: TensorLike, axes?: Axes, epsilon?: number): Tensor;
declare function localResponseNormalization(x: TensorLike, depthRadius?: number, bias?: number, alpha?: number, beta?: number): Tensor;
declare function dropout(x: TensorLike, rate: number, noiseShape?: ShapeArgument, seed?: Seed): Tensor;
declare function inTopK(predictions: TensorLike, targets: TensorLike, k?: number): Tensor;
declare function relu(x: TensorLike): Tensor;
declare function relu6(x: TensorLike): Tensor;
declare function leakyRelu(x: TensorLike, alpha?: number): Tensor;
declare function prelu(x: TensorLike, alpha: TensorLike): Tensor;
declare function elu(x: TensorLike): Tensor;
declare function selu(x: TensorLike): Tensor;
declare function sigmoid(x: TensorLike): Tensor;
declare function logSigmoid(x: TensorLike): Tensor;
declare function softplus(x: TensorLike): Tensor;
declare function softsign(x: TensorLike): Tensor;
declare function swish(x: TensorLike): Tensor;
declare function gelu(x: TensorLike, approximate?: boolean): Tensor;
declare function softmax(logits: TensorLike, axis?: number): Tensor;
declare function logSoftmax(logits: TensorLike, axis?: number): Tensor;
type NamedPadding = Extract<Padding, string>;
declare function maxPool(x: TensorLike, size: PerAxis, strides?: PerAxis, pad?: Padding, roundingMode?: RoundingMode): Tensor;
declare function avgPool(x: TensorLike, size: PerAxis, strides?: PerAxis, pad?: NamedPadding, roundingMode?: RoundingMode): Tensor;
declare function maxPool3d(x: TensorLike, size: PerAxis, strides?: PerAxis, pad?: NamedPadding, roundingMode?: RoundingMode): Tensor;
declare function avgPool3d(x: TensorLike, size: PerAxis, strides?: PerAxis, pad?: NamedPadding, roundingMode?: RoundingMode): Tensor;
declare function sum(x: TensorLike, axes?: Axes, keepDims?: boolean): Tensor;
declare function mean(x: TensorLike, axes?: Axes, keepDims?: boolean): Tensor;
declare function prod(x: TensorLike, axes?: Axes, keepDims?: boolean): Tensor;
declare function max(x: TensorLike, axes?: Axes, keepDims?: boolean): Tensor;
declare function min(x: TensorLike, axes?: Axes, keepDims?: boolean): Tensor;
declare function all(x: TensorLike, axes?: Axes, keepDims?: boolean): Tensor;
declare function any(x: TensorLike, axes?: Axes, keepDims?: boolean): Tensor;
declare function argMax(x: TensorLike, axis?: number): Tensor;
declare function argMin(x: TensorLike, axis?: number): Tensor;
declare function cumsum(x: TensorLike, axis?: number, exclusive?: boolean, reverse?: boolean): Tensor;
declare function cumprod(x: TensorLike, axis?: number, exclusive?: boolean, reverse?: boolean): Tensor;
declare function logSumExp(x: TensorLike, axes?: Axes, keepDims?: boolean): Tensor;
declare function moments(x: TensorLike, axes?: Axes, keepDims?: boolean): {
    mean: Tensor;
    variance: Tensor;
};
declare function norm(x: TensorLike, order?: number | "euclidean" | "fro", axes?: Axes, keepDims?: boolean): Tensor;
declare function fft(x: TensorLike): Tensor;
declare function ifft(x: TensorLike): Tensor;
declare function rfft(x: TensorLike, length?: number): Tensor;
declare function irfft(x: TensorLike, length?: number): Tensor;
declare function asString(x: TensorLike): Tensor;
declare function toNumber(x: TensorLike, dtype?: DType): Tensor;
declare function join(parts: readonly TensorLike[], separator?: string): Tensor;
declare function length(x: TensorLike, unit?: "BYTE" | "UTF8_CHAR"): Tensor;
declare function lower(x: TensorLike): Tensor;
declare function upper(x: TensorLike): Tensor;
declare function strip(x: TensorLike): Tensor;
declare function substr(x: TensorLike, position: TensorLike, count: TensorLike): Tensor;
declare function staticRegexReplace(x: TensorLike, pattern: string, rewrite: string, replaceGlobal?: boolean): Tensor;
declare function stringSplit(x: TensorLike, delimiter: TensorLike, skipEmpty?: boolean): {
    indices: Tensor;
    values: Tensor;
    shape: Tensor;
};
declare function stringToHashBucketFast(x: TensorLike, bucketCount: number): Tensor;
declare const strings_d_asString: typeof asString;
declare const strings_d_join: typeof join;
declare const strings_d_length: typeof length;
declare const strings_d_lower: typeof lower;
declare const strings_d_staticRegexReplace: typeof staticRegexReplace;
declare const strings_d_stringSplit: typeof stringSplit;
declare const strings_d_stringToHashBucketFast: typeof stringToHashBucketFast;
declare const strings_d_strip: typeof strip;
declare const strings_d_substr: typeof substr;
declare const strings_d_toNumber: typeof toNumber;
declare const strings_d_upper: typeof upper;
declare namespace strings_d {
    export { strings_d_asString as asString, strings_d_join as join, strings_d_length as length, strings_d_lower as lower, strings_d_staticRegexReplace as staticRegexReplace, strings_d_stringSplit as stringSplit, strings_d_stringToHashBucketFast as stringToHashBucketFast, strings_d_strip as strip, strings_d_substr as substr, strings_d_toNumber as toNumber, strings_d_upper as upper, };
}
declare class RaggedTensor implements Composite {
    #private;
    readonly values: Tensor | RaggedTensor;
    readonly rowSplits: Tensor;
    static fromRowSplits(values: TensorLike | RaggedTensor, rowSplits: TensorLike): RaggedTensor;
    static fromRowLengths(values: TensorLike | RaggedTensor, rowLengths: TensorLike): RaggedTensor;
    get dtype(): DType;
    get shape(): TensorShape;
    get raggedRank(): number;
    get flatValues(): Tensor;
    get spec(): RaggedTensorSpec;
    rowLengths(): Tensor;
    withFlatValues(values: TensorLike): RaggedTensor;
    toTensor(padding?: TensorLike): Tensor;
    array(): Nested<Scalar>[];
    toString(): string;
    [DECOMPOSE](): Decomposed;
    [TRACE_TYPE](context: TracingContext): TraceType;
}
declare class RaggedTensorSpec {
    readonly shape: TensorShape;
    readonly dtype: DType;
    readonly raggedRank: number;
    constructor(shape: ShapeLike, dtype?: DType, raggedRank?: number);
    toString(): string;
    [TRACE_TYPE](context: TracingContext): TraceType;
}
declare function raggedTensorSpec(shape: ShapeLike, dtype?: DType, raggedRank?: number): RaggedTensorSpec;
interface TensorArrayOptions {
    readonly dtype: DType;
    readonly size?: TensorLike | undefined;
    readonly dynamicSize?: boolean | undefined;
    readonly elementShape?: ShapeLike | undefined;
    readonly inferShape?: boolean | undefined;
}
declare class TensorArray implements Composite {
    #private;
    readonly flow: Tensor;
    constructor(options: TensorArrayOptions);
    get dtype(): DType;
    get elementShape(): TensorShape;
    size(): Tensor;
    read(index: TensorLike): Tensor;
    gather(indices: TensorLike): Tensor;
    stack(): Tensor;
    concat(): Tensor;
    write(index: TensorLike, value: TensorLike): TensorArray;
    scatter(indices: TensorLike, value: TensorLike): TensorArray;
    unstack(value: TensorLike): TensorArray;
    toString(): string;
    [DECOMPOSE](): Decomposed;
    [TRACE_TYPE](context: TracingContext): TraceType;
}
export { Dataset, DatasetIterator, ExecutionContext, GraphContext, ImmediateContext, RaggedTensor, RaggedTensorSpec, TensorArray, Variable, abs, acos, acosh, activeRecorders, add, addN, all, any, argMax, argMin, argWhere, asin, asinh, assert, assertEqual, atan, atan2, atanh, avgPool, avgPool3d, batchNorm, batchToSpaceND, biasAdd, bincount, bitcast, bitwiseAnd, bitwiseOr, bitwiseXor, booleanMask, broadcastTo, callFunction, cast, ceil, checkNumerics, clipByValue, identity as clone, complex, concat, cond, conj, conv1d, conv2d, conv2dTranspose, conv3d, convertToTensor, cos, cosh, cumprod, cumsum, currentContext, depthToSpace, depthwiseConv2d, device, diag, digamma, div, divNoNan, dot, dropout, einsum, elu, ensureShape, equal, erf, erfc, executeOp, exp, expandDims, expm1, eye, fft, fill, floor, floorDiv, traced as function, gather, gatherND, gelu, greater, greaterEqual, identity, ifft, imag, image_d as image, inTopK, initScope, irfft, isConcreteFunction, isFiniteNumber as isFinite, isInf, isNotANumber as isNaN, isTracedFunction, isTracing, l2Normalize, layerNorm, leakyRelu, less, lessEqual, lgamma, linalg_d as linalg, linspace, localResponseNormalization, log, log1p, logSigmoid, logSoftmax, logSumExp, logicalAnd, logicalNot, logicalOr, logicalXor, losses_d as losses, matMul, max, maxPool, maxPool3d, maximum, mean, min, minimum, mirrorPad, mod, moments, mul, multinomial, neg, norm, notEqual, oneHot, ones, onesLike, outerProduct, pad, placeholder, pow, prelu, print, prod, raggedTensorSpec, randomNormal, randomShuffle, randomStandardNormal, randomUniform, randomUniformInt, range, rank, real, reciprocal, relu, relu6, reshape, reverse, rfft, roll, round, rsqrt, runFunctionsEagerly, scalar, scatterND, searchSorted, selu, separableConv2d, shape, sigmoid, sign, sin, sinh, size, slice, softmax, softplus, softsign, sort, spaceToBatchND, spaceToDepth, split, sqrt, square, squaredDifference, squeeze, stack, stopGradient, stridedSlice, strings_d as string, sub, sum, swish, tan, tanh, tensor1d, tensor2d, tensor3d, tensor4d, tensorScatterAdd, tensorScatterUpdate, tile, topk, traceGraphFunction, traced, transpose, truncatedNormal, unique, uniqueFunctionName, unsortedSegmentSum, unstack, variablesInitializer, where, whileLoop, withContext, withGraph, withRecorder, withoutRecording, xlogy, zeros, zerosLike };
export type { Axes, ClosedFunction, ConcreteFunction, DataFormat, ElementOf, FunctionOptions, FunctionalOp, GraphContextOptions, LoopState, NextOf, NodeOptions, OpRecorder, Padding, ParameterOptions, PerAxis, PreparedCall, RecordedOp, Seed, ShapeArgument, ShuffleOptions, Symbolic, TensorArrayOptions, TensorHandle, TensorLike, Tensors, TracedFunction, TracedMembers, VariableHandle, VariableOptions, WhileOptions };
