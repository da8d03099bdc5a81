// The laws that all types obey, over random values.
import { fromObject, PlaceholderContext, TracingContext } from '@tensorweave/trace-type';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Money, Opaque, Pair, Point, Resource, Spec, spec, variable } from './support.js';

const shared = [
  new Opaque(),
  new Opaque(),
  new Money(1),
  new Money(2),
  variable(1),
  variable(1),
  variable(2),
];
const leaf = fc.oneof(
  fc.constantFrom<unknown>(0, -0, 1, '1', 1n, Number.NaN, null, ...shared),
  fc.array(fc.constantFrom(1, 2, null), { maxLength: 2 }).map((dims) => new Spec(dims)),
);
const { value } = fc.letrec<{ value: unknown }>((tie) => {
  const some = <T>(item: fc.Arbitrary<T>) => fc.array(item, { maxLength: 3 });
  const inner = tie('value');
  return {
    value: fc.oneof(
      { maxDepth: 3 },
      leaf,
      some(inner),
      some(inner).map((items) => Object.freeze(items)),
      some(inner).map((items) => new Set(items)),
      some(fc.tuple(fc.constantFrom('a', 'b', 'c'), inner)).map(Object.fromEntries),
      some(fc.tuple(fc.oneof(fc.constantFrom('a', 'b', 1), leaf), inner)).map((entries) => new Map(entries)),
      fc.tuple(inner, inner).map(([x, y]) => new Point(x, y)),
      fc.tuple(inner, inner).map(([x, y]) => new Pair(x, y)),
    ),
  };
});

/** A copy with each spec replaced, and with keys and members in the order that `arrange` gives. */
function copy(source, replace: (spec: Spec) => Spec, arrange = (items) => items) {
  const again = (part) => copy(part, replace, arrange);
  if (source instanceof Spec) return replace(source);
  if (Array.isArray(source))
    return Object.isFrozen(source) ? Object.freeze(source.map(again)) : source.map(again);
  if (source instanceof Set) return new Set(arrange([...source].map(again)));
  if (source instanceof Map) return new Map(arrange([...source].map(again)));
  if (source instanceof Point || source instanceof Pair)
    return new source.constructor(...Object.values(source).map(again));
  return source?.constructor === Object
    ? Object.fromEntries(arrange(Object.entries(source).map(again)))
    : source;
}

/** Three types that mostly differ only in their dims, since unrelated ones satisfy the laws trivially. */
const related = fc
  .tuple(value, value, fc.infiniteStream(fc.constantFrom(1, 2, null)), fc.nat(4))
  .map(([base, other, dims, dice]) => {
    const vary = (source) =>
      fromObject(copy(source, (old) => spec(...old.dims.map(() => dims.next().value))));
    return [vary(base), vary(base), vary(dice === 0 ? other : base)];
  });

function law<T>(name: string, input: fc.Arbitrary<T>, holds: (input: T) => void): void {
  test(name, () => fc.assert(fc.property(input, holds), { seed: 1, numRuns: 1000 }));
}

law('equals is an equivalence, and equal types have one hash', related, ([a, b, c]) => {
  expect(a.equals(a)).toBe(true);
  expect(a.equals(b)).toBe(b.equals(a));
  if (a.equals(b)) expect([a.equals(c), a.hashCode?.()]).toEqual([b.equals(c), b.hashCode?.()]);
});

law('isSubtypeOf is a partial order', related, ([a, b, c]) => {
  expect(a.isSubtypeOf(b) && b.isSubtypeOf(a)).toBe(a.equals(b));
  if (a.isSubtypeOf(b) && b.isSubtypeOf(c)) expect(a.isSubtypeOf(c)).toBe(true);
});

law('the common supertype is the least upper bound, in any order', related, ([a, b, c]) => {
  const bound = a.mostSpecificCommonSupertype([b]);
  expect(a.mostSpecificCommonSupertype([])?.equals(a)).toBe(true);
  expect(bound?.isSubtypeOf(c) ?? false).toBe(a.isSubtypeOf(c) && b.isSubtypeOf(c));
  if (!bound) return void expect(b.mostSpecificCommonSupertype([a])).toBeUndefined();
  expect(a.isSubtypeOf(bound) && b.isSubtypeOf(bound)).toBe(true);
  expect(b.mostSpecificCommonSupertype([a])?.equals(bound)).toBe(true);
  const all = a.mostSpecificCommonSupertype([b, c]);
  expect(
    all ? bound.mostSpecificCommonSupertype([c])?.equals(all) : !bound.mostSpecificCommonSupertype([c]),
  ).toBe(true);
});

law('a placeholder has the type it was made from', value, (source) => {
  const type = fromObject(source);
  const context = new PlaceholderContext((leaf) =>
    leaf instanceof Spec ? spec(...leaf.dims) : new Resource(leaf.kind, leaf.spec),
  );
  expect(String(fromObject(type.placeholderValue(context))).replace(/#\d+</g, '<')).toBe(
    String(type).replace(/#\d+</g, '<'),
  );
});

law(
  "feeding a call's leaves to an equal type's placeholders gives the call back, in any key order",
  value,
  (source) => {
    const call = copy(
      source,
      (same) => same,
      (items) => items.toReversed(),
    );
    const context = new TracingContext();
    const [traced, called] = [fromObject(source), fromObject(call, context)];
    // Only keys that nothing but `equals` tells apart can make the order matter.
    if (!called.equals(traced)) return void expect(String(traced)).toMatch(/Money.*Money/);
    const leaves = [...context.leaves];
    const rebuilt = traced.placeholderValue(new PlaceholderContext(() => leaves.shift()));
    expect(leaves).toEqual([]);
    expect(rebuilt).toEqual(call);
  },
);
