// The base of types that stand for one value, where subtyping is equality.
import type { TraceType } from '../protocol.js';

export abstract class ExactType implements TraceType {
  abstract equals(other: TraceType): boolean;
  abstract hashCode(): number;
  abstract placeholderValue(): unknown;
  abstract toString(): string;

  get isConcrete(): boolean {
    return true;
  }

  isSubtypeOf(other: TraceType): boolean {
    return this.equals(other);
  }

  mostSpecificCommonSupertype(others: readonly TraceType[]): TraceType | undefined {
    return others.every((other) => this.equals(other)) ? this : undefined;
  }
}
