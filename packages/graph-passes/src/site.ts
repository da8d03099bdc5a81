// One place at which a rule applies: builds the replacement, and puts it in with the edges and the name that it needs.

import {
  type BareGraph,
  type GraphTensor,
  isInInterface,
  type Operation,
  validName,
} from '@tensorweave/graph-core';
import { type AttrsLike, traitsOf } from '@tensorweave/op-defs';
import { invalidArgument, isRefDType, type Tensor } from '@tensorweave/tensor';
import { type Inertness, isPure } from './effects.js';
import { isIdentity, typeThatMeans } from './standard-ops.js';

/** What a rule is given besides its captures. */
export interface RewriteSite {
  /** The op that is being replaced. */
  readonly op: Operation;
  /** Adds an op on the same device, after all that the matched ops waited for, and gives its first output. */
  add(type: string, inputs: readonly GraphTensor[], attrs?: AttrsLike): GraphTensor;
  constant(value: Tensor): GraphTensor;
  /** Whether only one op reads or waits for this one, so that it goes when that does. */
  hasOneUser(op: Operation): boolean;
  /** Whether the op may be fed or fetched by name, so that no rule may assume what it gives. */
  isKept(op: Operation): boolean;
}

/** What the sites of one rewrite share. */
export interface Setting {
  /** The graph that was asked for, as opposed to the bodies of its functions. */
  readonly root: BareGraph;
  readonly kept: Set<Operation | GraphTensor>;
  readonly inertness: Inertness;
}

export const isSwitch = (op: Operation): boolean => traitsOf(op).controlFlow === 'Switch';

const isResult = (tensor: GraphTensor): boolean =>
  tensor.graph.bodyOf.some(({ outputs }) => outputs.some(({ original }) => original === tensor));

/** How many ops use this one, counted up to `limit`, since a tensor may have very many readers. */
function countUsers(op: Operation, limit: number): number {
  const users = new Set<Operation>();
  for (const readers of [...op.tensors.map((output) => output.readers), op.graph.index.referrersOf(op)])
    for (const reader of readers) if (users.add(reader).size >= limit) return limit;
  return users.size;
}

export const isUnused = (op: Operation): boolean => countUsers(op, 1) === 0;

export class Site implements RewriteSite {
  readonly op: Operation;
  /** In the order of their creation. */
  readonly added: Operation[] = [];
  readonly #waitsFor: Set<Operation>;

  constructor(
    readonly setting: Setting,
    matched: readonly Operation[],
  ) {
    [this.op] = matched;
    this.#waitsFor = new Set(matched.flatMap(({ controlInputs }) => controlInputs));
  }

  add(type: string, inputs: readonly GraphTensor[], attrs?: AttrsLike): GraphTensor {
    return this.addOp(type, inputs, attrs).tensors[0];
  }

  addOp(
    type: string,
    inputs: readonly GraphTensor[],
    attrs?: AttrsLike,
    after: Iterable<Operation> = this.#waitsFor,
  ): Operation {
    const { graph, name, device } = this.op;
    const op = graph.createOp(type, inputs, {
      name: validName(`${name}/${type.replace(/\W+/g, '_')}/`),
      attrs,
      device,
      controlInputs: [...after],
    });
    this.added.push(op);
    return op;
  }

  constant(value: Tensor): GraphTensor {
    return this.add(this.#typeThatMeans('Const'), [], { value });
  }

  #typeThatMeans(type: string): string {
    const own = typeThatMeans(this.op.graph, type);
    if (own) return own;
    throw invalidArgument(
      `this needs TensorFlow's ${type}, or an op with its role, and the graph's op set has neither`,
    );
  }

  hasOneUser(op: Operation): boolean {
    return countUsers(op, 2) === 1 && !this.isKept(op) && !op.tensors.some(isResult);
  }

  isKept(op: Operation): boolean {
    return this.setting.kept.has(op);
  }

  /** The op to wait for, to keep the effects, the branch and the frame of a tensor that is no longer read. */
  anchorOf(tensor: GraphTensor): Operation[] {
    if (this.setting.inertness.has(tensor.op)) return [];
    // Waiting for a Switch does not tell its outputs apart.
    return [isSwitch(tensor.op) ? this.addOp(this.#typeThatMeans('Identity'), [tensor], {}, []) : tensor.op];
  }

  /** Makes the ops that are added from now on wait for these too. */
  waitFor(ops: readonly Operation[]): void {
    for (const op of ops) this.#waitsFor.add(op);
  }

  /** Drops some of the op's own control inputs, and leaves it in place. */
  stopWaitingFor(isIdle: (op: Operation) => boolean): void {
    const idle = this.op.controlInputs.filter(isIdle);
    this.op.setControlInputs(this.op.controlInputs.filter((control) => !isIdle(control)));
    this.#removeUnused(idle, undefined);
  }

  /** Takes back what a rule added before it declined. */
  discard(): void {
    if (this.added.length > 0) this.op.graph.remove(this.added);
  }

  /** False, with nothing changed, if the op cannot be replaced by these, or would only be replaced by its like. */
  commit(given: readonly GraphTensor[] | Operation): boolean {
    const { op } = this;
    const { graph } = op;
    const { kept } = this.setting;
    let outputs = Array.isArray(given)
      ? given.map((tensor) => graph.ownTensor(tensor))
      : (given as Operation).tensors;
    const isUsed = (tensor: GraphTensor): boolean =>
      tensor.consumers.length > 0 || kept.has(tensor) || isResult(tensor);
    if (outputs.length > op.outputCount)
      throw invalidArgument(`it has ${op.outputCount} outputs, and the rule gave ${outputs.length}`);
    if (op.tensors.slice(outputs.length).some(isUsed) || outputs.some((output) => output.op === op))
      return false;
    const other = outputs.findIndex(({ dtype }, i) => dtype !== op.tensors[i].dtype);
    if (other >= 0)
      throw invalidArgument(
        `output ${other} is ${op.tensors[other].dtype}, and the rule gave ${outputs[other].dtype}`,
      );

    let heir = Array.isArray(given) ? this.#soleNewOpOf(outputs) : graph.ownOperation(given);
    if (!heir && this.#needsOwnOp(outputs)) {
      if (isIdentity(op) || outputs.some(({ dtype }) => isRefDType(dtype))) return false;
      heir = this.gather(outputs);
      outputs = heir.tensors;
    }
    for (const [i, output] of outputs.entries()) op.tensors[i].replaceAllUsesWith(output);
    const successors = heir ? [heir] : outputs.map((output) => output.op);
    for (const waiter of op.controlConsumers) {
      for (const successor of successors) waiter.addControlInput(successor);
      waiter.removeControlInput(op);
    }
    if (heir) this.#bequeath(heir);
    else graph.remove(op);
    this.#removeUnused([...op.inputs.map((input) => input.op), ...op.controlInputs, ...this.added], heir);
    return true;
  }

  /** One op that gives these tensors. */
  gather(tensors: readonly GraphTensor[], after?: Iterable<Operation>): Operation {
    return this.addOp(
      this.#typeThatMeans(['NoOp', 'Identity'][tensors.length] ?? 'IdentityN'),
      tensors,
      {},
      after,
    );
  }

  /** The new op whose outputs these are, in order. */
  #soleNewOpOf(outputs: readonly GraphTensor[]): Operation | undefined {
    const op = outputs[0]?.op;
    const waits = (control: Operation): boolean => op.controlInputs.includes(control);
    const isSole = this.added.includes(op) && outputs.every((output, i) => output === op.tensors[i]);
    return isSole && [...this.#waitsFor].every(waits) ? op : undefined;
  }

  /** Whether a name, or an edge that the new tensors do not have, must be kept. */
  #needsOwnOp(outputs: readonly GraphTensor[]): boolean {
    const lacksEdges = ({ op }: GraphTensor): boolean =>
      [...this.#waitsFor].some((control) => !op.controlInputs.includes(control));
    return (
      this.isKept(this.op) ||
      outputs.some(lacksEdges) ||
      (this.op.controlConsumers.length > 0 &&
        (outputs.length === 0 ||
          outputs.some(({ op }) => op !== outputs[0].op || (isSwitch(op) && !isSwitch(this.op)))))
    );
  }

  /** Gives `heir` the op's name, what was declared of its outputs, and its place among what is kept and run. */
  #bequeath(heir: Operation): void {
    const { op } = this;
    const { graph, name } = op;
    const { kept } = this.setting;
    if (kept.delete(op)) kept.add(heir);
    for (const output of heir.tensors) {
      const old = op.tensors[output.index];
      if (kept.delete(old)) kept.add(output);
      output.declared ??= old.declared;
    }
    graph.inference.forget(heir);
    for (const fn of graph.bodyOf.filter(({ controlOutputs }) => controlOutputs.includes(op)))
      Object.assign(fn, {
        controlOutputs: Object.freeze(fn.controlOutputs.map((item) => (item === op ? heir : item))),
      });
    const collections = graph.collectionNames.map((key) => [key, graph.getCollection(key)] as const);
    graph.remove(op);
    heir.takeName(name);
    const inherit = (item: unknown): unknown =>
      item === op ? heir : (heir.tensors[op.tensors.indexOf(item as GraphTensor)] ?? item);
    for (const [key, items] of collections.filter(([, all]) => all.some((item) => inherit(item) !== item))) {
      graph.clearCollection(key);
      for (const item of items.map(inherit))
        if (!op.tensors.includes(item as GraphTensor)) graph.addToCollection(key, item);
    }
  }

  /** Removes those that have lost their last user and have no effect, and so on upstream. */
  #removeUnused(pending: Operation[], spared: Operation | undefined): void {
    for (let op = pending.pop(); op; op = pending.pop()) {
      const { graph, inputs, controlInputs } = op;
      if (op === spared || op.isRemoved || !isPure(op) || this.isKept(op) || !isUnused(op)) continue;
      if (graph.bodyOf.some((fn) => isInInterface(op, fn))) continue;
      graph.remove(op);
      for (const source of [...inputs.map((input) => input.op), ...controlInputs]) pending.push(source);
    }
  }
}
