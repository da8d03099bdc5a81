// The type of each kind of value.
import { runInNewContext } from 'node:vm';
import {
  fromObject,
  ListType,
  LiteralType,
  MapType,
  makeCacheKey,
  ObjectType,
  PlaceholderContext,
  RecordType,
  ReferenceType,
  ResourceType,
  SetType,
  TRACE_FIELDS,
  TRACE_TYPE,
  TRACE_WRAPPED,
  TracingContext,
  TupleType,
} from '@tensorweave/trace-type';
import { describe, expect, test, vi } from 'vitest';
import { collect, Money, mapOf, Opaque, Pair, Point, Resource, sameType, spec, variable } from './support.js';

function expectAllDiffer(values: unknown[]): void {
  const equal = values.map((a) => values.map((b) => sameType(a, b)));
  expect(equal).toEqual(values.map((_, i) => values.map((_, j) => i === j)));
}

test('primitives go by value: 1, 1n, true, "1", 0 and -0 all differ, and NaN equals itself', () => {
  expectAllDiffer([
    1,
    1n,
    true,
    '1',
    0,
    -0,
    false,
    '',
    null,
    undefined,
    Number.NaN,
    Symbol('a'),
    Symbol('a'),
  ]);
});

describe('structures', () => {
  test('arrays go by element and length, and frozen ones are tuples, which never equal lists', () => {
    expect(sameType([1, [2]], [1, [2]])).toBe(true);
    expectAllDiffer([[], [undefined], [1], [1, 2], [2, 1], Object.freeze([1]), Object.freeze([]), { 0: 1 }]);
  });

  test('plain objects go by their keys in any order, symbols and __proto__ included', () => {
    const [s, t] = [Symbol('s'), Symbol('t')];
    expect(sameType({ a: 1, b: 2, [s]: 3, [t]: 4 }, { [t]: 4, [s]: 3, b: 2, a: 1 })).toBe(true);
    expectAllDiffer([{}, { a: undefined }, { a: 1 }, { b: 1 }, { [s]: 1 }, { [s]: 2 }, { ['__proto__']: 1 }]);
  });

  test('Maps go by their entries in any order, with structured keys', () => {
    expect(sameType(mapOf([[1, 2], 'a'], [{ k: 1 }, 'b']), mapOf([{ k: 1 }, 'b'], [[1, 2], 'a']))).toBe(true);
    expectAllDiffer([
      mapOf(),
      mapOf([1, 'a'], [2, 'b']),
      mapOf([1, 'b'], [2, 'a']),
      mapOf(['1', 'a'], [2, 'b']),
      mapOf([[1], 'a']),
      mapOf([[1], 'a'], [[1], 'a']),
      {},
      new Set(),
    ]);
  });

  test('Sets go by their members in any order', () => {
    expect(sameType(new Set([1, 'a', [2]]), new Set([[2], 1, 'a']))).toBe(true);
    expectAllDiffer([new Set([1]), new Set([1, 2]), new Set(['1']), [1]]);
  });

  test('members whose hashes collide still match in any order', () => {
    const [a, b, c] = [1, 2, 3].map((cents) => new Money(cents));
    expect(sameType(new Set([a, b, c]), new Set([c, a, b]))).toBe(true);
    expect(sameType(mapOf([a, 1], [b, 1]), mapOf([b, 1], [a, 1]))).toBe(true);
    expect(sameType(new Set([a, b]), new Set([a, c]))).toBe(false);
  });

  test("another realm's built-ins are structures too", () => {
    const foreign = runInNewContext('[{ a: 1 }, new Map([[1, 2]]), new Set([3])]');
    expect(sameType(foreign, [{ a: 1 }, mapOf([1, 2]), new Set([3])])).toBe(true);
  });

  test('records go by class and declared fields', () => {
    class Point3 extends Point {}
    expect(sameType(new Point(1, 2), Object.assign(new Point(1, 2), { undeclared: 3 }))).toBe(true);
    expectAllDiffer([new Point(1, 2), new Point(2, 1), new Point3(1, 2), { x: 1, y: 2 }]);
  });

  test('a wrapper has the type of what it wraps', () => {
    expect(sameType({ [TRACE_WRAPPED]: new Point(1, 2) }, new Point(1, 2))).toBe(true);
    expect(sameType({ [TRACE_WRAPPED]: undefined }, undefined)).toBe(true);
  });

  test('any class can give its own type through the Symbol.for protocol', () => {
    class Celsius extends Array {
      [Symbol.for('tensorweave.traceType')]() {
        return new LiteralType('temperature');
      }
    }
    expect(sameType(Celsius.of(1), Celsius.of(2))).toBe(true);
  });
});

describe('other objects', () => {
  class List extends Array {}
  test.each([
    ['an instance', () => new Opaque()],
    ['a function', () => () => 1],
    ['a typed array', () => Float32Array.of(1)],
    ['a Buffer', () => Buffer.from('a')],
    ['a Date', () => new Date(0)],
    ['a subclass of Array', () => new List()],
  ])('%s goes by identity', (_, make) => expectAllDiffer([make(), make()]));

  test('one with equals and hashCode is compared by those', () => {
    expect([sameType(new Money(1), new Money(1)), sameType(new Money(1), new Money(2))]).toEqual([
      true,
      false,
    ]);
  });

  test('so is an object literal with both, whose methods are new closures each time', () => {
    const money = (cents) => ({ cents, equals: (other) => other.cents === cents, hashCode: () => 0 });
    expect([sameType(money(1), money(1)), sameType(money(1), money(2))]).toEqual([true, false]);
  });

  test('identity comes first, and an equals that throws passes its error on', () => {
    const money = new Money(1);
    money.equals = vi.fn(() => {
      throw new RangeError('no comparing');
    });
    expect(sameType([money], [money])).toBe(true);
    expect(money.equals).not.toHaveBeenCalled();
    expect(() => sameType([money], [new Money(1)])).toThrow('no comparing');
  });

  test('once the object is collected, its types equal nothing', async () => {
    const types = [new Opaque(), new Money(1), [() => 1]].map((value) => fromObject(value));
    await collect();
    for (const type of types) {
      expect([
        type.equals(type),
        type.isSubtypeOf(type),
        type.equals(fromObject(new Money(1))),
      ]).not.toContain(true);
      expect(type.mostSpecificCommonSupertype([type])).toBeUndefined();
      expect(String(type)).toContain('<collected object>');
      expect(() => type.placeholderValue()).toThrow('was collected');
    }
  });
});

describe('errors', () => {
  class Unhashable {
    equals() {}
  }

  test.each([
    [[1, { a: [new Unhashable()] }], 'args[1].a[0]'],
    [[mapOf(['k', { 'a b': new Unhashable() }])], 'args[0].get("k")["a b"]'],
    [[new Set([1, new Unhashable()])], 'args[0].values()[1]'],
    [[new Pair(1, new Point(new Unhashable(), 2))], 'args[0].second.x'],
  ])('equals with no hashCode is a TypeError that says where and what to do (%#)', (args, path) => {
    const attempt = () => makeCacheKey(args);
    expect(attempt).toThrow(TypeError);
    expect(attempt).toThrow(
      `Unhashable at ${path} could not be represented through the generic tracing type`,
    );
    expect(attempt).toThrow('Add a hashCode()');
  });

  test('a cyclic value is an error, but a repeated one is not', () => {
    const node = { children: [] as unknown[] };
    expect(sameType([node, node], [{ children: [] }, { children: [] }])).toBe(true);
    node.children.push(node);
    expect(() => makeCacheKey([node])).toThrow(/cyclic.*args\[0\]\.children\[0\] refers back to args\[0\]$/);
  });

  test.each([
    ['arrays', (inner) => [inner]],
    ['objects', (inner) => ({ inner })],
    ['Maps', (inner) => mapOf([1, inner], [2, 3])],
    ['Sets', (inner) => new Set([inner, 1])],
    ['composites', (inner) => new Pair(inner, 1)],
  ])('%s may nest deeply, but not absurdly so', (_, wrap) => {
    const nested = (depth) => Array.from({ length: depth }).reduce(wrap, spec(1));
    const type = fromObject(nested(490));
    expect(type.isSubtypeOf(fromObject(type.placeholderValue()))).toBe(true);
    expect(String(type)).toContain('f32[1]');
    expect(() => fromObject(nested(20_000))).toThrow('nested more than 500 levels deep');
  });

  test('a class that follows the protocol wrongly is named', () => {
    class Vague extends Point {
      static [TRACE_FIELDS] = 'x';
    }
    expect(() => fromObject([new Vague(1, 2)])).toThrow(
      'Vague at value[0] must declare its fields as an array',
    );
    expect(() => fromObject({ [TRACE_TYPE]() {} })).toThrow('returned no trace type');
    expect(() => fromObject(1, {})).toThrow('takes a TracingContext');
  });
});

describe.each(['Variable', 'Iterator'])('aliasing of a %s', (kind) => {
  const [a, b, c, d, e, f] = Array.from({ length: 6 }, () => new Resource(kind, spec(2)));

  test('the pattern counts, and which resources fill it does not', () => {
    expectAllDiffer([
      [a, b, c],
      [a, a, a],
      [a, b, a],
    ]);
    expect([
      sameType([a, b, c], [d, e, f]),
      sameType([a, a, a], [d, d, d]),
      sameType([a, b], [b, a]),
    ]).not.toContain(false);
  });

  test('so do the kind and the spec', () => {
    expectAllDiffer([a, new Resource(kind, spec(3)), new Resource('Queue', spec(2)), spec(2)]);
  });

  test('key order does not affect it', () => {
    expect(sameType({ x: a, y: b, z: a }, { y: b, z: a, x: a })).toBe(true);
    expect(sameType([mapOf(['x', a], ['y', b]), a], [mapOf(['y', d], ['x', c]), c])).toBe(true);
    expect(sameType([mapOf(['x', a], ['y', b]), a], [mapOf(['y', a], ['x', b]), a])).toBe(false);
    expect(sameType([mapOf([a, 1], [b, 2]), a], [mapOf([d, 2], [c, 1]), c])).toBe(true);
    expect(sameType([new Set([a, b]), a], [new Set([b, a]), a])).toBe(true);
  });

  test('a shared context is one scope', () => {
    const context = new TracingContext();
    expect([a, b, a].map((value) => fromObject(value, context).aliasId)).toEqual([0, 1, 0]);
    expect(context.leaves).toHaveLength(2);
  });

  test('aliases share one placeholder', () => {
    const [x, y, z] = fromObject([a, b, a]).placeholderValue(new PlaceholderContext(() => ({})));
    expect([x === y, x === z]).toEqual([false, true]);
  });
});

describe('every type', () => {
  test('placeholderValue rebuilds the structure, keys unsorted', () => {
    const opaque = new Opaque();
    const value = {
      z: [1, Object.freeze([-0])],
      ['__proto__']: mapOf(['b', 1], ['a', 2], ['c', 3]),
      a: new Set([3, 1, 2]),
      point: new Point(1, opaque),
      pair: new Pair(1, 2),
    };
    const rebuilt = fromObject(value).placeholderValue();
    expect(rebuilt).toStrictEqual(value);
    expect(Object.keys(rebuilt)).toEqual(Object.keys(value));
    expect([...Object.values(rebuilt)[1].keys(), ...rebuilt.a]).toEqual(['b', 'a', 'c', 3, 1, 2]);
    expect([Object.isFrozen(rebuilt.z[1]), rebuilt.point.y === opaque]).toEqual([true, true]);
  });

  test.each([
    [[1n, -0, 'a', null], '[1n, -0, "a", null]'],
    [{ b: Object.freeze([1]), 'a-z': spec(2, null) }, '{b: readonly [1], "a-z": f32[2,?]}'],
    [mapOf(['k', new Set([2, 1])]), 'Map {"k" => Set {2, 1}}'],
    [new Point(variable(2), new Pair(1, 2)), 'Point {y: Pair<1, 2>, x: Variable#0<f32[2]>}'],
    [Math.max, expect.stringMatching(/^<function max #\d+>$/)],
  ])('has a readable toString (%#)', (value, text) => expect(String(fromObject(value))).toEqual(text));

  test('can be written down', () => {
    const [one, two] = [new LiteralType(1), new LiteralType(2)];
    const written = new ListType([
      new TupleType([one]),
      new ObjectType({ b: two, a: spec(3) }),
      new MapType([
        [two, one],
        [one, two],
      ]),
      new SetType([two, one]),
      new RecordType(Point, { x: one, y: two }),
      new ReferenceType(Math.max),
      new ResourceType('Variable', spec(2), 0),
    ]);
    const value = [
      Object.freeze([1]),
      { a: spec(3), b: 2 },
      mapOf([1, 2], [2, 1]),
      new Set([1, 2]),
      new Point(1, 2),
      Math.max,
      variable(2),
    ];
    expect(fromObject(value).equals(written)).toBe(true);
  });
});
