// The type of a primitive.
import { hashPrimitive } from '../hash.js';
import type { TraceType } from '../protocol.js';
import { formatPrimitive } from '../text.js';
import { ExactType } from './exact.js';

export type Primitive = string | number | bigint | boolean | symbol | null | undefined;

/** A primitive, compared as `Object.is` does: `0` and `-0` differ, and `NaN` equals itself. */
export class LiteralType extends ExactType {
  readonly value: Primitive;

  constructor(value: Primitive) {
    super();
    this.value = value;
  }

  equals(other: TraceType): boolean {
    return other instanceof LiteralType && Object.is(this.value, other.value);
  }

  hashCode(): number {
    return hashPrimitive(this.value);
  }

  placeholderValue(): Primitive {
    return this.value;
  }

  toString(): string {
    return formatPrimitive(this.value);
  }
}
