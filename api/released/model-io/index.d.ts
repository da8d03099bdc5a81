/// <reference lib="esnext.disposable" />
import { DType, TensorShape, Tensor, tensor } from "@tensorweave/tensor";
import { SavedModel, MetaGraphDef, GraphDef } from "@tensorweave/protos";
import { RunOptions, TensorRef, RuntimeOptions, TargetRef } from "@tensorweave/runtime";
import { TensorLike, RaggedTensor, PreparedCall, Variable } from "@tensorweave/unified-api";
import { GraphOptions, Graph } from "@tensorweave/graph-core";
interface HttpOptions {
    readonly fetch?: typeof fetch;
    readonly signal?: AbortSignal;
}
interface Progress {
    readonly file: string;
    readonly loaded: number;
    readonly total: number | undefined;
}
interface ReadOptions extends HttpOptions {
    readonly onProgress?: (progress: Progress) => void;
}
type FileContent = ArrayBufferView | ArrayBufferLike | Blob;
type FileSet = ReadonlyMap<string, FileContent | string> | Readonly<Record<string, FileContent | string>> | Iterable<File>;
type Source = string | URL | FileContent | FileSet;
interface CheckpointEntry {
    readonly name: string;
    readonly dtype: DType;
    readonly shape: TensorShape;
}
interface Checkpoint {
    readonly tensors: readonly CheckpointEntry[];
    has(name: string): boolean;
    read(name: string): Promise<Tensor>;
    readAll(names?: readonly string[]): Promise<Map<string, Tensor>>;
}
declare function loadCheckpoint(source: Source, options?: ReadOptions): Promise<Checkpoint>;
interface TfjsSignature {
    readonly inputs?: Readonly<Record<string, {
        name?: string;
        resourceId?: number;
    }>>;
    readonly outputs?: Readonly<Record<string, {
        name?: string;
        resourceId?: number;
    }>>;
}
interface TfjsModel {
    readonly modelTopology: object;
    readonly weightsManifest?: unknown;
    readonly signature?: TfjsSignature;
    readonly userDefinedMetadata?: {
        readonly signature?: TfjsSignature;
    };
    readonly modelInitializer?: object;
    readonly initializerSignature?: TfjsSignature;
}
type ModelFile = {
    readonly format: "saved-model";
    readonly savedModel: SavedModel;
} | {
    readonly format: "meta-graph";
    readonly metaGraph: MetaGraphDef;
} | {
    readonly format: "graph-def";
    readonly graphDef: GraphDef;
} | {
    readonly format: "tfjs";
    readonly json: TfjsModel;
};
type ModelFormat = ModelFile["format"];
interface ValueSpec {
    readonly kind: "dense" | "sparse" | "ragged" | "composite";
    readonly dtype: DType | "unknown";
    readonly shape: TensorShape;
    readonly tensorNames: readonly string[];
    readonly isOptional: boolean;
    readonly defaultValue?: Tensor;
}
interface SignatureSpec {
    readonly name: string;
    readonly methodName: string;
    readonly inputs: Readonly<Record<string, ValueSpec>>;
    readonly outputs: Readonly<Record<string, ValueSpec>>;
}
interface GraphLoadOptions extends GraphOptions {
    readonly tags?: readonly string[] | string;
    readonly useOutputShapes?: boolean;
}
interface ModelDescription {
    readonly format: ModelFormat;
    readonly tags: readonly string[];
    readonly tensorflowVersion: string | undefined;
    readonly graph: Graph;
    readonly signatureSpecs: Readonly<Record<string, SignatureSpec>>;
    missingOps(signature: string): string[];
}
interface SparseValue<Part = Tensor> {
    readonly indices: Part;
    readonly values: Part;
    readonly denseShape: Part;
}
type SignatureInput = TensorLike | SparseValue<TensorLike> | RaggedTensor;
type SignatureInputs = Readonly<Record<string, SignatureInput>> | TensorLike | RaggedTensor;
interface Signature {
    <Outputs = Record<string, Tensor>>(inputs?: SignatureInputs, options?: RunOptions): Outputs;
    readonly spec: SignatureSpec;
    prepareCall(inputs?: SignatureInputs): PreparedCall<Record<string, Tensor>>;
}
declare class Model implements ModelDescription {
    #private;
    readonly format: ModelFormat;
    readonly tags: readonly string[];
    readonly tensorflowVersion: string | undefined;
    readonly graph: Graph;
    get signatureSpecs(): Readonly<Record<string, SignatureSpec>>;
    get signatures(): Readonly<Record<string, Signature>>;
    run(fetches: readonly TensorRef[], options?: ModelRunOptions): Tensor[];
    prepareCall(fetches: readonly TensorRef[], options?: Omit<ModelRunOptions, "timeoutMs">): PreparedCall<Tensor[]>;
    get variables(): readonly Variable[];
    get trainableVariables(): Variable[];
    getVariable(name: string): Variable;
    missingOps(signature: string): string[];
    dispose(): void;
    [Symbol.dispose](): void;
}
interface LoadOptions extends ReadOptions, GraphLoadOptions, RuntimeOptions {
    readonly followAssetLinks?: boolean;
    readonly timeoutMs?: number;
}
declare function inspectModel(source: Source, options?: Omit<LoadOptions, "tags">): Promise<ModelDescription[]>;
declare function loadGraph(source: Source, options?: ReadOptions & GraphLoadOptions): Promise<Graph>;
declare function loadModel(source: Source, options?: LoadOptions): Promise<Model>;
interface ModelRunOptions extends RunOptions {
    readonly feeds?: Readonly<Record<string, TensorLike>> | ReadonlyMap<TensorRef, TensorLike> | undefined;
    readonly targets?: readonly TargetRef[] | undefined;
}
type ArrayValue = Parameters<typeof tensor>[0];
declare function encodeNpy(value: ArrayValue): Uint8Array;
type NamedTensors = Readonly<Record<string, ArrayValue>> | ReadonlyMap<string, ArrayValue>;
interface NpzOptions {
    readonly compress?: boolean;
}
declare function encodeNpz(tensors: NamedTensors, { compress }?: NpzOptions): Promise<Uint8Array>;
declare function decodeNpy(bytes: ArrayBufferView | ArrayBuffer): Tensor;
declare function decodeNpz(bytes: ArrayBufferView | ArrayBuffer): Promise<Record<string, Tensor>>;
declare function loadNpy(source: string | URL | FileContent, options?: ReadOptions): Promise<Tensor>;
declare function loadNpz(source: string | URL | FileContent, options?: ReadOptions): Promise<Record<string, Tensor>>;
declare function saveNpy(path: string | URL, value: ArrayValue): Promise<void>;
declare function saveNpz(path: string | URL, tensors: NamedTensors, options?: NpzOptions): Promise<void>;
interface TracedModel {
    readonly signatures: Readonly<Record<string, (...args: never[]) => unknown>>;
}
declare function saveModel(path: string | URL, model: Model | TracedModel): Promise<void>;
declare function encodeModel(model: Model | TracedModel): Map<string, Uint8Array>;
interface SlotOwner {
    readonly variables: readonly Variable[];
    readonly slots: Iterable<{
        readonly variable: Variable;
        readonly name: string;
        readonly slot: Variable;
    }>;
    getSlot(variable: Variable, name: string): Variable;
}
interface RestoreOptions extends ReadOptions {
    readonly allowMissing?: boolean;
}
declare function saveCheckpoint(prefix: string | URL, state: object): Promise<void>;
declare function restoreCheckpoint(source: Source, state: object, options?: RestoreOptions): Promise<void>;
export { Model, decodeNpy, decodeNpz, encodeModel, encodeNpy, encodeNpz, inspectModel, loadCheckpoint, loadGraph, loadModel, loadNpy, loadNpz, restoreCheckpoint, saveCheckpoint, saveModel, saveNpy, saveNpz };
export type { Checkpoint, CheckpointEntry, FileContent, FileSet, GraphLoadOptions, LoadOptions, ModelDescription, ModelFormat, ModelRunOptions, NamedTensors, NpzOptions, Progress, ReadOptions, RestoreOptions, Signature, SignatureInput, SignatureSpec, SlotOwner, Source, SparseValue, TracedModel, ValueSpec };
