// The proxy that stands in for a watched value and notices its first use.
import type { Obligation } from './ledger.js';

type Method = (...args: unknown[]) => unknown;

const NODE_INSPECT = Symbol.for('nodejs.util.inspect.custom');
/** Asks a wrapper for its watcher. A WeakMap would do, but its table stays large after a burst of values. */
const WATCHER = Symbol('watcher');
const forwarders = new WeakMap<Method, Method>();

/** The handler of one wrapper. There is no `getPrototypeOf` trap, so `instanceof` is not use. */
export class Watcher implements ProxyHandler<object> {
  readonly value: object;
  readonly wrapper: object;
  obligation: Obligation | undefined;

  constructor(value: object) {
    this.value = value;
    const proxy = new Proxy(value, this);
    // console.log looks behind one proxy for a custom inspector, then calls it on the proxy, which has no
    // #private fields. With a second layer it finds a forwarder.
    this.wrapper = NODE_INSPECT in value ? new Proxy(proxy, {}) : proxy;
  }

  /** Counts as use, and gives the value. */
  use(): object {
    this.obligation?.release();
    this.obligation = undefined;
    return this.value;
  }

  get(value: object, key: PropertyKey, receiver: unknown): unknown {
    if (key === WATCHER) return this;
    if (key !== 'then') this.use();
    const property: unknown = Reflect.get(value, key, receiver === this.wrapper ? value : receiver);
    if (typeof property !== 'function') return key === 'markUsed' && !(key in value) ? doNothing : property;
    // Resolving a promise reads `then` from any value; only a thenable is thereby put to work.
    if (key === 'then') this.use();
    return isMethod(value, key) ? forwarderOf(property as Method) : property;
  }

  set(value: object, key: PropertyKey, property: unknown, receiver: unknown): boolean {
    return Reflect.set(this.use(), key, property, receiver === this.wrapper ? value : receiver);
  }

  has(_: object, key: PropertyKey): boolean {
    return Reflect.has(this.use(), key);
  }

  ownKeys(): (string | symbol)[] {
    return Reflect.ownKeys(this.use());
  }

  getOwnPropertyDescriptor(_: object, key: PropertyKey): PropertyDescriptor | undefined {
    return Reflect.getOwnPropertyDescriptor(this.use(), key);
  }

  defineProperty(_: object, key: PropertyKey, descriptor: PropertyDescriptor): boolean {
    return Reflect.defineProperty(this.use(), key, descriptor);
  }

  deleteProperty(_: object, key: PropertyKey): boolean {
    return Reflect.deleteProperty(this.use(), key);
  }

  apply(_: object, receiver: unknown, args: unknown[]): unknown {
    return Reflect.apply(this.use() as Method, receiver, args);
  }

  construct(value: object, args: unknown[], newTarget: object): object {
    return Reflect.construct(
      this.use() as Method,
      args,
      (newTarget === this.wrapper ? value : newTarget) as Method,
    );
  }
}

function doNothing(): void {}

/** Whether a class defined this function. One that is merely stored in a property keeps its identity. */
function isMethod(value: object, key: PropertyKey): boolean {
  if (key === 'constructor') return false;
  for (let owner: object | null = value; owner; owner = Object.getPrototypeOf(owner)) {
    const found = Object.getOwnPropertyDescriptor(owner, key);
    if (found) return !found.get && (owner !== value || (!found.enumerable && found.writable === true));
  }
  return false;
}

const forwarding: ProxyHandler<Method> = {
  apply: (method, receiver, args) => Reflect.apply(method, unwrap(receiver), args),
};

/** The method, made to run on the original: #private fields and the slots of built-ins are only there. */
function forwarderOf(method: Method): Method {
  let forwarder = forwarders.get(method);
  if (!forwarder) {
    forwarder = new Proxy(method, forwarding);
    forwarders.set(method, forwarder);
  }
  return forwarder;
}

/** The watcher behind a wrapper; undefined for anything else. */
export function watcherOf(value: unknown): Watcher | undefined {
  const watcher = (value as { [WATCHER]?: unknown } | null | undefined)?.[WATCHER];
  // An object that inherits from a wrapper, or someone else's proxy, may answer too.
  return watcher instanceof Watcher && watcher.wrapper === value ? watcher : undefined;
}

/** Whether this is an async function's result. Awaiting a watched promise on the user's behalf would use it. */
export function isUnwatchedPromise(value: unknown): value is Promise<unknown> {
  return value instanceof Promise && !watcherOf(value);
}

/** The original behind a watched value, which counts as use. Anything else comes back as it is. */
export function unwrap<T>(value: T): T {
  return (watcherOf(value)?.use() as T | undefined) ?? value;
}

/** Counts as use. If the value has a `markUsed` method of its own, calls that and returns its result. */
export function markUsed(value: unknown, ...args: unknown[]): unknown {
  const original = unwrap(value) as { markUsed?: unknown } | null | undefined;
  return typeof original?.markUsed === 'function' ? original.markUsed(...args) : undefined;
}
