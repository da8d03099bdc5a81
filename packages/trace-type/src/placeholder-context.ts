// Supplies the stand-ins for tensors and resources while a type is turned back into a value.
import type { TraceType } from './protocol.js';
import type { ResourceType } from './types/framework.js';

/** One per trace. A framework passes a function, or extends the class and overrides `placeholder`. */
export class PlaceholderContext {
  readonly #create: ((type: TraceType) => unknown) | undefined;
  readonly #resources = new Map<number, unknown>();

  constructor(create?: (type: TraceType) => unknown) {
    this.#create = create;
  }

  /**
   * The stand-in for one leaf; by default, its type. Requests come in the order of a matching call's `leaves`.
   */
  placeholder(type: TraceType): unknown {
    return this.#create ? this.#create(type) : type;
  }

  /** The stand-in for a resource: requested once, and shared by all its aliases. */
  resource(type: ResourceType): unknown {
    if (!this.#resources.has(type.aliasId)) this.#resources.set(type.aliasId, this.placeholder(type));
    return this.#resources.get(type.aliasId);
  }
}
