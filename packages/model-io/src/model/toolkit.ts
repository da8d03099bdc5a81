// What a load is handed, so that an entry point may bring fewer ops, and leave out the op functions and tracing.
import type { Graph, GraphOptions } from '@tensorweave/graph-core';
import type { KernelRegistry, KernelTable, VariableResource } from '@tensorweave/kernels';
import type { RuntimeOptions, Session, TensorRef } from '@tensorweave/runtime';
import type { DType, Tensor, TensorShape } from '@tensorweave/tensor';
import type { TensorLike, Variable } from '@tensorweave/unified-api';
import type { LoadedObject } from '../objects/types.js';
import type { LiftedCalls } from '../tracing/lifted-calls.js';
import type { ModelStore } from './file-kernels.js';
import type { InnerRun } from './inner-runs.js';
import type { Instance, ModelRunOptions } from './instance.js';
import type { Model } from './model.js';

export interface Toolkit {
  /** The default of the option `kernels`. */
  readonly kernels: KernelRegistry;
  loadFrontend(): Promise<Frontend>;
  /** Awaited before a graph is built, with the op types that can run in it. Gives kernels to add, which may read `store`. */
  prepareOps(ops: Iterable<string>, store: ModelStore): Promise<KernelTable>;
  /** Supplies the registries that `options` lacks. */
  createGraph(options: GraphOptions, kernels: KernelRegistry): Graph;
  createSession(graph: Graph, options: RuntimeOptions): Session;
}

export interface VariableInfo {
  readonly name?: string;
  readonly trainable: boolean;
  readonly shape?: TensorShape | null;
}

/** The values that a model takes from its user and gives back. */
export interface Frontend {
  toTensor(value: TensorLike, dtype?: DType): Tensor;
  isRagged(value: unknown): boolean;
  createRagged(values: unknown, rowSplits: Tensor): unknown;
  createVariable(resource: VariableResource, info: VariableInfo): Variable;
  /** For a run that names tensors inside functions. Absent where a model has only its graph's. */
  findInnerRun?(
    instance: Instance,
    fetches: readonly TensorRef[],
    options?: ModelRunOptions,
  ): InnerRun | undefined;
  /** Absent where a model can only be run. */
  createLiftedCalls?(instance: Instance): LiftedCalls;
  createObject?(instance: Instance, model: Model): LoadedObject;
}
