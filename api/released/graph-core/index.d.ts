/// <reference lib="esnext.disposable" />
import { OpDef, Attrs, AttrValue, AttrsLike, OpRegistry, Registry, RegisterOptions } from "@tensorweave/op-defs";
import { ShapeRegistry } from "@tensorweave/shape-registry";
import { HandleData, HandleDataLike } from "@tensorweave/handle-data";
import { GraphDType, TensorShape, ShapeLike, Tensor } from "@tensorweave/tensor";
import { GraphDef, MessageInit, MetaGraphDef, TensorShapeProto, TensorProto } from "@tensorweave/protos";
declare class Operation {
    #private;
    readonly graph: Graph;
    readonly name: string;
    get type(): string;
    get def(): OpDef | undefined;
    get attrs(): Attrs;
    get inputs(): readonly GraphTensor[];
    get outputs(): readonly GraphTensor[];
    get outputCount(): number;
    get controlInputs(): readonly Operation[];
    get device(): string;
    get createdAt(): string | undefined;
    getAttr(name: string): AttrValue | undefined;
    setAttr(name: string, value: unknown): void;
    updateInput(index: number, tensor: GraphTensor): void;
    extend(type: string, moreInputs: readonly GraphTensor[], given: AttrsLike): void;
    addControlInput(dependency: Operation | GraphTensor): void;
    removeControlInput(dependency: Operation | GraphTensor): void;
    setDevice(device: string): void;
    toString(): string;
}
declare const GRAPH_TENSOR_TAG: unique symbol;
declare class GraphTensor {
    #private;
    readonly op: Operation;
    readonly index: number;
    readonly dtype: GraphDType;
    get graph(): Graph;
    get name(): string;
    get shape(): TensorShape;
    get handleData(): HandleData | undefined;
    get consumers(): Operation[];
    private get facts();
    setShape(shape: ShapeLike): void;
    setHandleData(handleData: HandleDataLike | Uint8Array | undefined): void;
    clone(): GraphTensor;
    get rank(): number;
    get dims(): readonly number[];
    get size(): number;
    data(): never;
    array(): never;
    item(): never;
    bytes(): never;
    private refuseRead;
    private refuseUnknown;
    pipe<Args extends unknown[], Result>(fn: (x: this, ...args: Args) => Result, ...args: Args): Result;
    toString(): string;
    [Symbol.toPrimitive](hint: string): string;
    get [GRAPH_TENSOR_TAG](): true;
}
declare function isGraphTensor(value: unknown): value is GraphTensor;
declare function resourceHandleShapeAndType(tensor: GraphTensor | (Tensor & {
    readonly handleData: HandleData;
})): Uint8Array;
declare function tryEvaluateConstant(tensor: GraphTensor): Tensor | undefined;
interface GraphOptions {
    ops?: OpRegistry;
    shapes?: ShapeRegistry;
    requireShapeInferenceFns?: boolean;
}
interface CreateOpOptions {
    name?: string;
    attrs?: AttrsLike;
    device?: string;
    controlInputs?: readonly (Operation | GraphTensor)[];
    createdAt?: string | (() => string | undefined);
    checkShapes?: boolean;
}
declare class Graph {
    #private;
    readonly ops: OpRegistry;
    readonly shapes: ShapeRegistry;
    requireShapeInferenceFns: boolean;
    constructor({ ops, shapes, requireShapeInferenceFns, }?: GraphOptions);
    get version(): number;
    get operations(): readonly Operation[];
    get operationCount(): number;
    get producerVersion(): number;
    findOperation(name: string): Operation | undefined;
    getOperation(name: string): Operation;
    getTensor(name: string): GraphTensor;
    createOp(type: string, inputs?: readonly GraphTensor[], options?: CreateOpOptions): Operation;
    copyOp(source: Operation, inputs: readonly GraphTensor[], controlInputs?: readonly (Operation | GraphTensor)[]): Operation;
    nameScope<T>(name: string | null, build: (scope: string) => T): T;
    device<T>(device: string | null, build: () => T): T;
    controlDependencies<T>(dependencies: readonly (Operation | GraphTensor)[] | null, build: () => T): T;
    get functionNames(): string[];
    getFunction(name: string, attrs?: Attrs): GraphFunction | undefined;
    addFunction(fn: GraphFunction): void;
    addToCollection(name: string, value: unknown): void;
    getCollection(name: string, scope?: string): unknown[];
    clearCollection(name: string): void;
    get collectionNames(): string[];
    finalize(): void;
    get finalized(): boolean;
}
interface GraphFunction {
    readonly name: string;
    readonly graph: Graph;
    readonly inputs: readonly GraphTensor[];
    readonly outputs: readonly GraphTensor[];
    readonly controlOutputs: readonly Operation[];
}
declare function createFunction(name: string, graph: Graph, { inputs, outputs, controlOutputs }?: Partial<Omit<GraphFunction, "name" | "graph">>): GraphFunction;
interface ExportOptions {
    addShapes?: boolean;
}
declare function exportGraphDef(graph: Graph, options?: ExportOptions): Uint8Array;
declare function exportGraphDefText(graph: Graph, options?: ExportOptions): string;
declare function toGraphDef(graph: Graph, options?: ExportOptions): GraphDef;
declare function exportMetaGraph(graph: Graph, options?: ExportOptions): Uint8Array;
type MessageSource<T> = Uint8Array | ArrayBuffer | string | MessageInit<T>;
interface ImportOptions extends GraphOptions {
    graph?: Graph;
    prefix?: string;
    inputMap?: Readonly<Record<string, GraphTensor | Operation>> | ReadonlyMap<string, GraphTensor | Operation>;
    useOutputShapes?: boolean;
}
type GraphElements<Names extends readonly string[]> = {
    -readonly [I in keyof Names]: string extends Names[I] ? GraphTensor | Operation : Names[I] extends `${string}:${string}` ? GraphTensor : Operation;
};
declare function importGraphDef<const Names extends readonly string[]>(graphDef: MessageSource<GraphDef>, options: ImportOptions & {
    returnElements: Names;
}): GraphElements<Names>;
declare function importGraphDef(graphDef: MessageSource<GraphDef>, options?: ImportOptions): Graph;
declare function importMetaGraph(source: MessageSource<MetaGraphDef>, options?: ImportOptions): Graph;
type ConstantEvaluator = (op: Operation, inputs: Tensor[]) => readonly Tensor[] | undefined;
declare function setConstantEvaluator(evaluator: ConstantEvaluator | undefined): ConstantEvaluator | undefined;
declare function isBackEdge(from: string, to: string): boolean;
declare function dependenciesFirst<Item extends {
    readonly name: string;
}>(roots: readonly Item[], dependenciesOf: (item: Item) => readonly Item[]): Item[];
declare function topologicalOrder(ops: Iterable<Operation>): Operation[];
declare function shapeFromProto(proto: MessageInit<TensorShapeProto> | null | undefined): TensorShape;
declare function shapeToProto(shape: ShapeLike): MessageInit<TensorShapeProto>;
declare function tensorFromProto(source: MessageSource<TensorProto>): Tensor;
declare function tensorToProto(tensor: Tensor): MessageInit<TensorProto>;
interface StatContext {
    readonly attrs: Attrs;
    readonly inputs: readonly TensorShape[];
    readonly outputs: readonly TensorShape[];
}
type OpStat = (c: StatContext) => number | null;
interface StatTotal {
    readonly total: number;
    readonly byType: ReadonlyMap<string, number>;
    readonly uncounted: ReadonlySet<Operation>;
}
declare class OpStats extends Registry<OpStat> {
    readonly statistic: string;
    constructor(statistic: string, functions?: Readonly<Record<string, OpStat>>, base?: OpStats);
    register(op: string, stat: OpStat, options?: RegisterOptions): this;
    extend(): OpStats;
    of(op: Operation): number | null | undefined;
    total(graph: Graph): StatTotal;
}
declare const standardFlops: OpStats;
export { Graph, GraphTensor, OpStats, Operation, createFunction, dependenciesFirst, exportGraphDef, exportGraphDefText, exportMetaGraph, importGraphDef, importMetaGraph, isBackEdge, isGraphTensor, resourceHandleShapeAndType, setConstantEvaluator, shapeFromProto, shapeToProto, standardFlops, tensorFromProto, tensorToProto, toGraphDef, topologicalOrder, tryEvaluateConstant };
export type { ConstantEvaluator, CreateOpOptions, ExportOptions, GraphElements, GraphFunction, GraphOptions, ImportOptions, MessageSource, OpStat, StatContext, StatTotal };
