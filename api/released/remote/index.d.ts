/// <reference lib="esnext.disposable" />
import * as grpc from "@grpc/grpc-js";
import { PreparedCall, Variable } from "@tensorweave/unified-api";
import { Graph } from "@tensorweave/graph-core";
import { SessionRunOptions, TensorRef } from "@tensorweave/runtime";
import { Tensor } from "@tensorweave/tensor";
interface TlsCredentials {
    readonly ca?: string | Uint8Array | undefined;
    readonly cert?: string | Uint8Array | undefined;
    readonly key?: string | Uint8Array | undefined;
    readonly serverName?: string | undefined;
}
interface ChannelOptions {
    readonly credentials?: TlsCredentials | grpc.ChannelCredentials | undefined;
    readonly channelOptions?: grpc.ChannelOptions | undefined;
}
interface CallOptions {
    readonly timeoutMs?: number | undefined;
    readonly signal?: AbortSignal | undefined;
}
type BatchWorker<Batch, Result> = (batch: Batch, options: {
    signal: AbortSignal;
}) => Promise<Result>;
interface MapOptions {
    readonly maxInFlight?: number | undefined;
    readonly signal?: AbortSignal | undefined;
}
type Batches<Batch> = Iterable<Batch> | AsyncIterable<Batch>;
declare function mapBatches<Batch, Result>(workers: readonly BatchWorker<Batch, Result>[], batches: Batches<Batch>, { maxInFlight, signal }?: MapOptions): AsyncGenerator<Result, void, undefined>;
interface ConnectOptions extends ChannelOptions, CallOptions {
    readonly defaultTimeoutMs?: number | undefined;
    readonly allowSoftPlacement?: boolean | undefined;
    readonly isolate?: boolean | undefined;
}
interface RemoteRunOptions extends Omit<SessionRunOptions, "timeoutMs">, CallOptions {
}
interface Device {
    readonly name: string;
    readonly type: string;
    readonly memoryLimit: number;
    readonly description: string;
}
declare class RemoteSession {
    #private;
    readonly target: string;
    readonly graph: Graph;
    private constructor();
    static connect(target: string, graph: Graph, options?: ConnectOptions): Promise<RemoteSession>;
    run(fetches: readonly TensorRef[], options?: RemoteRunOptions): Promise<Tensor[]>;
    listDevices(options?: CallOptions): Promise<Device[]>;
    close(): Promise<void>;
    [Symbol.asyncDispose](): Promise<void>;
}
type ClusterOptions = Omit<ConnectOptions, "isolate">;
interface RemoteFunctionOptions extends CallOptions {
    readonly device?: string | undefined;
}
interface ClusterMapOptions extends MapOptions {
    readonly devices?: readonly string[] | undefined;
    readonly timeoutMs?: number | undefined;
}
interface Preparable<Args extends unknown[], Result> {
    prepareCall(...args: Args): PreparedCall<Result>;
}
type Runnable<Args extends unknown[], Result> = Preparable<Args, Result> | ((...args: Args) => Result);
declare class Cluster {
    #private;
    private constructor();
    static connect(target: string, options?: ClusterOptions): Promise<Cluster>;
    function<Args extends unknown[], Result>(fn: Runnable<Args, Result>, options?: RemoteFunctionOptions): (...args: Args) => Promise<Result>;
    map<Batch, Result>(fn: Runnable<[
        Batch
    ], Result>, batches: Batches<Batch>, { devices, timeoutMs, maxInFlight, signal }?: ClusterMapOptions): AsyncGenerator<Result, void, undefined>;
    pull(variables?: readonly Variable[], options?: CallOptions): Promise<void>;
    listDevices(options?: CallOptions): Promise<Device[]>;
    close(): Promise<void>;
    [Symbol.asyncDispose](): Promise<void>;
}
export { Cluster, RemoteSession, mapBatches };
export type { BatchWorker, CallOptions, ChannelOptions, ClusterMapOptions, ClusterOptions, ConnectOptions, Device, MapOptions, RemoteFunctionOptions, RemoteRunOptions, TlsCredentials };
