// What a trace type is, and the symbols by which a class says how it is typed.
import type { PlaceholderContext } from './placeholder-context.js';

/** Names a method `(context: TracingContext) => TraceType` by which a value gives its own type. */
export const TRACE_TYPE: unique symbol = Symbol.for('tensorweave.traceType');

/** Names a static array of field names. Instances are then typed by their class and those fields. */
export const TRACE_FIELDS: unique symbol = Symbol.for('tensorweave.traceFields');

/** Names a property that holds the value which an object wraps. The object then has that value's type. */
export const TRACE_WRAPPED: unique symbol = Symbol.for('tensorweave.traceWrapped');

/**
 * A set of values for which one specialization will do. Any object with these methods is a trace type, so a
 * library can define one without importing this package.
 */
export interface TraceType {
  equals(other: TraceType): boolean;
  /** Whether what was specialized for `other` also serves this type. A partial order. */
  isSubtypeOf(other: TraceType): boolean;
  /** The narrowest type that this and all of `others` are subtypes of, if there is one. */
  mostSpecificCommonSupertype(others: readonly TraceType[]): TraceType | undefined;
  /** A value to trace with in place of the real argument. */
  placeholderValue(context?: PlaceholderContext): unknown;
  toString(): string;
  /** An integer that is the same for equal types. Without it, a cache compares such types one by one. */
  hashCode?(): number;
  /** True if no other type is a subtype of this one, which spares a cache from searching for any. */
  readonly isConcrete?: boolean;
}
