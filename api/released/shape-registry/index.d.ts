/// <reference lib="esnext.disposable" />
import { TensorShape, GraphDType, Tensor, ShapeLike, Dim } from "@tensorweave/tensor";
import { HandleData } from "@tensorweave/handle-data";
import { Attrs, FunctionRef, OpName, OpAttrs, Registry, RegisterOptions, AttrsLike, OpRegistry } from "@tensorweave/op-defs";
interface TensorFacts {
    readonly shape: TensorShape;
    readonly handleData?: HandleData | undefined;
}
interface InputFacts extends TensorFacts {
    readonly dtype: GraphDType;
    value?(): Tensor | undefined;
    partialValue?(): readonly (number | null)[] | undefined;
}
interface InferenceNode<A = Attrs> {
    readonly op: string;
    readonly attrs: A;
    readonly inputs: readonly InputFacts[];
    readonly outputCount: number | undefined;
    readonly certain?: boolean;
    inferFunction?(fn: FunctionRef, inputs: readonly TensorFacts[]): readonly TensorFacts[] | undefined;
}
declare class InferenceContext<A = Attrs> {
    private readonly node;
    readonly op: string;
    readonly attrs: A;
    constructor(node: InferenceNode<A>);
    get inputs(): TensorShape[];
    get outputCount(): number;
    get mayAssume(): boolean;
    input(index: number): TensorShape;
    dtype(index: number): GraphDType;
    handleData(index: number): HandleData | undefined;
    facts(index: number): TensorFacts;
    arguments(start?: number): readonly InputFacts[];
    constant(index: number): Tensor | undefined;
    ints(index: number): number[] | undefined;
    int(index: number): number | undefined;
    partialInts(index: number): readonly (number | null)[] | undefined;
    inputAsShape(index: number): TensorShape;
    inferFunction(fn: FunctionRef, inputs: readonly TensorFacts[]): readonly TensorFacts[] | undefined;
    private at;
}
type InferredOutput = ShapeLike | {
    readonly shape: ShapeLike;
    readonly handleData?: HandleData | undefined;
};
type ShapeFunction<A = Attrs> = (c: InferenceContext<A>) => readonly InferredOutput[];
type ShapeTable = {
    readonly [Op in OpName]?: ShapeFunction<OpAttrs[Op]>;
};
declare function inferOutputs(shapeFunction: ShapeFunction, node: InferenceNode): TensorFacts[];
declare const unchangedShape: ShapeFunction<unknown>;
declare const broadcastShape: ShapeFunction<unknown>;
declare const scalarShapes: ShapeFunction<unknown>;
declare const unknownShapes: ShapeFunction<unknown>;
declare function sameElements(c: InferenceContext<unknown>, shape: ShapeLike, input?: number): InferredOutput;
declare function countInput(c: InferenceContext<unknown>, index: number, what: string): Dim;
type InputLike = ShapeLike | Tensor | {
    readonly shape: ShapeLike;
    readonly dtype?: GraphDType;
    readonly handleData?: HandleData | undefined;
};
declare class ShapeRegistry extends Registry<ShapeFunction> {
    private readonly base?;
    private fallback;
    constructor(functions?: ShapeTable, base?: ShapeRegistry | undefined);
    register<Op extends string>(op: Op, shapeFunction: ShapeFunction<Op extends OpName ? OpAttrs[Op] : Attrs>, options?: RegisterOptions): this;
    setDefault(shapeFunction: ShapeFunction | undefined): this;
    get defaultFunction(): ShapeFunction | undefined;
    lookup(op: string): ShapeFunction;
    extend(): ShapeRegistry;
    infer(op: string, inputs: readonly InputLike[], { attrs: given, ops }?: {
        attrs?: AttrsLike;
        ops?: OpRegistry;
    }): TensorFacts[];
}
declare const standardShapes: ShapeRegistry;
declare function withRank(shape: TensorShape, rank: number, what?: string): readonly Dim[];
declare function withMinRank(shape: TensorShape, rank: number, what?: string): readonly Dim[] | null;
declare function withMaxRank(shape: TensorShape, rank: number, what?: string): readonly Dim[] | null;
declare function mergeShapes(shapes: readonly TensorShape[]): TensorShape;
declare function broadcastShapes(a: TensorShape, b: TensorShape): TensorShape;
declare function concatDims(...parts: (readonly Dim[] | null | undefined)[]): Dim[] | null;
declare function sumOfDims(dims: readonly Dim[]): Dim;
declare function productOfDims(dims: readonly Dim[]): Dim;
declare function divideDim(dim: Dim, divisor: Dim, what?: string): Dim;
declare function dimsAfter(shape: TensorShape, prefix: TensorShape, what?: string): Dim[] | null;
export { InferenceContext, ShapeRegistry, broadcastShape, broadcastShapes, concatDims, countInput, dimsAfter, divideDim, inferOutputs, mergeShapes, productOfDims, sameElements, scalarShapes, standardShapes, sumOfDims, unchangedShape, unknownShapes, withMaxRank, withMinRank, withRank };
export type { InferenceNode, InferredOutput, InputFacts, InputLike, ShapeFunction, ShapeTable, TensorFacts };
