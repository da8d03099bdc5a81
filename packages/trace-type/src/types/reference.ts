// The type of an object whose contents are not looked into.
import { hashPrimitive } from '../hash.js';
import { identityOf } from '../identity.js';
import type { TraceType } from '../protocol.js';
import { className, shorten } from '../text.js';
import { ExactType } from './exact.js';

/** Immutable.js's convention for objects that are compared by value. */
interface ValueObject {
  equals(other: unknown): unknown;
  hashCode(): unknown;
}

export function isValueObject(object: Partial<ValueObject>): object is ValueObject {
  return typeof object.equals === 'function' && typeof object.hashCode === 'function';
}

/**
 * An object, held weakly. It is compared by identity, and then by `hashCode` and `equals` if it has both.
 * Once the object is collected, the type equals nothing, itself included.
 */
export class ReferenceType extends ExactType {
  readonly #ref: WeakRef<object>;
  readonly #byValue: boolean;
  readonly #hash: number;

  constructor(object: object) {
    super();
    if (isValueObject(object)) {
      this.#byValue = true;
      this.#ref = new WeakRef(object);
      this.#hash = hashPrimitive(object.hashCode() || 0);
    } else {
      const { ref, serial } = identityOf(object);
      this.#byValue = false;
      this.#ref = ref;
      this.#hash = serial;
    }
  }

  /** The object, unless it has been collected. */
  deref(): object | undefined {
    return this.#ref.deref();
  }

  equals(other: TraceType): boolean {
    if (!(other instanceof ReferenceType)) return false;
    if (this.#ref === other.#ref) return this.deref() !== undefined;
    if (!this.#byValue || !other.#byValue) return false;
    const mine = this.deref() as ValueObject | undefined;
    const theirs = other.deref();
    if (!mine || !theirs) return false;
    return mine === theirs || (this.#hash === other.#hash && Boolean(mine.equals(theirs)));
  }

  hashCode(): number {
    return this.#hash;
  }

  placeholderValue(): object {
    const object = this.deref();
    if (!object) throw new TypeError('This type has no placeholder: the object it stood for was collected');
    return object;
  }

  toString(): string {
    const object = this.deref();
    if (!object) return '<collected object>';
    const name = typeof object === 'function' ? `function ${object.name}`.trim() : className(object);
    if (!this.#byValue) return `<${name} #${this.#hash}>`;
    const hasOwnText = typeof object.toString === 'function' && object.toString !== Object.prototype.toString;
    return `<${name} ${hasOwnText ? shorten(object.toString()) : `with hash ${this.#hash}`}>`;
  }
}
