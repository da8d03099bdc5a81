// The type of a whole call: its arguments, what the function captures, and the setting it runs in.
import { DeletionObserver } from './deletion-observer.js';
import { mix } from './hash.js';
import { PlaceholderContext } from './placeholder-context.js';
import type { TraceType } from './protocol.js';
import { TracingContext } from './tracing-context.js';
import { LiteralType } from './types/literal.js';
import { ObjectType } from './types/objects.js';
import { ReferenceType } from './types/reference.js';
import { ListType } from './types/sequences.js';
import { hashOf, StructureType, typesWithin } from './types/structure.js';
import { MapType } from './types/unordered.js';

const NOTHING = new LiteralType(undefined);

/** A trace type whose arguments and captures may be subtypes, but whose call context must be equal. */
export class CacheKey extends StructureType {
  readonly callContext: TraceType;
  readonly #references: readonly ReferenceType[] | undefined;

  constructor(
    components: readonly TraceType[],
    callContext: TraceType,
    references: readonly ReferenceType[] | undefined,
  ) {
    super(components);
    this.callContext = callContext;
    this.#references = references;
  }

  get args(): TraceType {
    return this.components[0];
  }

  get captures(): TraceType {
    return this.components[1];
  }

  /** @internal The objects that the key holds weakly. */
  weakReferences(): ReferenceType[] {
    // The walk saw those that a custom type hides, and the types show those that were made outside the walk.
    const visible = [this, this.callContext]
      .flatMap(typesWithin)
      .filter((type) => type instanceof ReferenceType);
    return [...new Set(visible.concat(this.#references ?? []))];
  }

  // This and `hashCode` run on every call, so they skip the captures and call context that most keys lack.
  override equals(other: TraceType): boolean {
    return (
      other instanceof CacheKey &&
      this.hasSkeletonOf(other) &&
      this.args.equals(other.args) &&
      areEqual(this.captures, other.captures)
    );
  }

  override hashCode(): number {
    const hash = mix(this.skeletonHash(), hashOf(this.args));
    return this.captures === NOTHING ? hash : mix(hash, hashOf(this.captures));
  }

  protected hasSkeletonOf(other: CacheKey): boolean {
    return areEqual(this.callContext, other.callContext);
  }

  protected skeletonHash(): number {
    return this.callContext === NOTHING ? 0 : hashOf(this.callContext);
  }

  protected withComponents(components: readonly TraceType[]): TraceType {
    return new CacheKey(components, this.callContext, this.#references);
  }

  protected assemble([args]: unknown[]): unknown {
    return args;
  }

  /** The arguments to trace with. For the captures, pass the same context to `captures.placeholderValue`. */
  override placeholderValue(context: PlaceholderContext = new PlaceholderContext()): unknown {
    return this.assemble([this.args.placeholderValue(context)]);
  }

  pathTo(index: number): string {
    return index === 0 ? 'args' : 'captures';
  }

  toString(): string {
    const captures = this.captures === NOTHING ? '' : ` capturing ${this.captures}`;
    return `${this.args}${captures}${this.callContext === NOTHING ? '' : ` in ${this.callContext}`}`;
  }
}

/** What {@link makeCacheKey} learns about a call. */
export interface KeyedCall {
  readonly key: CacheKey;
  readonly deletionObserver: DeletionObserver;
  /** The tensors and resources of the arguments, then of the captures: see `TracingContext.leaves`. */
  readonly leaves: readonly unknown[];
}

/**
 * The key of one call. `captures` holds the values that the function closes over, usually by name; their types
 * are taken now, in the same aliasing scope as the arguments. Keys whose `callContext` differs never match.
 */
export function makeCacheKey(args: unknown, captures?: unknown, callContext?: unknown): KeyedCall {
  const context = new TracingContext();
  const argsType = typeOfPart(context, 'args', args);
  const capturesType = typeOfPart(context, 'captures', captures);
  const { leaves } = context;
  const leafCount = leaves.length;
  const contextType = typeOfPart(context, 'callContext', callContext);
  // The call context selects a specialization, but nothing in it is fed to one.
  if (leaves.length > leafCount) leaves.length = leafCount;
  const components = [argsType, capturesType === NOTHING || isEmpty(capturesType) ? NOTHING : capturesType];
  const key = new CacheKey(components, contextType, context.references);
  return { key, deletionObserver: new DeletionObserver(key), leaves };
}

function areEqual(a: TraceType, b: TraceType): boolean {
  return a === NOTHING ? b === NOTHING : a.equals(b);
}

function typeOfPart(context: TracingContext, name: string, value: unknown): TraceType {
  if (value === undefined) return NOTHING;
  context.rootName = name;
  return context.typeOf(value);
}

function isEmpty(type: TraceType): boolean {
  const isCollection = type instanceof ObjectType || type instanceof ListType || type instanceof MapType;
  return isCollection && type.components.length === 0;
}
