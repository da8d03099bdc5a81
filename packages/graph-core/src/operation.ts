// A node of a graph, and the edits that can be made to one.
import {
  type Attrs,
  type AttrsLike,
  type AttrValue,
  argDTypes,
  isStandardOp,
  type OpAttrs,
  type OpDef,
  type OpName,
} from '@tensorweave/op-defs';
import type { NodeDef } from '@tensorweave/protos';
import type { TensorFacts } from '@tensorweave/shape-registry';
import { errorAt, type GraphDType, invalidArgument, TensorShape } from '@tensorweave/tensor';
import type { BareGraph } from './bare-graph.js';
import { declareShapes, OUTPUT_SHAPES } from './declared.js';
import { COLOCATION_ATTR } from './edit/edit-index.js';
import { rankBefore } from './edit/order.js';
import { GraphTensor } from './graph-tensor.js';
import { checkName } from './names.js';
import { isBackEdge } from './order.js';
import { attrsFor } from './shared-attrs.js';

/** Rarely set fields, kept out of line so that most ops stay small. */
interface Extras {
  /** The line that created the op, or a function that works it out. */
  createdAt?: string | (() => string | undefined);
  /** The parts of an imported node that are written back as they were read. */
  encoded?: Pick<NodeDef, 'attr' | 'experimentalDebugInfo' | 'experimentalType' | '$unknowns'>;
  /** For an op with no signature in a function's body: the output behind each name, such as `y:0`. */
  ports?: Map<string, number>;
  /** The op's facts from before its last `updateInput`, which stand if that closed a cycle. */
  factsBeforeEdit?: readonly TensorFacts[];
  isRemoved?: true;
}

export { checkOperation } from './order.js';

export const NO_OPERATIONS: readonly Operation[] = Object.freeze([]);

/** A node of a graph. `graph.createOp` and `importGraphDef` make them. */
export class Operation {
  /** @internal No lower than that of any op that this one needs, but over a back edge. */
  rank: number;
  /** @internal The outputs, read without the check that `outputs` may make. */
  tensors: readonly GraphTensor[];
  /** @internal Undefined until a shape is asked for, and again after an edit upstream. */
  inferred: readonly TensorFacts[] | undefined = undefined;
  /** @internal */
  extras: Extras | undefined = undefined;
  readonly #graph: BareGraph;
  #name: string;
  #type: string;
  #def: OpDef | undefined;
  #attrs: Attrs;
  #inputs: readonly GraphTensor[];
  #controlInputs: readonly Operation[];
  #device: string;

  /** @internal The op is not yet in the graph: `graph.attach` puts it there. */
  constructor(
    graph: BareGraph,
    name: string,
    type: string,
    def: OpDef | undefined,
    attrs: Attrs,
    inputs: readonly GraphTensor[],
    controlInputs: readonly Operation[],
    device: string,
  ) {
    this.rank = graph.nextRank++;
    this.#graph = graph;
    this.#name = name;
    this.#type = type;
    this.#def = def;
    this.#attrs = attrs;
    this.#inputs = inputs;
    this.#controlInputs = controlInputs;
    this.#device = device;
    this.tensors = def
      ? argDTypes(def.outputs, attrs).map((dtype, index) => new GraphTensor(this, index, dtype))
      : [];
  }

  get graph(): BareGraph {
    return this.#graph;
  }

  get name(): string {
    return this.#name;
  }

  /** Whether `graph.remove` or `graph.prune` has taken it out. It can still be read, but not edited or used. */
  get isRemoved(): boolean {
    return this.extras?.isRemoved === true;
  }

  /** The op's name, such as `MatMul`, or the name of the library function that it calls. */
  get type(): string {
    return this.#type;
  }

  /** The signature; undefined for an imported op that is in neither the op registry nor the library. */
  get def(): OpDef | undefined {
    return this.#def;
  }

  /** The attrs that the signature declares, as plain values with defaults filled. `getAttr` reads others too. */
  get attrs(): Attrs {
    return this.#attrs;
  }

  get inputs(): readonly GraphTensor[] {
    return this.#inputs;
  }

  /**
   * An op with no outputs, such as an assignment, has no shape to be asked for. Its shape function runs when it is
   * asked for its outputs instead, so that reading the shape of every output of every op checks a whole graph.
   */
  get outputs(): readonly GraphTensor[] {
    if (this.tensors.length === 0 && this.#inputs.length > 0) this.graph.inference.factsOf(this);
    return this.tensors;
  }

  /** The number of outputs. This never runs a shape function. */
  get outputCount(): number {
    return this.tensors.length;
  }

  /** The ops that must run before this one. */
  get controlInputs(): readonly Operation[] {
    return this.#controlInputs;
  }

  /** The ops that have this one among their control inputs. */
  get controlConsumers(): Operation[] {
    return [...this.graph.index.referrersOf(this)];
  }

  /** The device that was asked for, such as `/device:CPU:0`; empty if none was. */
  get device(): string {
    return this.#device;
  }

  /** The line of the user's program that created the op, if that was recorded. */
  get createdAt(): string | undefined {
    const createdAt = this.extras?.createdAt;
    return typeof createdAt === 'function' ? createdAt() : createdAt;
  }

  /** Whether this is TensorFlow's op of one of these names, and not an op of one's own. It narrows the type of `attrs`. */
  is<Op extends OpName>(...types: Op[]): this is StandardOperation<Op> {
    return types.includes(this.#type as Op) && this.#def !== undefined && isStandardOp(this);
  }

  /** Any attr, including one that no signature declares, such as `_class`. */
  getAttr(name: string): AttrValue | undefined {
    if (Object.hasOwn(this.#attrs, name)) return this.#attrs[name];
    const encoded = this.extras?.encoded?.attr;
    if (!encoded || !Object.hasOwn(encoded, name)) return undefined;
    return this.graph.plugins.protobuf?.decodeAttr(encoded[name]);
  }

  /** Gives the op a full name that no other has. What refers to it follows, and a variable keeps its value. */
  rename(name: string): void {
    const oldName = this.#name;
    if (name === oldName) return;
    this.#edit('rename', () => {
      if (this.graph.findOperation(checkName(name, "an op's name")))
        throw invalidArgument(`the graph already has an op "${name}"`);
      // Such state is found by the name of its op.
      const { shared_name, use_node_name_sharing = /^Var/.test(this.#type) } = this.#attrs;
      if (shared_name === '' && use_node_name_sharing) this.setAttr('shared_name', oldName);
    });
    this.takeName(name);
  }

  /** @internal Takes a name that is free, which may be one that only a file could give. */
  takeName(name: string): void {
    const oldName = this.#name;
    this.#name = name;
    this.graph.refile(this, oldName);
  }

  /** Changes an attr, checked as at creation. The outputs must keep their number and dtypes. */
  setAttr(name: string, value: unknown): void {
    this.#edit(`set attr "${name}" of`, () => {
      const given: AttrsLike = { ...this.#attrs, [name]: value };
      const attrs = this.def ? attrsFor(this.def, this.#inputs, given) : Object.freeze(given as Attrs);
      const before = this.tensors.map((output) => output.dtype).join();
      const after = this.def ? argDTypes(this.def.outputs, attrs).join() : before;
      if (after !== before) throw invalidArgument(`its outputs would change from (${before}) to (${after})`);
      if (name === OUTPUT_SHAPES)
        declareShapes(this, attrs[name] ?? this.tensors.map(() => TensorShape.UNKNOWN));
      if (this.def) this.graph.addFunctionsAmong(this.def, { [name]: value });
      this.#attrs = attrs;
      this.forgetEncoded(name);
      if (name !== COLOCATION_ATTR) this.graph.inference.forget(this);
    });
  }

  /**
   * Replaces an input by another tensor of the same dtype. The op's shapes are computed first, and stand if the
   * edit closes a cycle, with which the graph cannot be run or exported. Otherwise they and all shapes downstream
   * are inferred again when next asked for. An op cannot read itself.
   */
  updateInput(index: number, tensor: GraphTensor): void {
    this.#edit(`update input ${index} of`, () => {
      if (!Number.isInteger(index) || !this.#inputs[index])
        throw invalidArgument(`it has ${this.#inputs.length} inputs`);
      const input = this.graph.ownTensor(tensor);
      const inputs = this.#inputs.with(index, input);
      this.checkInputs(inputs);
      try {
        if (!isBackEdge(input.op, this)) rankBefore(input.op, new Set([this]));
      } catch (cycle) {
        if (input.op === this) throw cycle;
        // As in TensorFlow, a cycle may stand for a while. Only equal ranks are true of one.
        for (const op of this.graph.operations) op.rank = 0;
      }
      this.extras = { ...this.extras, factsBeforeEdit: this.graph.inference.factsIfValid(this) };
      this.graph.inference.forget(this);
      this.rewire(inputs);
    });
  }

  /**
   * Turns this op into one of `type` that has the same inputs and outputs, and may have more of each after them.
   * This is how a call or a loop is made to give what its gradient needs, without running twice.
   */
  extend(type: string, moreInputs: readonly GraphTensor[], given: AttrsLike): void {
    this.#edit('extend', () => {
      const def = this.graph.signatureOf(type);
      if (!def) throw invalidArgument(`there is no op or function "${type}"`);
      const inputs = [...this.#inputs, ...moreInputs.map((input) => this.graph.ownTensor(input))];
      const attrs = attrsFor(def, inputs, given);
      const dtypes = argDTypes(def.outputs, attrs);
      if (this.tensors.some(({ dtype }, i) => dtype !== dtypes[i]))
        throw invalidArgument(
          `its outputs (${this.tensors.map(({ dtype }) => dtype)}) would become (${dtypes})`,
        );
      for (const { op } of inputs.slice(this.#inputs.length)) rankBefore(op, new Set([this]));
      this.graph.addFunctionsAmong(def, given);
      this.graph.inference.forget(this);
      [this.#type, this.#def, this.#attrs] = [type, def, attrs];
      this.addOutputs(dtypes);
      this.rewire(inputs);
      // The imported message describes the op as it was.
      this.extras = { createdAt: this.extras?.createdAt };
    });
  }

  /** @internal Adds outputs until there is one for each of these dtypes. */
  addOutputs(dtypes: readonly GraphDType[]): void {
    this.tensors = dtypes.map((dtype, index) => this.tensors[index] ?? new GraphTensor(this, index, dtype));
  }

  /** @internal Takes other edges, which have been checked. An input that stays keeps its order of readers. */
  rewire(inputs: readonly GraphTensor[], controlInputs: readonly Operation[] = this.#controlInputs): void {
    const kept = new Set(inputs);
    for (const input of this.#inputs) if (!kept.has(input)) input.removeReader(this);
    this.#inputs = inputs;
    this.#controlInputs = controlInputs;
    this.seal();
  }

  /** @internal Registers the op with its inputs, and freezes what it hands out, at about 0.1 µs an array. */
  seal(): void {
    for (let i = 0; i < this.#inputs.length; i++) this.#inputs[i].addReader(this);
    Object.freeze(this.#inputs);
    Object.freeze(this.tensors);
    if (this.#controlInputs !== NO_OPERATIONS) Object.freeze(this.#controlInputs);
    if (!this.#def) Object.freeze(this.#attrs);
  }

  /** Makes this op wait for another, or for the op of a tensor. One that would close a cycle is refused. */
  addControlInput(dependency: Operation | GraphTensor): void {
    this.#edit('add a control input to', () => {
      const op = this.graph.ownOperation(dependency);
      rankBefore(op, new Set([this]));
      this.#controlInputs = Object.freeze([...new Set([...this.#controlInputs, op])]);
    });
  }

  removeControlInput(dependency: Operation | GraphTensor): void {
    this.#edit('remove a control input from', () => {
      const op = this.graph.ownOperation(dependency);
      this.#controlInputs = Object.freeze(this.#controlInputs.filter((other) => other !== op));
    });
  }

  /** @internal Keeps some of its control inputs, in one edit. */
  setControlInputs(kept: readonly Operation[]): void {
    this.#edit('edit', () => this.rewire(this.#inputs, kept));
  }

  setDevice(device: string): void {
    this.#edit('set the device of', () => {
      this.#device = checkDevice(device);
    });
  }

  /** As messages name it: `MatMul "dense/mm"`. */
  toString(): string {
    return `${this.type} "${this.name}"`;
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return `Operation ${this}`;
  }

  /** @internal Throws unless the dtypes of these tensors fit the op's inputs. */
  checkInputs(inputs: readonly GraphTensor[]): void {
    if (!this.def) return;
    const dtypes = argDTypes(this.def.outputs, attrsFor(this.def, inputs, this.#attrs));
    // The inputs of an op of one's own take any dtype, and may decide those of its outputs.
    if (this.def.rules && `${dtypes}` !== `${this.tensors.map(({ dtype }) => dtype)}`)
      throw invalidArgument(`the outputs of ${this} would become (${dtypes})`);
  }

  /** @internal Stops an attr from being exported as it was imported. */
  forgetEncoded(name: string): void {
    if (!this.extras?.encoded) return;
    const { attr, experimentalDebugInfo, experimentalType, $unknowns } = this.extras.encoded;
    const kept = Object.fromEntries(Object.entries(attr).filter(([other]) => other !== name));
    this.extras.encoded = { attr: kept, experimentalDebugInfo, experimentalType, $unknowns };
  }

  #edit(action: string, change: () => void): void {
    try {
      this.graph.checkEditable();
      this.graph.ownOperation(this);
      this.graph.builtIndex?.unlink(this);
      change();
    } catch (cause) {
      throw errorAt(`cannot ${action} ${this}`, cause, { fallback: 'INVALID_ARGUMENT' });
    } finally {
      if (!this.isRemoved) this.graph.builtIndex?.add(this);
    }
    this.graph.recordEdit();
  }
}

/** One of TensorFlow's ops, with its attrs typed. */
export interface StandardOperation<Op extends OpName = OpName> extends Operation {
  readonly type: Op;
  readonly attrs: Readonly<OpAttrs[Op]>;
}

export function checkDevice(device: unknown): string {
  if (typeof device === 'string') return device;
  throw invalidArgument(`a device must be a string such as '/device:CPU:0', got ${String(device)}`);
}
