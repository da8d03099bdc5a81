// State that outlives a run. A resource tensor holds the object itself, so it is collected like any other.
import { type DType, invalidArgument, Tensor, TensorShape, TensorweaveError } from '@tensorweave/tensor';

/** The `shared_name` by which TensorFlow asks for a new resource on every run. */
export const ANONYMOUS_NAME = 'cd2c89b7-88b7-44c8-ad83-06c2a9158347';

let lastSerial = 0;

/** A variable: a slot that holds an immutable tensor. Assigning puts another tensor in the slot. */
export class VariableResource {
  /** Rises with each assignment, even of the tensor that it holds, which tells a copy elsewhere that it is stale. */
  revision = 0;
  /** @internal Names the tensor that it holds, among those of all variables, without keeping that alive. */
  serial = 0;
  private held: Tensor | undefined;

  constructor(
    readonly name: string,
    readonly dtype: DType,
    /** The shape that it was declared with, which may be partly unknown. */
    readonly shape: TensorShape = TensorShape.UNKNOWN,
  ) {}

  /** Undefined until the variable is initialized. */
  get value(): Tensor | undefined {
    return this.held;
  }

  set value(value: Tensor | undefined) {
    if (value !== this.held) this.serial = ++lastSerial;
    this.held = value;
    this.revision++;
  }

  read(): Tensor {
    if (this.value) return this.value;
    throw new TensorweaveError('FAILED_PRECONDITION', `variable "${this.name}" is not initialized`);
  }
}

/** A position in a dataset. `next` gives the tensors of an element and moves on; at the end, undefined. */
export class IteratorResource {
  constructor(readonly next: () => readonly Tensor[] | undefined) {}
}

/** The resources that graph nodes share by name. */
export class ResourceManager {
  private readonly containers = new Map<string, Map<string, object>>();

  getOrCreate(container: string, name: string, create: () => object): object {
    const resources = this.containers.get(container) ?? new Map<string, object>();
    const resource = resources.get(name) ?? create();
    this.containers.set(container, resources.set(name, resource));
    return resource;
  }

  clear(): void {
    this.containers.clear();
  }
}

/** A scalar tensor that stands for an object. */
export function handleTo(target: object, dtype: 'resource' | 'variant' = 'resource'): Tensor {
  return new Tensor(dtype, [], [target]);
}

/** The object that a handle stands for. `what` names the expected class in the error: 'a variable'. */
export function targetOf<Target>(
  handle: Tensor,
  type: abstract new (...args: never[]) => Target,
  what: string,
): Target {
  const target = handle.values[0];
  if (handle.size === 1 && target instanceof type) return target;
  throw invalidArgument(
    `expected the handle of ${what}, got another ${handle.dtype} tensor, of shape ${handle.shape}`,
  );
}

export function variableOf(handle: Tensor): VariableResource {
  return targetOf(handle, VariableResource, 'a variable');
}
