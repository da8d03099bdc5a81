// Ready-made types for a framework's own classes: resources and composites.
import { hashString } from '../hash.js';
import { PlaceholderContext } from '../placeholder-context.js';
import type { TraceType } from '../protocol.js';
import { StructureType } from './structure.js';

/**
 * Something with state, such as a variable or an iterator. Which one it is does not count, but where else it
 * appears in the same call does. `TracingContext.resource` makes these.
 */
export class ResourceType extends StructureType {
  /** What sort of resource it is, such as `'Variable'`. */
  readonly kind: string;
  /** Counts the distinct resources of a call from 0, in order of first appearance. */
  readonly aliasId: number;

  constructor(kind: string, spec: TraceType, aliasId: number) {
    super([spec]);
    this.kind = kind;
    this.aliasId = aliasId;
  }

  /** The type of what the resource holds. */
  get spec(): TraceType {
    return this.components[0];
  }

  protected hasSkeletonOf(other: this): boolean {
    return this.kind === other.kind && this.aliasId === other.aliasId;
  }

  // The id is left out, so that numbering the resources of a Set does not change how its members sort.
  protected skeletonHash(): number {
    return this.kind.length;
  }

  protected withComponents([spec]: readonly TraceType[]): TraceType {
    return new ResourceType(this.kind, spec, this.aliasId);
  }

  protected assemble(_parts: unknown[], context: PlaceholderContext): unknown {
    return context.resource(this);
  }

  /** The resource is one leaf, so its spec gets no placeholder. */
  override placeholderValue(context: PlaceholderContext = new PlaceholderContext()): unknown {
    return this.assemble([], context);
  }

  pathTo(): undefined {
    return undefined;
  }

  toString(): string {
    return `${this.kind}#${this.aliasId}<${this.spec}>`;
  }
}

/** One sort of composite. Make one per class: kinds are compared by identity. */
export interface CompositeKind {
  readonly name: string;
  /** Builds an instance from one placeholder per component. */
  assemble(parts: unknown[], context: PlaceholderContext): unknown;
}

/** A value made of parts, such as a ragged tensor. It is a subtype wherever all its components are. */
export class CompositeType extends StructureType {
  readonly kind: CompositeKind;

  constructor(kind: CompositeKind, components: readonly TraceType[]) {
    super(components);
    this.kind = kind;
  }

  protected hasSkeletonOf(other: this): boolean {
    return this.kind === other.kind;
  }

  protected skeletonHash(): number {
    return hashString(this.kind.name);
  }

  protected withComponents(components: readonly TraceType[]): TraceType {
    return new CompositeType(this.kind, components);
  }

  protected assemble(parts: unknown[], context: PlaceholderContext): unknown {
    return this.kind.assemble(parts, context);
  }

  pathTo(): undefined {
    return undefined;
  }

  toString(): string {
    return `${this.kind.name}<${this.components.join(', ')}>`;
  }
}
