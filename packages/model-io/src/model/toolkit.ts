// The registries and the runtime that a load uses. They are handed to it, so that an entry point may bring fewer.
import type { Graph, GraphOptions } from '@tensorweave/graph-core';
import type { KernelRegistry } from '@tensorweave/kernels';
import type { RuntimeOptions, Session } from '@tensorweave/runtime';

export interface Toolkit {
  /** The default of the option `kernels`. It may gain kernels in `prepareOps`. */
  readonly kernels: KernelRegistry;
  /**
   * Awaited before a graph is built. `declared` are all the op types in the file, which need their signatures.
   * `runnable` leaves out those that only its saver or uncalled functions have. Each is computed as it is iterated.
   */
  prepareOps(declared: Iterable<string>, runnable: Iterable<string>): Promise<void>;
  /** Supplies the registries that `options` lacks. */
  createGraph(options: GraphOptions): Graph;
  createSession(graph: Graph, options: RuntimeOptions): Session;
}
