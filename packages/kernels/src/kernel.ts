// The contract of a kernel.
import type { Attrs, OpAttrs, OpName } from '@tensorweave/op-defs';
import type { Tensor } from '@tensorweave/tensor';
import type { ResourceManager } from './resources.js';

/** What a kernel may need besides its inputs. Only stateful and long-running kernels look at it. */
export interface KernelContext {
  readonly nodeName: string;
  /** The variables and tables of the session, by name. */
  readonly resources: ResourceManager;
  /** What this node keeps from one run to the next, such as a random stream. `create` makes it on first use. */
  state<State>(create: () => State): State;
  /** Throws once the run's time limit has passed. A kernel whose work can far exceed its data calls it now and then. */
  checkDeadline(): void;
}

/**
 * Computes an op. Dtypes and attrs have been checked against the op's signature; the kernel checks shapes
 * and values, and its caller adds the node's name to any error. It never writes to an input, so an output
 * may share an input's storage. An input or output that is a TF1 reference is the variable's handle.
 */
export type Kernel<A = Attrs> = (
  inputs: readonly Tensor[],
  attrs: A,
  context: KernelContext,
) => Tensor | readonly Tensor[];

/** The kernels of a family of ops. Each sees its own op's attrs, typed. */
export type KernelTable = { readonly [Op in OpName]?: Kernel<OpAttrs[Op]> };
