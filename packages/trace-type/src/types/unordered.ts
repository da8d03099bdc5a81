// The types of Sets and Maps. Their members are sorted by type, so that insertion order does not count.
import type { TraceType } from '../protocol.js';
import { compareText, shorten } from '../text.js';
import { ExactType } from './exact.js';
import { ResourceType } from './framework.js';
import { TupleType } from './sequences.js';
import { familyHashOf, hashOf, StructureType, typesWithin } from './structure.js';

/** A key of a Map with its value. */
export class EntryType extends TupleType {
  protected override withComponents(components: readonly TraceType[]): TraceType {
    return new EntryType(components);
  }

  override pathTo(index: number): string | undefined {
    return index === 1 ? `.get(${shorten(String(this.components[0]))})` : undefined;
  }

  override toString(): string {
    return this.components.join(' => ');
  }
}

/** The indices of `members` in sorted order. Those that no type tells apart go by `ranks`, then by index. */
export function sortedOrder(members: readonly TraceType[], ranks?: readonly number[]): number[] {
  // A Map's keys decide before its values, and families before exact types: a subtype then sorts as its
  // supertype does wherever that is possible.
  const criteria = members.map((member) =>
    (member instanceof EntryType ? member.components : [member]).map((type) => ({
      type,
      family: familyHashOf(type),
      hash: hashOf(type),
    })),
  );
  const compare = (i: number, j: number): number => {
    for (const [part, a] of criteria[i].entries()) {
      const b = criteria[j][part];
      const order = a.family - b.family || a.hash - b.hash || compareText(String(a.type), String(b.type));
      if (order !== 0) return order;
    }
    return ranks ? ranks[i] - ranks[j] : 0;
  };
  return members.map((_, i) => i).sort(compare);
}

/** Whether a value of this type may have tensors or resources in it. */
function mayHaveLeaves(type: TraceType): boolean {
  return typesWithin(type).some(
    (part) => part instanceof ResourceType || !(part instanceof StructureType || part instanceof ExactType),
  );
}

abstract class UnorderedType extends StructureType {
  /** For each component, its position in the order of insertion. */
  protected readonly positions: readonly number[];
  // Remembered because sorting and pairing ask for them at every level of nesting.
  #hash: number | undefined;
  #familyHash: number | undefined;

  /** `members` are in the order of insertion, unless `positions` says that they are sorted already. */
  constructor(members: readonly TraceType[], positions: readonly number[] | undefined) {
    const order = positions ?? sortedOrder(members);
    super(positions ? members : order.map((index) => members[index]));
    this.positions = order;
  }

  override hashCode(): number {
    this.#hash ??= super.hashCode();
    return this.#hash;
  }

  override familyHash(): number {
    this.#familyHash ??= super.familyHash();
    return this.#familyHash;
  }

  protected hasSkeletonOf(): boolean {
    return true;
  }

  protected skeletonHash(): number {
    return 0x35e70000;
  }

  /**
   * Unequal members with one hash may have been sorted either way, so they are paired by equality. Those with
   * leaves stay in place: pairing them differently would feed a leaf to the wrong placeholder.
   */
  override align(other: TraceType): readonly TraceType[] | undefined {
    const theirs = super.align(other)?.slice();
    if (!theirs) return undefined;
    const hashes = this.components.map(hashOf);
    for (const [i, mine] of this.components.entries()) {
      if (hashes[i] !== hashes[i + 1] || mayHaveLeaves(mine)) continue;
      let match = i;
      while (hashes[match] === hashes[i] && !mine.equals(theirs[match])) match++;
      if (hashes[match] === hashes[i]) [theirs[i], theirs[match]] = [theirs[match], theirs[i]];
    }
    return theirs;
  }

  protected inInsertionOrder<T>(parts: readonly T[]): T[] {
    const ordered = parts.slice();
    for (const [i, position] of this.positions.entries()) ordered[position] = parts[i];
    return ordered;
  }
}

/** A Set, by the types of its members, in any order. */
export class SetType extends UnorderedType {
  constructor(members: Iterable<TraceType>);
  /** @internal */
  constructor(components: readonly TraceType[], positions: readonly number[]);
  constructor(members: Iterable<TraceType>, positions?: readonly number[]) {
    super([...members], positions);
  }

  protected withComponents(components: readonly TraceType[]): TraceType {
    return new SetType(components, this.positions);
  }

  protected assemble(parts: unknown[]): unknown {
    return new Set(this.inInsertionOrder(parts));
  }

  pathTo(): undefined {
    return undefined;
  }

  toString(): string {
    return `Set {${this.inInsertionOrder(this.components).join(', ')}}`;
  }
}

/** A Map, by the types of its keys, in any order, and the type of each value. */
export class MapType extends UnorderedType {
  constructor(entries: Iterable<readonly [TraceType, TraceType]>);
  /** @internal */
  constructor(components: readonly TraceType[], positions: readonly number[]);
  constructor(entries: Iterable<readonly [TraceType, TraceType] | TraceType>, positions?: readonly number[]) {
    super(
      Array.from(entries, (entry) => ('equals' in entry ? entry : new EntryType(entry))),
      positions,
    );
  }

  protected withComponents(components: readonly TraceType[]): TraceType {
    return new MapType(components, this.positions);
  }

  protected assemble(parts: unknown[]): unknown {
    return new Map(this.inInsertionOrder(parts) as [unknown, unknown][]);
  }

  /** Each entry says the way to its own value. */
  pathTo(): string {
    return '';
  }

  toString(): string {
    return `Map {${this.inInsertionOrder(this.components).join(', ')}}`;
  }
}
