// The functions that a graph's ops can call.
import type { Attrs, OpDef, OpRegistry } from '@tensorweave/op-defs';
import type { FunctionDef, FunctionDefLibrary, MessageInit } from '@tensorweave/protos';
import { invalidArgument, TensorweaveError } from '@tensorweave/tensor';
import type { BareGraph } from './bare-graph.js';
import type { GraphTensor } from './graph-tensor.js';
import type { Operation } from './operation.js';
import type { ProtobufPlugin } from './plugins.js';
import { sameBuiltFunction } from './same-function.js';

/** A graph that is called like an op. */
export interface GraphFunction {
  readonly name: string;
  /** The body. Its `getFunction` finds the functions that it calls. */
  readonly graph: BareGraph;
  /** The parameters, each the output of a Placeholder in the body, or of an op of one's own that has no inputs. */
  readonly inputs: readonly GraphTensor[];
  readonly outputs: readonly GraphTensor[];
  /** Ops that every call runs, even if no output needs them. */
  readonly controlOutputs: readonly Operation[];
}

/** A function as libraries hold it, whether it was built or imported. Several libraries may share one. */
export interface LibraryEntry {
  readonly name: string;
  readonly signature: OpDef;
  /** Where the functions that it calls are found. */
  readonly home: FunctionLibrary;
  /** How many edits its body has had. */
  readonly edits: number;
  /** The name of the function that a file declares to be its gradient. */
  readonly gradientName?: string | undefined;
  instantiate(attrs?: Attrs): GraphFunction;
  /** Its op types and the functions named in its attrs: all that could be the name of a callee. */
  mentionedNames(): Iterable<string>;
  /** A copy that can be edited apart from this one, and whose callees are those in the graph's library. */
  copyFor(graph: BareGraph): LibraryEntry;
  /** An imported function has this, to write back what its body does not hold. */
  toProto?(): MessageInit<FunctionDef>;
}

const entryOfFunction = new WeakMap<GraphFunction, LibraryEntry>();
/** Rises when any body is edited. Libraries poll it, so a body needs no reference that keeps its callers alive. */
let bodyEdits = 0;

export function registerBody(fn: GraphFunction, entry: LibraryEntry): void {
  entryOfFunction.set(fn, entry);
  fn.graph.bodyOf.push(fn);
}

export function recordBodyEdit(): void {
  bodyEdits++;
}

export function registeredEntryOf(fn: GraphFunction): LibraryEntry | undefined {
  return entryOfFunction.get(fn);
}

/** The function that a file declares as the gradient of `fn`. It takes the inputs, and then the outputs' gradients. */
export function declaredGradientOf(fn: GraphFunction): GraphFunction | undefined {
  const { gradientName, home } = entryOfFunction.get(fn) ?? {};
  if (gradientName === undefined) return undefined;
  const gradient = home?.get(gradientName);
  if (gradient) return gradient.instantiate();
  throw new TensorweaveError(
    'NOT_FOUND',
    `the library lacks "${gradientName}", the gradient of "${fn.name}"`,
  );
}

/** Caches what `compute` gives for a function, until its body or that of a callee changes. */
export function memoizeByFunction<Value>(
  compute: (fn: GraphFunction) => Value,
): (fn: GraphFunction) => Value {
  const cache = new WeakMap<GraphFunction, { readonly version: number; readonly value: Value }>();
  return (fn) => {
    const { version } = fn.graph;
    let entry = cache.get(fn);
    if (entry?.version !== version) {
      entry = { version, value: compute(fn) };
      cache.set(fn, entry);
    }
    return entry.value;
  };
}

/** The transitive closure of these entries in the call graph, roots first. */
export function withCallees(roots: Iterable<LibraryEntry>): Set<LibraryEntry> {
  const entries = new Set(roots);
  for (const entry of entries) {
    for (const name of entry.mentionedNames()) {
      const callee = entry.home.get(name);
      if (callee) entries.add(callee);
    }
  }
  return entries;
}

export class FunctionLibrary {
  /** What imported libraries held besides functions, kept for export. */
  readonly others: Pick<FunctionDefLibrary, 'gradient' | 'registeredGradients' | '$unknowns'>[] = [];
  readonly #entries = new Map<string, LibraryEntry>();
  /** Names that inference looked up and found missing. */
  readonly #missed = new Set<string>();
  #lateArrivals = 0;
  #editsOfEntries = 0;
  #bodyEditsSeen = bodyEdits;

  get size(): number {
    return this.#entries.size;
  }

  get names(): string[] {
    return [...this.#entries.keys()];
  }

  get entries(): Iterable<LibraryEntry> {
    return this.#entries.values();
  }

  /** Rises whenever shapes inferred from the library may be stale. */
  get revision(): number {
    if (this.#bodyEditsSeen !== bodyEdits) {
      this.#bodyEditsSeen = bodyEdits;
      this.#editsOfEntries = 0;
      for (const entry of this.#entries.values()) this.#editsOfEntries += entry.edits;
    }
    return this.#lateArrivals + this.#editsOfEntries;
  }

  /** An empty library to take this one's place. Its revision starts where no version of a graph can fall. */
  successor(): FunctionLibrary {
    const library = new FunctionLibrary();
    library.others.push(...this.others);
    library.#lateArrivals = this.size + this.revision + 1;
    return library;
  }

  get(name: string): LibraryEntry | undefined {
    return this.#entries.get(name);
  }

  /** Like `get`, and if the function is absent, its arrival will raise the revision. */
  watch(name: string): LibraryEntry | undefined {
    const entry = this.#entries.get(name);
    if (!entry) this.#missed.add(name);
    return entry;
  }

  /**
   * The entries that are new, by name. Throws if one clashes with an op or with a different function. `protobuf`
   * is there whenever one was imported.
   */
  newAmong(
    entries: Iterable<LibraryEntry>,
    ops: OpRegistry,
    protobuf: ProtobufPlugin | undefined,
  ): Map<string, LibraryEntry> {
    const added = new Map<string, LibraryEntry>();
    for (const entry of entries) {
      const { name } = entry;
      const existing = this.#entries.get(name) ?? added.get(name);
      if (ops.has(name)) throw invalidArgument(`function "${name}" has the name of an op`);
      if (!existing) added.set(name, entry);
      else if (existing !== entry && !(protobuf?.sameFunction ?? sameBuiltFunction)(existing, entry)) {
        throw invalidArgument(`the library already has a different function named "${name}"`);
      }
    }
    return added;
  }

  /** Adds all of the entries, or none. */
  add(entries: Iterable<LibraryEntry>, ops: OpRegistry, protobuf: ProtobufPlugin | undefined): void {
    for (const [name, entry] of this.newAmong(entries, ops, protobuf)) {
      this.#entries.set(name, entry);
      this.#editsOfEntries += entry.edits;
      if (this.#missed.delete(name)) this.#lateArrivals++;
    }
  }
}
