// A place runs models, graphs and functions without blocking: a pool of workers is one, and so is a GPU.
import type { Graph } from '@tensorweave/graph-core';
import type { SessionRunOptions, TensorRef } from '@tensorweave/runtime';
import type { Tensor } from '@tensorweave/tensor';
import type { CallOptions, Runnable, Variable } from '@tensorweave/unified-api';
import type { Source } from '../sources/locate.js';
import type { ModelDescription } from './description.js';
import type { ModelRunOptions } from './instance.js';
import type { LoadOptions } from './options.js';
import type { Signature } from './signature.js';
import type { SignatureSpec } from './signature-spec.js';

/** A `Signature` whose calls return promises. */
export interface AsyncSignature {
  <Outputs = Record<string, Tensor>>(
    inputs?: Parameters<Signature>[0],
    options?: CallOptions,
  ): Promise<Outputs>;
  readonly spec: SignatureSpec;
}

/** A `Model` whose calls return promises. Those that share state run in the order in which they were made. */
export interface AsyncModel
  extends Pick<ModelDescription, 'format' | 'tags' | 'tensorflowVersion' | 'signatureSpecs'> {
  readonly signatures: Readonly<Record<string, AsyncSignature>>;
  run(fetches: readonly TensorRef[], options?: ModelRunOptions & CallOptions): Promise<Tensor[]>;
  /** Frees the model's memory without waiting for the garbage collector. It cannot be called afterwards. */
  dispose(): void;
  [Symbol.dispose](): void;
}

/** A `Session` whose runs return promises. Its variables and tables are in the place that made it. */
export interface AsyncSession {
  readonly graph: Graph;
  run(fetches: readonly TensorRef[], options?: SessionRunOptions & CallOptions): Promise<Tensor[]>;
  /** Frees the session's memory without waiting for the garbage collector. It cannot run afterwards. */
  dispose(): void;
  [Symbol.dispose](): void;
}

export interface Place {
  loadModel(source: Source, options?: LoadOptions): Promise<AsyncModel>;
  session(graph: Graph): AsyncSession;
  /** The same function, run there. Its variables go with it, and calls change them there alone, until `pull`. */
  function<Args extends unknown[], Result>(
    fn: Runnable<Args, Result>,
    options?: CallOptions,
  ): (...args: Args) => Promise<Result>;
  /** Gives local variables the values that they have there. By default: all that functions have used, and tables. */
  pull(variables?: readonly Variable[], options?: CallOptions): Promise<void>;
  /** Cancels the calls in flight and frees what is there, so `pull` first. */
  close(): Promise<void>;
  [Symbol.asyncDispose](): Promise<void>;
}
