// Signatures by op name.
import { invalidArgument } from '@tensorweave/tensor';
import { isStandardOp, withMeaningOf } from './meaning.js';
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

  /**
   * Adds an op of your own, to which nothing of TensorFlow's applies, whatever its name. Only a signature that replaces
   * one of TensorFlow's and keeps the names of its inputs and outputs, as one that allows more dtypes does, amends it.
   *
   * @example ops.register('Cube(x: T) -> (y: T); T: type in floating; scale: float = 1')
   */
  register(signature: string | OpDef, options?: RegisterOptions): this {
    const def = typeof signature === 'string' ? parseSignature(signature) : signature;
    if (typeof def?.name !== 'string')
      throw invalidArgument(
        `expected a signature such as 'Cube(x: float32) -> (y: float32)', got ${String(def)}`,
      );
    return this.add(def.name, amends(def, this.get(def.name)) ? withMeaningOf(def.name, def) : def, options);
  }

  extend(): OpRegistry {
    return new OpRegistry(this);
  }
}

const argNames = ({ inputs, outputs }: OpDef): string =>
  [inputs, outputs].map((args) => args.map(({ name }) => name)).join(' -> ');

const amends = (def: OpDef, old: OpDef | undefined): boolean =>
  !!old && !def.rules && isStandardOp({ type: def.name, def: old }) && argNames(def) === argNames(old);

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
