// Registries are values: extend the standard one, add to it, and pass it where it should apply.
import { checkNotNull, invalidArgument, TensorweaveError } from '@tensorweave/tensor';
import { isStandardOp, type TypedOp } from './meaning.js';

export interface RegisterOptions {
  /** Take the place of an entry of the same name, which is otherwise an error. */
  replace?: boolean;
}

/** Entries by op name. A registry that extends another sees its entries and never changes them. */
export abstract class Registry<Entry> {
  private readonly entries: Map<string, Entry>;
  /** The entries that were written for TensorFlow's ops. */
  private standard: ReadonlyMap<string, Entry> | undefined;
  protected edits = 0;

  protected constructor(
    /** What an entry is called in messages. */
    private readonly entryName: string,
    entries: Readonly<Record<string, Entry>>,
    protected readonly parent?: Registry<Entry>,
  ) {
    if (parent && typeof parent.get !== 'function')
      throw invalidArgument(`a registry can extend only another registry, got ${String(parent)}`);
    this.entries = new Map(Object.entries(checkNotNull(entries, `a table of ${entryName}s`)));
  }

  /** Rises with every registration here or in a registry that this one extends, so that caches can tell. */
  get version(): number {
    return this.edits + (this.parent?.version ?? 0);
  }

  get(op: string): Entry | undefined {
    return this.entries.get(op) ?? this.parent?.get(op);
  }

  /** Like `get`, but an entry for one of TensorFlow's ops does not serve an op of one's own that has its name. */
  entryFor(op: TypedOp): Entry | undefined {
    const entry = this.get(op.type);
    return entry === undefined || isStandardOp(op) || !this.isStandard(op.type) ? entry : undefined;
  }

  /** Says that the entries so far are for TensorFlow's ops. See `entryFor`. */
  markStandard(): this {
    this.standard = new Map(this.entries);
    return this;
  }

  private isStandard(op: string): boolean | undefined {
    const entry = this.entries.get(op);
    return entry === undefined ? this.parent?.isStandard(op) : entry === this.standard?.get(op);
  }

  has(op: string): boolean {
    return this.get(op) !== undefined;
  }

  /** The names of the ops that have an entry, sorted. */
  list(): string[] {
    return [...new Set([...(this.parent?.list() ?? []), ...this.entries.keys()])].sort();
  }

  protected add(op: string, entry: Entry, options: RegisterOptions = {}): this {
    const { replace = false } = checkNotNull(options);
    if (!replace && this.has(op)) {
      throw new TensorweaveError(
        'ALREADY_EXISTS',
        `op "${op}" already has a ${this.entryName}; pass { replace: true } to replace it`,
      );
    }
    this.entries.set(op, entry);
    this.edits++;
    return this;
  }
}
