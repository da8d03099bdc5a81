// Signatures by op name.
import { invalidArgument } from '@tensorweave/tensor';
import type { OpDef } from './op-def.js';
import { type RegisterOptions, Registry } from './registry.js';
import { type OpTable, parseRow, parseSignature } from './signature.js';

export class OpRegistry extends Registry<OpDef> {
  constructor(parent?: OpRegistry);
  /** Starts with the signatures of a table, which take precedence over those of `parent`. */
  constructor(table: OpTable, parent?: OpRegistry);
  constructor(first?: OpRegistry | OpTable, parent?: OpRegistry) {
    super('signature', {}, first && (isRegistry(first) ? first : new LazySignatures(first, parent)));
  }

  /** @example ops.register('Cube(x: T) -> (y: T); T: type in floating; scale: float = 1') */
  register(signature: string | OpDef, options?: RegisterOptions): this {
    const def = typeof signature === 'string' ? parseSignature(signature) : signature;
    if (typeof def?.name !== 'string')
      throw invalidArgument(
        `expected a signature such as 'Cube(x: float32) -> (y: float32)', got ${String(def)}`,
      );
    return this.add(def.name, def, options);
  }

  extend(): OpRegistry {
    return new OpRegistry(this);
  }
}

const isRegistry = (base: OpRegistry | OpTable): base is OpRegistry => typeof base.get === 'function';

/** Parses each signature on first use, since a program meets few of them. */
class LazySignatures extends Registry<OpDef> {
  private readonly parsed = new Map<string, OpDef>();

  constructor(
    private readonly table: OpTable,
    parent?: OpRegistry,
  ) {
    super('signature', {}, parent);
  }

  override get(op: string): OpDef | undefined {
    let def = this.parsed.get(op);
    if (!def && Object.hasOwn(this.table, op)) {
      def = parseRow(this.table, op);
      this.parsed.set(op, def);
    }
    return def ?? this.parent?.get(op);
  }

  override list(): string[] {
    return [...Object.keys(this.table), ...super.list()];
  }
}
