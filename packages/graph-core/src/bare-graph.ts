// A graph of operations, with the scopes that apply while it is built.
import type { Attrs, AttrsLike, OpAttrsLike, OpDef, OpName, OpRegistry } from '@tensorweave/op-defs';
import type { ShapeRegistry } from '@tensorweave/shape-registry';
import { checkNotNull, errorAt, invalidArgument, isTensor, TensorweaveError } from '@tensorweave/tensor';
import { entryOf } from './built-function.js';
import { declareShapes, OUTPUT_SHAPES } from './declared.js';
import { copyOperations, counterpart, likeness } from './edit/copy.js';
import { EditIndex } from './edit/edit-index.js';
import { functionsNeededBy, removeFunction, replaceFunction, setFunctions } from './edit/functions.js';
import { ancestorsOf, interfaceOf, isInInterface, operationOf, refuseIfUsed } from './edit/remove.js';
import { validate } from './edit/validate.js';
import {
  FunctionLibrary,
  type GraphFunction,
  type LibraryEntry,
  recordBodyEdit,
  withCallees,
} from './function-library.js';
import { type GraphTensor, isGraphTensor } from './graph-tensor.js';
import { type ConstantEvaluator, checkEvaluator } from './inference/evaluator.js';
import { GraphInference } from './inference/graph-inference.js';
import { namesMentionedBy } from './mentioned-names.js';
import { checkName, defaultName, outputIndex, splitReference, UniqueNames } from './names.js';
import {
  checkDevice,
  checkOperation,
  NO_OPERATIONS,
  Operation,
  type StandardOperation,
} from './operation.js';
import type { Plugins } from './plugins.js';
import { attrsFor } from './shared-attrs.js';
import { CURRENT_VERSIONS, type GraphVersions } from './versions.js';

export interface BareGraphOptions {
  /** The signatures of the ops that the graph may hold. */
  ops: OpRegistry;
  shapes: ShapeRegistry;
  /** Makes an op with no shape function an error, where by default its shapes are unknown. */
  requireShapeInferenceFns?: boolean;
  /**
   * Folds constants for shape functions and `tryEvaluateConstant`. With `null`, only constants and the integer
   * arithmetic of shapes are followed. Default: that of `setConstantEvaluator`, or else the runtime's kernels if the
   * graph comes from `tensorweave`, a trace or a model, or has been given to a `Session`.
   */
  evaluator?: ConstantEvaluator | null;
}

export interface CreateOpOptions {
  /** Default: the op's type. The name scope is put before it, and `_1`, `_2`... after it if it is taken. */
  name?: string;
  /** Type and length attrs that the inputs determine may be left out, as may any with a default. */
  attrs?: AttrsLike;
  device?: string;
  controlInputs?: readonly (Operation | GraphTensor)[];
  /** The line of the user's program to show in errors, or a function that works it out when needed. */
  createdAt?: string | (() => string | undefined);
  /** Infers the op's shapes at once, so that an invalid op is never added. */
  checkShapes?: boolean;
}

/** What the enclosing `nameScope`, `device` and `controlDependencies` calls give to new ops. */
interface Scope {
  /** Empty, or ending in a slash. */
  readonly prefix: string;
  readonly device: string;
  readonly controlInputs: readonly Operation[];
}

/**
 * Operations joined by tensors, and a library of the functions that they call. It knows only the ops of the
 * registries that it is given; `Graph` is the same with TensorFlow's.
 */
export class BareGraph {
  readonly ops: OpRegistry;
  readonly shapes: ShapeRegistry;
  /** Whether an op with no shape function is an error. Otherwise its shapes are unknown. */
  requireShapeInferenceFns: boolean;
  /** The `evaluator` option, as it was given. */
  readonly evaluator: ConstantEvaluator | null | undefined;
  /** @internal */
  plugins: Plugins = {};
  /** @internal The body of an imported function shares the library that it came from. */
  library: FunctionLibrary = new FunctionLibrary();
  /** @internal */
  readonly inference: GraphInference = new GraphInference(this);
  /** @internal */
  readonly names: UniqueNames = new UniqueNames((name) => this.#byName.has(name));
  /** @internal */
  scope: Scope = { prefix: '', device: '', controlInputs: NO_OPERATIONS };
  /** @internal What imported files said of themselves. */
  fileInfo: { versions: GraphVersions; unknownFields?: Uint8Array[] } = { versions: CURRENT_VERSIONS };
  /** @internal How many times an existing op has been changed. */
  edits = 0;
  /** @internal Above the `rank` of every op. */
  nextRank = 0;
  /** @internal The functions whose body this is. */
  readonly bodyOf: GraphFunction[] = [];
  /** @internal Undefined until `index` is first read. */
  builtIndex: EditIndex | undefined;
  #version = 0;
  readonly #byName = new Map<string, Operation>();
  readonly #collections = new Map<string, unknown[]>();
  #operations: readonly Operation[] | undefined;
  #finalized = false;

  constructor(options: BareGraphOptions) {
    const { ops, shapes, requireShapeInferenceFns = false, evaluator } = options ?? {};
    if (typeof ops?.has !== 'function') throw invalidArgument('"ops" must be an OpRegistry');
    if (typeof shapes?.lookup !== 'function') throw invalidArgument('"shapes" must be a ShapeRegistry');
    checkEvaluator(evaluator);
    this.ops = ops;
    this.shapes = shapes;
    this.requireShapeInferenceFns = requireShapeInferenceFns;
    this.evaluator = evaluator;
  }

  /** Rises with every new op or function and every edit, in the graph or in the body of one of its functions. */
  get version(): number {
    return this.#version + this.library.size + this.library.revision;
  }

  /** The ops so far, in the order of their creation or of their file. `topologicalOrder` sorts them. */
  get operations(): readonly Operation[] {
    this.#operations ??= Object.freeze([...(this.builtIndex?.operations ?? this.#byName.values())]);
    return this.#operations;
  }

  get operationCount(): number {
    return this.#byName.size;
  }

  /** The GraphDef version that the graph is exported with: the oldest among its own and those imported. */
  get producerVersion(): number {
    return this.fileInfo.versions.producer;
  }

  findOperation(name: string): Operation | undefined {
    return this.#byName.get(name);
  }

  /** The op of this name. Throws `NOT_FOUND` if there is none. */
  getOperation(name: string): Operation {
    const op = this.#byName.get(name);
    if (op) return op;
    const hint = String(name).includes(':') ? ', which is the name of a tensor' : '';
    throw new TensorweaveError('NOT_FOUND', `the graph has no op "${String(name)}"${hint}`);
  }

  /** The tensor named `op:index`; an op's name alone means its first output. Throws `NOT_FOUND` if there is none. */
  getTensor(name: string): GraphTensor {
    if (typeof name !== 'string')
      throw invalidArgument(`expected a tensor's name such as 'x:0', got ${String(name)}`);
    const [opName, port] = splitReference(name);
    const op = this.#byName.get(opName);
    const tensor = op?.tensors[outputIndex(port)];
    if (tensor) return tensor;
    const reason = op ? `${op} has ${op.tensors.length} outputs` : `there is no op "${opName}"`;
    const hint =
      op && !op.def ? ' that other ops read; register its signature before the import to get all' : '';
    throw new TensorweaveError('NOT_FOUND', `the graph has no tensor "${name}": ${reason}${hint}`);
  }

  /**
   * Adds an op, or a call to the library function of that name. Its inputs and attrs are checked against the
   * signature now; its shapes are inferred when they are asked for.
   *
   * @example graph.createOp('MatMul', [a, b], { name: 'mm', attrs: { transpose_b: true } })
   */
  createOp(type: string, inputs: readonly GraphTensor[] = [], options: CreateOpOptions = {}): Operation {
    let op: Operation;
    try {
      op = this.#build(type, inputs, checkNotNull(options));
    } catch (cause) {
      const where = `${String(type)} "${this.scope.prefix}${String(options?.name ?? type)}"`;
      throw errorAt(where, cause, { fallback: 'INVALID_ARGUMENT' });
    }
    if (options.checkShapes) this.inference.factsOf(op);
    this.attach(op);
    return op;
  }

  /** `createOp` for one of TensorFlow's ops, whose name and attrs the compiler checks. */
  createStandardOp<Op extends OpName>(
    type: Op,
    inputs?: readonly GraphTensor[],
    options?: Omit<CreateOpOptions, 'attrs'> & { attrs?: OpAttrsLike<Op> },
  ): StandardOperation<Op> {
    return this.createOp(type, inputs, options) as StandardOperation<Op>;
  }

  #build(type: string, given: readonly GraphTensor[], options: CreateOpOptions): Operation {
    this.checkEditable();
    const def = this.signatureOf(type);
    if (!def) throw new TensorweaveError('NOT_FOUND', 'there is no op or function of this type');
    const inputs = this.#ownTensors(given);
    const attrs = attrsFor(def, inputs, options.attrs);
    const wanted = options.name ?? defaultName(type);
    const name = this.#nameFor(checkName(wanted, "an op's name"));
    const device = checkDevice(options.device ?? this.scope.device);
    const op = new Operation(
      this,
      name,
      type,
      def,
      attrs,
      inputs,
      this.controlInputsWith(options.controlInputs),
      device,
    );
    if (options.attrs?.[OUTPUT_SHAPES]) declareShapes(op, attrs[OUTPUT_SHAPES]);
    if (options.createdAt) op.extras = { createdAt: options.createdAt };
    if (options.attrs) this.addFunctionsAmong(def, options.attrs);
    return op;
  }

  /**
   * Adds a copy of an op of any graph, on other inputs of the same dtypes. It keeps the attrs, the device and what
   * is declared of the outputs, and brings the functions that it calls. Control inputs are only those given.
   */
  copyOp(
    source: Operation,
    inputs: readonly GraphTensor[],
    controlInputs?: readonly (Operation | GraphTensor)[],
  ): Operation {
    const { name, graph } = checkOperation(source);
    this.checkEditable();
    const own = this.#ownTensors(inputs);
    const [wanted, given] = [source.inputs, own].map((tensors) => tensors.map(({ dtype }) => dtype).join());
    if (given !== wanted)
      throw invalidArgument(`a copy of ${source} needs inputs (${wanted}), got (${given})`);
    const callees = [...namesMentionedBy(source)].flatMap((callee) => graph.library.get(callee) ?? []);
    this.#addFunctionsFrom(graph, callees);

    const op = likeness(source, this, this.#nameFor(name), own, this.controlInputsWith(controlInputs));
    this.attach(op);
    return op;
  }

  /**
   * Removes an op, or several at once. That is refused, naming the users, while any other op reads or waits for one.
   * Collections and colocation constraints forget it.
   */
  remove(ops: Operation | readonly Operation[]): void {
    this.checkEditable();
    const removed = new Set([ops].flat().map((op) => this.ownOperation(op)));
    const { index } = this;
    for (const op of removed) {
      const users = new Set(op.tensors.flatMap(({ consumers }) => consumers).concat(op.controlConsumers));
      refuseIfUsed(String(op), [
        ...[...users].filter((user) => !removed.has(user)),
        ...this.bodyOf.filter((fn) => isInInterface(op, fn)).map(({ name }) => `function "${name}"`),
      ]);
    }
    for (const op of removed) {
      this.inference.forget(op);
      index.unlink(op);
      index.operations.delete(op);
      this.#byName.delete(op.name);
      for (const input of op.inputs) input.removeReader(op);
      op.extras = { ...op.extras, isRemoved: true };
      this.#operations = undefined;
      this.recordEdit();
    }
    for (const { name } of removed) index.moveColocations(name);
  }

  /**
   * Removes every op and function that these tensors and ops do not need.
   *
   * @example graph.prune(['y:0', 'init'])
   */
  prune(keep: readonly (string | Operation | GraphTensor)[]): void {
    if (!Array.isArray(keep)) throw invalidArgument(`expected an array of what to keep, got ${String(keep)}`);
    const needed = ancestorsOf(
      keep.map((ref) => operationOf(this, ref)).concat(this.bodyOf.flatMap(interfaceOf)),
    );
    this.remove(this.operations.filter((op) => !needed.has(op)));
    // A body may share its library with its caller.
    const functions = this.bodyOf.length === 0 && functionsNeededBy(this);
    if (functions && functions.length < this.library.size) setFunctions(this, functions);
  }

  /** A copy with its own ops, functions and collections, which is not finalized. Constants are shared. */
  clone(): BareGraph {
    const copy = this.emptyLike();
    copy.library = this.library.successor();
    const functions = [...this.library.entries];
    setFunctions(copy, functions, new Set(functions));
    copyOperations(this.operations, copy);
    for (const name of this.collectionNames)
      copy.#collections.set(
        name,
        this.getCollection(name).map((item) => counterpart(copy, item)),
      );
    return copy;
  }

  /** Throws the first fault that it finds: a cycle, a shape error, or a function or colocated op that is missing. */
  validate(): void {
    validate(this);
  }

  /** A full scope, as `nameScope` gives it, names an op after the scope itself. */
  #nameFor(wanted: string): string {
    if (!wanted.endsWith('/')) return this.names.find(this.scope.prefix + wanted);
    const name = wanted.slice(0, -1);
    return this.#byName.has(name) ? this.names.find(name) : name;
  }

  /** @internal An attr may be given as a function itself, in place of its name. */
  addFunctionsAmong(def: OpDef, attrs: AttrsLike): void {
    for (const { name, kind } of def.attrs) {
      if (kind !== 'func') continue;
      for (const fn of [attrs[name] ?? []].flat() as GraphFunction[]) if (fn.graph) this.addFunction(fn);
    }
  }

  /**
   * Puts `name/` before the names of the ops that `build` creates or imports. A name that is taken gets a suffix;
   * `build` is given the full scope. A name that ends in a slash is a full scope, entered as it is; `null` is the top.
   */
  nameScope<T>(name: string | null, build: (scope: string) => T): T {
    let prefix = name === null || name === '' ? '' : checkName(name, 'a name scope');
    if (prefix && !prefix.endsWith('/'))
      prefix = `${this.names.reserve(this.names.find(this.scope.prefix + prefix))}/`;
    return this.#within({ prefix }, () => build(prefix));
  }

  /** Puts the ops that `build` creates or imports on this device, unless they name their own. `null` is no device. */
  device<T>(device: string | null, build: () => T): T {
    return this.#within({ device: checkDevice(device ?? '') }, build);
  }

  /** Makes the ops that `build` creates or imports wait for these. Scopes add up, and `null` clears them. */
  controlDependencies<T>(dependencies: readonly (Operation | GraphTensor)[] | null, build: () => T): T {
    return this.#within(
      { controlInputs: dependencies === null ? NO_OPERATIONS : this.controlInputsWith(dependencies) },
      build,
    );
  }

  #within<T>(changes: Partial<Scope>, build: () => T): T {
    if (typeof build !== 'function')
      throw invalidArgument('a scope takes a function that creates the ops in it');
    const outer = this.scope;
    this.scope = { ...outer, ...changes };
    try {
      return build();
    } finally {
      this.scope = outer;
    }
  }

  /** The names of the functions in the library. */
  get functionNames(): string[] {
    return this.library.names;
  }

  /** A function of the library, imported on first request. `attrs` instantiate one that has attrs of its own. */
  getFunction(name: string, attrs?: Attrs): GraphFunction | undefined {
    return this.library.get(name)?.instantiate(attrs);
  }

  /** Adds a function and those that it calls. A different function of the same name is refused. */
  addFunction(fn: GraphFunction): void {
    this.checkEditable();
    const entry = entryOf(fn);
    this.#addFunctionsFrom(fn.graph, [entry]);
  }

  /** Puts `fn` in the place of the function of its name, for every caller. It must have the same dtypes. */
  replaceFunction(fn: GraphFunction): void {
    replaceFunction(this, entryOf(fn));
  }

  /** Refused, naming the callers, while an op or another function calls it. */
  removeFunction(name: string): void {
    removeFunction(this, name);
  }

  #addFunctionsFrom(source: BareGraph, entries: readonly LibraryEntry[]): void {
    this.plugins.protobuf ??= source.plugins.protobuf;
    this.library.add(withCallees(entries), this.ops, this.plugins.protobuf);
  }

  /** Adds a value to a named list, such as `'trainable_variables'`. */
  addToCollection(name: string, value: unknown): void {
    this.checkEditable();
    if (isGraphTensor(value) || value instanceof Operation) this.ownOperation(value);
    const collection = this.#collections.get(name);
    if (collection) collection.push(value);
    else this.#collections.set(name, [value]);
  }

  /** A copy of a collection, empty if there is none. With `scope`, only the items whose `name` starts with it. */
  getCollection(name: string, scope?: string): unknown[] {
    return (this.#collections.get(name) ?? []).filter((item) => {
      const op = isGraphTensor(item) ? item.op : item;
      if (op instanceof Operation && op.isRemoved) return false;
      const itemName = (item as { name?: unknown } | null | undefined)?.name;
      return scope === undefined || (typeof itemName === 'string' && itemName.startsWith(scope));
    });
  }

  clearCollection(name: string): void {
    this.checkEditable();
    this.#collections.delete(name);
  }

  get collectionNames(): string[] {
    return [...this.#collections.keys()];
  }

  /** Makes the graph read-only for good. Shapes can still be asked for. */
  finalize(): void {
    this.#finalized = true;
  }

  get finalized(): boolean {
    return this.#finalized;
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return `Graph of ${this.operationCount} ops and ${this.library.size} functions`;
  }

  /** @internal */
  signatureOf(type: string): OpDef | undefined {
    return this.ops.get(type) ?? this.library.get(type)?.signature;
  }

  /** @internal Adds an op that has been checked. This cannot fail. */
  attach(op: Operation): void {
    this.#byName.set(op.name, op);
    op.seal();
    this.builtIndex?.add(op);
    this.#operations = undefined;
    this.#version++;
  }

  /** @internal */
  get index(): EditIndex {
    this.builtIndex ??= new EditIndex(this.#byName.values());
    return this.builtIndex;
  }

  /** @internal Files an op that has been renamed under its new name. */
  refile(op: Operation, oldName: string): void {
    const { index } = this;
    this.#byName.delete(oldName);
    this.#byName.set(op.name, op);
    index.renamed.set(oldName, [...(index.renamed.get(oldName) ?? []), { op, version: this.version }]);
    index.moveColocations(oldName, op.name);
  }

  /** @internal A graph with the same settings, and nothing in it. */
  emptyLike(): BareGraph {
    const graph = new BareGraph(this);
    graph.plugins = { ...this.plugins };
    graph.fileInfo = this.fileInfo;
    graph.nextRank = this.nextRank;
    return graph;
  }

  /** @internal */
  checkEditable(): void {
    if (this.#finalized)
      throw new TensorweaveError('FAILED_PRECONDITION', 'the graph is finalized, and cannot be changed');
  }

  /** @internal */
  recordEdit(): void {
    this.edits++;
    this.#version++;
    if (this.bodyOf.length > 0) recordBodyEdit();
  }

  /** @internal The control inputs of the scope, followed by these. */
  controlInputsWith(dependencies: readonly (Operation | GraphTensor)[] | undefined): readonly Operation[] {
    if (dependencies === undefined) return this.scope.controlInputs;
    if (!Array.isArray(dependencies))
      throw invalidArgument(`control inputs must be an array, got ${String(dependencies)}`);
    return [
      ...new Set([...this.scope.controlInputs, ...dependencies.map((item) => this.ownOperation(item))]),
    ];
  }

  #ownTensors(inputs: readonly GraphTensor[]): GraphTensor[] {
    if (Array.isArray(inputs)) return inputs.map((input) => this.ownTensor(input));
    throw invalidArgument(`the inputs must be an array of graph tensors, got ${String(inputs)}`);
  }

  /** @internal Checks that a value is a tensor of this graph. */
  ownTensor(value: unknown): GraphTensor {
    if (isGraphTensor(value)) return this.ownOperation(value).tensors[value.index];
    if (isTensor(value))
      throw invalidArgument('expected a graph tensor, got a value; make it the value of a Const op');
    throw invalidArgument(
      `expected a graph tensor, got ${value instanceof Operation ? `${value}; use its outputs` : String(value)}`,
    );
  }

  /** @internal Checks that a value is an op or a tensor of this graph, and gives the op. */
  ownOperation(value: unknown): Operation {
    const op = isGraphTensor(value) ? value.op : value;
    if (!(op instanceof Operation))
      throw invalidArgument(`expected an op or a graph tensor, got ${String(value)}`);
    if (op.graph !== this)
      throw invalidArgument(`${op} belongs to another graph, and two graphs cannot be mixed`);
    if (op.isRemoved) throw invalidArgument(`${op} has been removed from its graph`);
    // The op may have come in a wrapper, such as a guard against dropping it.
    return this.#byName.get(op.name) ?? op;
  }
}
