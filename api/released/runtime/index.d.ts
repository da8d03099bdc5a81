/// <reference lib="esnext.disposable" />
import { KernelRegistry, ResourceManager } from "@tensorweave/kernels";
import { OpRegistry, AttrsLike, Attrs, FunctionRef } from "@tensorweave/op-defs";
import { Tensor, tensor } from "@tensorweave/tensor";
import { GraphFunction, Operation, GraphTensor, Graph } from "@tensorweave/graph-core";
type Backend = "wasm" | "reference";
interface Configuration {
    readonly backend?: Backend | undefined;
    readonly threads?: number | undefined;
}
interface RuntimeOptions extends Configuration {
    readonly kernels?: KernelRegistry | undefined;
}
declare function configure(changes: Configuration): Configuration;
declare function currentConfiguration(): Configuration;
type Computation = (inputs: readonly Tensor[]) => readonly Tensor[];
interface PreparedOp {
    readonly attrs: Attrs;
    readonly run: Computation;
}
interface EagerOptions extends RuntimeOptions {
    readonly ops?: OpRegistry | undefined;
}
declare class EagerExecutor {
    private readonly environment;
    private readonly ops;
    private readonly cache;
    private version;
    constructor(options?: EagerOptions);
    get resources(): ResourceManager;
    execute(op: string, inputs: readonly Tensor[], attrs?: AttrsLike): readonly Tensor[];
    prepare(op: string, inputs: readonly Tensor[], attrs?: AttrsLike): PreparedOp;
    private build;
}
interface RunOptions {
    readonly timeoutMs?: number | undefined;
}
declare class FunctionRunner {
    readonly fn: GraphFunction;
    private readonly runner;
    private readonly dtypes;
    constructor(fn: GraphFunction, options?: RuntimeOptions);
    run(inputs: readonly Tensor[], options?: RunOptions): Tensor[];
}
interface Callees {
    readonly op: string;
    readonly functions: readonly FunctionRef[];
}
declare function calleesOf({ type, attrs, graph }: Operation): Callees | undefined;
interface OpTiming {
    readonly op: string;
    readonly backend: Backend;
    readonly calls: number;
    readonly milliseconds: number;
}
interface NodeTiming extends OpTiming {
    readonly name: string;
}
interface Profile<Result> {
    readonly result: Result;
    readonly milliseconds: number;
    readonly nodes: readonly NodeTiming[];
    readonly ops: readonly OpTiming[];
}
declare function profile<Result>(run: () => Result): Profile<Result>;
interface Request {
    readonly feeds: readonly GraphTensor[];
    readonly fetches: readonly GraphTensor[];
    readonly targets: readonly Operation[];
}
type TensorRef = string | GraphTensor;
type TargetRef = string | Operation | GraphTensor;
type FeedValue = Parameters<typeof tensor>[0];
interface CallableSpec {
    readonly feeds?: readonly TensorRef[] | undefined;
    readonly fetches?: readonly TensorRef[] | undefined;
    readonly targets?: readonly TargetRef[] | undefined;
}
declare function resolveRequest(graph: Graph, spec: CallableSpec): Request;
declare function checkFeed(feed: GraphTensor, given: FeedValue): Tensor;
declare function findMissingOps(graph: Graph, spec: CallableSpec, kernels?: KernelRegistry): string[];
interface SessionRunOptions extends RunOptions {
    readonly feeds?: Readonly<Record<string, FeedValue>> | ReadonlyMap<TensorRef, FeedValue> | undefined;
    readonly targets?: readonly TargetRef[] | undefined;
}
type Callable = (values: readonly FeedValue[], options?: RunOptions) => Tensor[];
declare class Session {
    readonly graph: Graph;
    private readonly environment;
    private readonly callables;
    private latest;
    private runners;
    constructor(graph: Graph, options?: RuntimeOptions);
    get resources(): ResourceManager;
    run(fetches: readonly TensorRef[], options?: SessionRunOptions): Tensor[];
    makeCallable(spec: CallableSpec): Callable;
    dispose(): void;
    [Symbol.dispose](): void;
    private cachedCallable;
}
export { EagerExecutor, FunctionRunner, Session, calleesOf, checkFeed, configure, currentConfiguration, findMissingOps, profile, resolveRequest };
export type { Backend, Callable, CallableSpec, Configuration, EagerOptions, FeedValue, NodeTiming, OpTiming, PreparedOp, Profile, RunOptions, RuntimeOptions, SessionRunOptions, TargetRef, TensorRef };
