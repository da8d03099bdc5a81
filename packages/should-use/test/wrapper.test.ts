// What counts as use, and how closely a wrapper passes for its value.
import { inspect } from 'node:util';
import { markUsed, unwrap, addShouldUseWarning as watch } from '@tensorweave/should-use';
import { describe, expect, test } from 'vitest';
import { complaintAbout } from './support.js';

class Account {
  static #opened = 7;
  #balance = 1;
  static opened() {
    return Account.#opened;
  }
  get balance() {
    return this.#balance;
  }
  set balance(value) {
    this.#balance = value;
  }
  deposit(amount) {
    this.#balance += amount;
    return this.#balance;
  }
  equals(other) {
    return this.#balance === other.#balance;
  }
  [inspect.custom]() {
    return `Account(${this.#balance})`;
  }
}

describe('use', () => {
  test.each([
    ['reading a property', () => watch({ a: 1 }).a],
    ['reading a missing property', () => watch({}).missing],
    ['reading a symbol, as an op does', () => watch({})[Symbol.for('tag')]],
    ['writing a property', () => Object.assign(watch({}), { a: 1 })],
    ['defining a property', () => Object.defineProperty(watch({}), 'a', {})],
    ['deleting a property', () => delete watch({ a: 1 }).a],
    ['testing for a property', () => 'a' in watch({})],
    ['listing properties', () => Object.keys(watch({}))],
    ['calling', () => watch(() => 1)()],
    ['constructing', () => new (watch(Account))()],
    ['iterating', () => [...watch(new Set([1]))]],
    ['reading `then` from a thenable', () => watch(Promise.resolve()).then],
    ['markUsed(value)', () => markUsed(watch({}))],
    ['value.markUsed()', () => watch({}).markUsed()],
    ['value.markUsed() on a frozen object', () => watch(Object.freeze({})).markUsed()],
    ['unwrapping', () => unwrap(watch({}))],
  ])('%s is use', (_, use) => expect(complaintAbout(use)).toBe(''));

  test.each([
    ['comparing identity', () => Object.is(watch({}), {})],
    ['typeof', () => typeof watch(() => 1)],
    ['instanceof', () => watch(new Account()) instanceof Account],
    ['reading `then` from anything but a thenable', () => watch({}).then],
    ['using another value', () => [watch({}), watch({ a: 1 }).a]],
    ['watching something that holds it', () => markUsed(watch({ inner: watch({}) }))],
  ])('%s is not use', (_, touch) => expect(complaintAbout(touch)).toContain('Object was never used'));

  test("both forms of markUsed forward to the value's own, with its arguments", () => {
    class Own {
      #prefix = 'got';
      markUsed(...args) {
        return [this.#prefix, ...args];
      }
    }
    expect(markUsed(watch(new Own()), 1, 2)).toEqual(['got', 1, 2]);
    expect(watch(new Own()).markUsed(3)).toEqual(['got', 3]);
    expect(markUsed(new Own(), 4)).toEqual(['got', 4]);
    expect(watch(Object.freeze({ markUsed: (x) => x })).markUsed(5)).toBe(5);
  });

  test.each([null, undefined, 0, 'text', {}])('markUsed and unwrap accept the unwatched %o', (value) => {
    expect(markUsed(value)).toBeUndefined();
    expect(unwrap(value)).toBe(value);
  });
});

describe('the wrapper behaves as the value', () => {
  test('instanceof, getters, setters and #private fields', () => {
    const original = new Account();
    const account = watch(original);
    account.balance = 5;
    expect([account.deposit(2), account.balance, original.balance]).toEqual([7, 7, 7]);
    expect(account instanceof Account && account.constructor === Account).toBe(true);
    expect(account.deposit).toBe(account.deposit);
    expect(account.deposit.call(new Account(), 1)).toBe(2);
    expect(inspect(account)).toBe('Account(7)');
  });

  test('Map, Set and Date', () => {
    const map = watch(new Map([['a', 1]]));
    map.set('b', 2);
    expect([map.size, map.get('b'), Object.fromEntries(map)]).toEqual([2, 2, { a: 1, b: 2 }]);
    expect(watch(new Set([1])).has(1)).toBe(true);
    expect(+watch(new Date(5))).toBe(5);
    expect(JSON.stringify(watch(new Date(0)))).toBe('"1970-01-01T00:00:00.000Z"');
  });

  test('arrays and typed arrays', () => {
    const floats = watch(Float32Array.of(1, 2));
    floats[0] = 3;
    expect([floats.length, ...floats.subarray(0, 1), ...floats]).toEqual([2, 3, 3, 2]);
    const list = watch([1]);
    list.push(2);
    expect(Array.isArray(list) && JSON.stringify(list)).toBe('[1,2]');
  });

  test('promises', async () => {
    expect(await watch(Promise.resolve(1))).toBe(1);
    expect(await watch(Promise.reject(2)).catch((reason) => reason)).toBe(2);
  });

  test('functions and classes', () => {
    const add = watch(function add(this: { base: number }, n: number) {
      return this.base + n;
    });
    expect([add.name, add.length, add.call({ base: 1 }, 2), { base: 2, add }.add(2)]).toEqual([
      'add',
      1,
      3,
      4,
    ]);
    const Watched = watch(Account);
    class Savings extends Watched {}
    expect([Watched.opened(), new Watched().balance, new Savings() instanceof Savings]).toEqual([7, 1, true]);
  });

  test('frozen objects', () => {
    const frozen = watch(
      Object.freeze({
        a: 1,
        read() {
          return this.a;
        },
      }),
    );
    expect([frozen.read(), Object.isFrozen(frozen), Reflect.set(frozen, 'a', 2)]).toEqual([1, true, false]);
    expect(watch(Object.freeze(new Account())).deposit(1)).toBe(2);
  });

  test('a function stored in a property keeps its identity', () => {
    const callback = () => 1;
    expect(watch({ callback }).callback).toBe(callback);
  });

  test('unwrap gives the original, for native APIs and other instances', () => {
    const bytes = Uint8Array.of(104, 105);
    expect(unwrap(watch(bytes))).toBe(bytes);
    expect(new TextDecoder().decode(unwrap(watch(bytes)))).toBe('hi');
    expect(new Account().equals(unwrap(watch(new Account())))).toBe(true);
  });

  test.each([[null], [undefined], [0], [''], [false], [1n], [Symbol.iterator], [[]]])(
    '%o comes back as it is',
    (value) => expect(watch(value)).toBe(value),
  );
});
