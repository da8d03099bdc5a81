// The tensors that have a copy on the device. The garbage collector does not see GPU memory, so this is a small
// mark-and-sweep collector of its own: a copy stays while a running plan or a variable holds its tensor.
import { ELEMENT_BYTES, type RegionValue } from '@tensorweave/compiler';
import type { VariableResource } from '@tensorweave/kernels';
import { sizeOf, Tensor } from '@tensorweave/tensor';
import { BufferPool, Usage } from './buffers.js';
import type { Commands, Span } from './commands.js';
import { fromElements, toElements } from './elements.js';

/** A session, model or function. What the device keeps for it goes once it is disposed. */
export interface Owner {
  readonly isDisposed: boolean;
}

/** Whether a tensor's elements are only on the device. Such a tensor has no `values` yet, and never reaches a user. */
export const isRemote = (tensor: Tensor | undefined): boolean =>
  tensor !== undefined && !('values' in tensor);

export class Values {
  readonly pool: BufferPool;
  /** The arrays in which running plans hold tensors. */
  readonly roots = new Set<readonly (Tensor | undefined)[]>();
  /** What has been allocated since the last sweep. */
  freshBytes = 0;
  readonly #copies = new Map<Tensor, GPUBuffer>();
  readonly #variables = new Map<WeakRef<VariableResource>, Owner>();
  readonly #watched = new WeakSet<VariableResource>();

  constructor(
    private readonly commands: Commands,
    bufferBytes: number,
  ) {
    this.pool = new BufferPool(commands.device, Usage.value, bufferBytes);
  }

  /** Makes a variable a root, for as long as it lives. */
  watch(variable: VariableResource, owner: Owner): void {
    if (this.#watched.has(variable)) return;
    this.#watched.add(variable);
    this.#variables.set(new WeakRef(variable), owner);
  }

  /** A remote tensor, for a command to fill. */
  create({ dtype, dims }: RegionValue): Tensor {
    const tensor = Object.assign(Object.create(Tensor.prototype), { dtype, dims, size: sizeOf(dims) });
    this.#allocate(tensor);
    return tensor;
  }

  /** Uploads the tensor, unless it is there. */
  spanOf(tensor: Tensor): Span {
    let buffer = this.#copies.get(tensor);
    if (!buffer) {
      buffer = this.#allocate(tensor);
      // This takes effect before the commands not yet submitted, none of which uses a buffer from the pool.
      this.commands.device.queue.writeBuffer(buffer, 0, toElements(tensor));
    }
    return { buffer, bytes: tensor.size * ELEMENT_BYTES };
  }

  /** Gives remote tensors their `values`, in one read. Each keeps its identity, and its copy on the device. */
  async download(tensors: readonly Tensor[]): Promise<void> {
    const contents = await this.commands.read(tensors.map((tensor) => this.spanOf(tensor)));
    for (const [i, tensor] of tensors.entries())
      Object.assign(tensor, { values: fromElements(tensor.dtype, contents[i]) });
  }

  /** Every command must have been submitted. */
  sweep(): void {
    const live = new Set<Tensor | undefined>();
    for (const root of this.roots) for (const tensor of root) live.add(tensor);
    for (const [reference, owner] of this.#variables) {
      const variable = reference.deref();
      if (variable && !owner.isDisposed) live.add(variable.value);
      else this.#variables.delete(reference);
    }
    this.#release((tensor) => !live.has(tensor));
  }

  /** After a failure, when an upload may not have arrived. */
  forgetUploads(): void {
    this.#release((tensor) => !isRemote(tensor));
  }

  clear(): void {
    this.#release(() => true);
    this.pool.clear();
  }

  #allocate(tensor: Tensor): GPUBuffer {
    const buffer = this.pool.take(tensor.size * ELEMENT_BYTES);
    this.#copies.set(tensor, buffer);
    this.freshBytes += buffer.size;
    return buffer;
  }

  #release(isDead: (tensor: Tensor) => boolean): void {
    for (const [tensor, buffer] of this.#copies) {
      if (!isDead(tensor)) continue;
      this.#copies.delete(tensor);
      this.pool.give(buffer);
    }
    this.freshBytes = 0;
  }
}
