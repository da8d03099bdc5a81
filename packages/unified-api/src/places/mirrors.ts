// What a place has of local variables and tables. Each is sent when a call first needs it, and again only if it is
// assigned locally. Calls change it there alone, until it is pulled.
import { invalidArgument, isTensor, type Tensor } from '@tensorweave/tensor';
import { Variable } from '../variable.js';
import type { State } from './state.js';

/** The revision bookkeeping of one variable or table. A place adds to it whatever holds the content there. */
export class Mirror {
  /** The state's token when the two sides last agreed. */
  #agreed: number | undefined;
  #pushCount = 0;

  constructor(readonly state: State) {}

  /** Whether the local content is new to the place. */
  get isStale(): boolean {
    return this.#agreed !== this.state.token();
  }

  /** The local content, which the place is from now on taken to have. */
  push(): Tensor[] {
    const content = this.state.get();
    this.#agreed = this.state.token();
    this.#pushCount++;
    return content;
  }

  /** Makes it stale, as when a push did not arrive. */
  invalidate(): void {
    this.#agreed = undefined;
  }

  /** Gives the function that ends a pull, with the place's content. A local assignment made meanwhile is the newer. */
  beginPull(): (content: readonly Tensor[]) => void {
    const pushCount = this.#pushCount;
    return (content) => {
      if (this.isStale || this.#pushCount !== pushCount) return;
      this.state.set(content);
      this.#agreed = this.state.token();
    };
  }
}

const resourceOf = (handle: Tensor): object => handle.values[0] as object;

/** The mirrors of one place. Each lives as long as its variable or table does. */
export class Mirrors<M extends Mirror> {
  readonly #byResource = new WeakMap<object, M>();
  readonly #all = new Set<WeakRef<M>>();
  readonly #dropped = new FinalizationRegistry<WeakRef<M>>((ref) => this.#all.delete(ref));

  /** The mirror of what a resource tensor stands for. `create` is called the first time. */
  of(handle: Tensor, create: (resource: object) => M): M {
    const resource = resourceOf(handle);
    const known = this.#byResource.get(resource);
    if (known) return known;
    const mirror = create(resource);
    const ref = new WeakRef(mirror);
    this.#byResource.set(resource, mirror);
    this.#all.add(ref);
    this.#dropped.register(mirror, ref);
    return mirror;
  }

  /** Those that `pull(variables)` means: by default, all the variables and mutable tables that calls have used. */
  toPull(variables: readonly Variable[] | undefined): M[] {
    if (variables === undefined)
      return [...this.#all].flatMap((ref) => ref.deref() ?? []).filter(({ state }) => state.isMutable);
    if (!(Array.isArray(variables) && variables.every((variable) => variable instanceof Variable)))
      throw invalidArgument(`expected an array of variables, got ${String(variables)}`);
    const mirrors = variables.flatMap(
      ({ handle }) => (isTensor(handle) && this.#byResource.get(resourceOf(handle))) || [],
    );
    return [...new Set(mirrors)];
  }
}
