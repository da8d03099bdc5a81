// The base of types made of other types. Comparing, joining and rebuilding are written once, here.
import { mix } from '../hash.js';
import { PlaceholderContext } from '../placeholder-context.js';
import type { TraceType } from '../protocol.js';
import { ExactType } from './exact.js';

/** A skeleton (a length, some keys, a class), which must match exactly, around components, which may vary. */
export abstract class StructureType implements TraceType {
  /** In an order that depends only on the type, never on the order in which a value's keys were written. */
  declare readonly components: readonly TraceType[];

  // The field is assigned rather than defined: a definition shared by many subclasses is slow in V8.
  constructor(components: readonly TraceType[]) {
    this.components = components;
  }

  /** Whether `other`, which has the same class and as many components, has the same skeleton. */
  protected abstract hasSkeletonOf(other: this): boolean;
  protected abstract skeletonHash(): number;
  protected abstract withComponents(components: readonly TraceType[]): TraceType;
  /** Builds a value from one part per component. */
  protected abstract assemble(parts: unknown[], context: PlaceholderContext): unknown;
  /** The step of a path that leads to a component, such as `.rate`; undefined if there is no way to say it. */
  abstract pathTo(index: number): string | undefined;
  abstract toString(): string;

  /** The components of `other` that correspond to this type's, or undefined if the skeletons differ. */
  align(other: TraceType): readonly TraceType[] | undefined {
    if (other?.constructor !== this.constructor) return undefined;
    const { components } = other as this;
    return components.length === this.components.length && this.hasSkeletonOf(other as this)
      ? components
      : undefined;
  }

  equals(other: TraceType): boolean {
    const theirs = this.align(other);
    if (!theirs) return false;
    const mine = this.components;
    for (let i = 0; i < mine.length; i++) if (!mine[i].equals(theirs[i])) return false;
    return true;
  }

  isSubtypeOf(other: TraceType): boolean {
    const theirs = this.align(other);
    return theirs !== undefined && this.components.every((component, i) => component.isSubtypeOf(theirs[i]));
  }

  mostSpecificCommonSupertype(others: readonly TraceType[]): TraceType | undefined {
    const aligned = others.map((other) => this.align(other));
    if (!aligned.every((components) => components !== undefined)) return undefined;
    const joined: TraceType[] = [];
    for (const [i, component] of this.components.entries()) {
      const supertype = component.mostSpecificCommonSupertype(aligned.map((components) => components[i]));
      if (!supertype) return undefined;
      joined.push(supertype);
    }
    return this.withComponents(joined);
  }

  placeholderValue(context: PlaceholderContext = new PlaceholderContext()): unknown {
    return this.assemble(
      this.components.map((component) => component.placeholderValue(context)),
      context,
    );
  }

  hashCode(): number {
    const { components } = this;
    let hash = this.skeletonHash();
    for (let i = 0; i < components.length; i++) hash = mix(hash, hashOf(components[i]));
    return hash;
  }

  /** A hash that is shared with every subtype and supertype. */
  familyHash(): number {
    return this.components.reduce(
      (hash, component) => mix(hash, familyHashOf(component)),
      this.skeletonHash(),
    );
  }

  get isConcrete(): boolean {
    return this.components.every((component) => component.isConcrete);
  }
}

export function hashOf(type: TraceType): number {
  return type.hashCode?.() ?? 0;
}

export function familyHashOf(type: TraceType): number {
  if (type instanceof StructureType) return type.familyHash();
  return type instanceof ExactType ? type.hashCode() : 0;
}

/** The type and all the types within it. */
export function typesWithin(type: TraceType): TraceType[] {
  const found = [type];
  for (const next of found) {
    if (next instanceof StructureType) for (const component of next.components) found.push(component);
  }
  return found;
}
