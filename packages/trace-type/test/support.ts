// Stand-ins for a framework's classes, and helpers shared by this package's tests.
import {
  CompositeType,
  fromObject,
  makeCacheKey,
  TRACE_FIELDS,
  TRACE_TYPE,
  type TraceType,
} from '@tensorweave/trace-type';

/** A shape, with null for an unknown dim. It has only the methods that the protocol requires. */
export class Spec implements TraceType {
  constructor(readonly dims: (number | null)[]) {}
  equals(other) {
    return this.isSubtypeOf(other) && other.isSubtypeOf(this);
  }
  isSubtypeOf(other) {
    return this.#hasRankOf(other) && other.dims.every((dim, i) => dim === null || dim === this.dims[i]);
  }
  mostSpecificCommonSupertype(others) {
    if (!others.every((other) => this.#hasRankOf(other))) return undefined;
    return new Spec(this.dims.map((dim, i) => (others.every(({ dims }) => dims[i] === dim) ? dim : null)));
  }
  placeholderValue(context) {
    return context?.placeholder(this) ?? this;
  }
  toString() {
    return `f32[${this.dims.map((dim) => dim ?? '?')}]`;
  }
  [TRACE_TYPE](context) {
    context.addLeaf(this);
    return this;
  }
  #hasRankOf(other) {
    return other instanceof Spec && other.dims.length === this.dims.length;
  }
}

export const spec = (...dims: (number | null)[]) => new Spec(dims);

export class Resource {
  constructor(
    readonly kind: string,
    readonly spec: Spec,
  ) {}
  [TRACE_TYPE](context) {
    return context.resource(this, this.kind, this.spec);
  }
}

export const variable = (...dims: number[]) => new Resource('Variable', spec(...dims));

export class Pair {
  static kind = { name: 'Pair', assemble: ([first, second]) => new Pair(first, second) };
  constructor(
    readonly first: unknown,
    readonly second: unknown,
  ) {}
  [TRACE_TYPE](context) {
    return new CompositeType(Pair.kind, [
      context.typeOf(this.first, 'first'),
      context.typeOf(this.second, 'second'),
    ]);
  }
}

export class Point {
  static [TRACE_FIELDS] = ['y', 'x'];
  constructor(
    readonly x: unknown,
    readonly y: unknown,
  ) {}
}

/** Compared by value; all instances share one hash and one text. */
export class Money {
  constructor(readonly cents: number) {}
  equals(other) {
    return this.cents === other.cents;
  }
  hashCode() {
    return 1;
  }
}

export class Opaque {}

export const sameType = (a: unknown, b: unknown): boolean => fromObject(a).equals(fromObject(b));
export const keyOf = (...args: unknown[]) => makeCacheKey(args).key;
export const mapOf = (...entries: [unknown, unknown][]) => new Map(entries);

/** Collects garbage and lets finalizers run. */
export async function collect(rounds = 3): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, 1));
  if (rounds === 0) return;
  globalThis.gc?.();
  await collect(rounds - 1);
}
