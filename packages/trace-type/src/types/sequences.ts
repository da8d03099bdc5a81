// The types of arrays.
import type { TraceType } from '../protocol.js';
import { StructureType } from './structure.js';

abstract class SequenceType extends StructureType {
  protected hasSkeletonOf(): boolean {
    return true;
  }

  pathTo(index: number): string | undefined {
    return `[${index}]`;
  }
}

/** An array, by its length and the type of each element. */
export class ListType extends SequenceType {
  protected skeletonHash(): number {
    return 0x11570000;
  }

  protected withComponents(components: readonly TraceType[]): TraceType {
    return new ListType(components);
  }

  protected assemble(parts: unknown[]): unknown {
    return parts;
  }

  toString(): string {
    return `[${this.components.join(', ')}]`;
  }
}

/** A frozen array. It never equals a list. */
export class TupleType extends SequenceType {
  protected skeletonHash(): number {
    return 0x27091e00;
  }

  protected withComponents(components: readonly TraceType[]): TraceType {
    return new TupleType(components);
  }

  protected assemble(parts: unknown[]): unknown {
    return Object.freeze(parts);
  }

  toString(): string {
    return `readonly [${this.components.join(', ')}]`;
  }
}
