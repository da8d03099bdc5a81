// A node of a graph, and the edits that can be made to one.
import { type Attrs, type AttrsLike, type AttrValue, argDTypes, type OpDef } from '@tensorweave/op-defs';
import type { NodeDef } from '@tensorweave/protos';
import type { TensorFacts } from '@tensorweave/shape-registry';
import { errorAt, type GraphDType, invalidArgument, TensorShape } from '@tensorweave/tensor';
import type { BareGraph } from './bare-graph.js';
import { declareShapes, OUTPUT_SHAPES } from './declared.js';
import { GraphTensor } from './graph-tensor.js';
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
}

export const NO_OPERATIONS: readonly Operation[] = Object.freeze([]);

/** A node of a graph. `graph.createOp` and `importGraphDef` make them. */
export class Operation {
  readonly graph: BareGraph;
  readonly name: string;
  /** @internal The outputs, read without the check that `outputs` may make. */
  tensors: readonly GraphTensor[];
  /** @internal Undefined until a shape is asked for, and again after an edit upstream. */
  inferred: readonly TensorFacts[] | undefined = undefined;
  /** @internal */
  extras: Extras | undefined = undefined;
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
    this.graph = graph;
    this.name = name;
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

  /** The device that was asked for, such as `/device:CPU:0`; empty if none was. */
  get device(): string {
    return this.#device;
  }

  /** The line of the user's program that created the op, if that was recorded. */
  get createdAt(): string | undefined {
    const createdAt = this.extras?.createdAt;
    return typeof createdAt === 'function' ? createdAt() : createdAt;
  }

  /** Any attr, including one that no signature declares, such as `_class`. */
  getAttr(name: string): AttrValue | undefined {
    if (Object.hasOwn(this.#attrs, name)) return this.#attrs[name];
    const encoded = this.extras?.encoded?.attr;
    if (!encoded || !Object.hasOwn(encoded, name)) return undefined;
    return this.graph.plugins.protobuf?.decodeAttr(encoded[name]);
  }

  /** Changes an attr, checked as at creation. The outputs must keep their number and dtypes. */
  setAttr(name: string, value: unknown): void {
    this.#edit(`set attr "${name}" of`, () => {
      const given: AttrsLike = { ...this.#attrs, [name]: value };
      const attrs = this.def ? attrsFor(this.def, this.#inputs, given) : (given as Attrs);
      const before = this.tensors.map((output) => output.dtype).join();
      const after = this.def ? argDTypes(this.def.outputs, attrs).join() : before;
      if (after !== before) throw invalidArgument(`its outputs would change from (${before}) to (${after})`);
      if (name === OUTPUT_SHAPES)
        declareShapes(this, attrs[name] ?? this.tensors.map(() => TensorShape.UNKNOWN));
      this.#attrs = attrs;
      this.forgetEncoded(name);
      this.graph.inference.forget(this);
    });
  }

  /**
   * Replaces an input by another tensor of the same dtype. The op's shapes are computed first, and stand if the
   * edit closes a cycle. Otherwise they and all shapes downstream are inferred again when next asked for.
   */
  updateInput(index: number, tensor: GraphTensor): void {
    this.#edit(`update input ${index} of`, () => {
      const previous = Number.isInteger(index) ? this.#inputs[index] : undefined;
      if (!previous) throw invalidArgument(`it has ${this.#inputs.length} inputs`);
      const input = this.graph.ownTensor(tensor);
      const inputs = this.#inputs.with(index, input);
      this.checkInputs(inputs);
      this.extras = { ...this.extras, factsBeforeEdit: this.graph.inference.factsIfValid(this) };
      this.graph.inference.forget(this);
      previous.removeReader(this);
      input.addReader(this);
      this.#inputs = inputs;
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
      this.graph.addFunctionsAmong(def, given);
      this.graph.inference.forget(this);
      for (const input of inputs.slice(this.#inputs.length)) input.addReader(this);
      [this.#type, this.#def, this.#attrs, this.#inputs] = [type, def, attrs, inputs];
      this.addOutputs(dtypes);
      // The imported message describes the op as it was.
      this.extras = { createdAt: this.extras?.createdAt };
    });
  }

  /** @internal Adds outputs until there is one for each of these dtypes. */
  addOutputs(dtypes: readonly GraphDType[]): void {
    this.tensors = dtypes.map((dtype, index) => this.tensors[index] ?? new GraphTensor(this, index, dtype));
  }

  /** Makes this op wait for another, or for the op of a tensor. */
  addControlInput(dependency: Operation | GraphTensor): void {
    this.#edit('add a control input to', () => {
      this.#controlInputs = [...new Set([...this.#controlInputs, this.graph.ownOperation(dependency)])];
    });
  }

  removeControlInput(dependency: Operation | GraphTensor): void {
    this.#edit('remove a control input from', () => {
      const op = this.graph.ownOperation(dependency);
      this.#controlInputs = this.#controlInputs.filter((other) => other !== op);
    });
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
    if (this.def) attrsFor(this.def, inputs, this.#attrs);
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
      change();
    } catch (cause) {
      throw errorAt(`cannot ${action} ${this}`, cause, { fallback: 'INVALID_ARGUMENT' });
    }
    this.graph.recordEdit();
  }
}

export function checkDevice(device: unknown): string {
  if (typeof device === 'string') return device;
  throw invalidArgument(`a device must be a string such as '/device:CPU:0', got ${String(device)}`);
}

export function checkOperation(op: Operation): Operation {
  if (op?.tensors) return op;
  throw invalidArgument(`expected an op, got ${String(op)}`);
}
