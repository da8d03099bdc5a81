// Finds the variables in what a program passes as its training state, and names each by the keys that lead to it.
import { invalidArgument, isTensor, type Tensor } from '@tensorweave/tensor';
import { Variable } from '@tensorweave/unified-api';
import { instanceOf } from '../model/model.js';
import { type Entry, hiddenEntries, isContainer, opaqueKind, plainEntries } from './entries.js';

/** What a checkpoint needs of an optimizer. Those of `@tensorweave/autodiff` have it. */
export interface SlotOwner {
  /** All of its state. Those that are not slots exist from the start, and have fixed names. */
  readonly variables: readonly Variable[];
  /** The state that it has so far made for each variable that it updates. */
  readonly slots: Iterable<{ readonly variable: Variable; readonly name: string; readonly slot: Variable }>;
  /** Makes the slot, as zeros, if there is none yet. */
  getSlot(variable: Variable, name: string): Variable;
}

export type Path = readonly string[];

interface Found<Value = unknown> {
  readonly value: Value;
  readonly path: Path;
  /** Whether only containers lead to it. Within an instance of a class, what is not a variable is passed over. */
  readonly isMeant: boolean;
}

export const keyOf = (path: Path): string => path.join('/');
export const slotsKey = (optimizer: Path, variable: Path): string =>
  keyOf([...optimizer, 'slots', ...variable]);

export const isSlotOwner = (value: object): value is SlotOwner => 'slots' in value && 'getSlot' in value;
const byName = (variables: readonly Variable[]): Entry[] =>
  variables.map((variable) => [variable.name, variable]);

export class State {
  readonly variables = new Map<Variable, Path>();
  readonly slots = new Set<Variable>();
  readonly tensors: [Tensor, Path][] = [];
  readonly optimizers = new Map<SlotOwner, Path>();
  readonly #seen = new Set<object>();
  /** The objects whose hidden entries are still to be searched. */
  readonly #holders: Found<object>[] = [];

  constructor(root: object) {
    if (typeof root !== 'object' || root === null || root instanceof Variable || isTensor(root)) {
      throw invalidArgument(
        'expected variables, models and optimizers by name, such as { model, optimizer }',
      );
    }
    this.#search([{ value: root, path: [], isMeant: true }]);
    // Hidden entries come last, so that they never rename a variable that plain keys lead to.
    for (const { value, path, isMeant } of this.#holders)
      this.#search(childrenOf(hiddenEntries(value), path, isMeant && value instanceof Set));
    for (const [optimizer, path] of this.optimizers) this.#addSlots(optimizer, path);
    if (this.variables.size + this.tensors.length === 0)
      throw invalidArgument('there is no variable in what was passed');
  }

  /** Depth first, and in order. */
  #search(starts: Found[]): void {
    const stack = starts.reverse();
    for (let next = stack.pop(); next; next = stack.pop())
      for (const child of this.#visit(next).reverse()) stack.push(child);
  }

  #visit({ value, path, isMeant }: Found): Found[] {
    if (value === undefined || value === null) return [];
    const kind = opaqueKind(value);
    if (kind && isMeant) {
      throw invalidArgument(`"${keyOf(path)}" must be a variable, a model or an optimizer, got ${kind}`);
    }
    if (isTensor(value) && isMeant) this.tensors.push([value, path]);
    if (kind || isTensor(value) || this.#seen.has(value)) return [];
    this.#seen.add(value);
    if (!(value instanceof Variable))
      return childrenOf(this.#entriesOf({ value, path, isMeant }), path, isMeant && isContainer(value));
    this.variables.set(value, path);
    return [];
  }

  #entriesOf(found: Found<object>): Entry[] {
    const { value, path } = found;
    const model = instanceOf(value);
    model?.checkAlive();
    if (model) return byName(model.variables.list());
    if (isSlotOwner(value)) {
      this.optimizers.set(value, path);
      const slots = new Set([...value.slots].map(({ slot }) => slot));
      return byName(value.variables.filter((variable) => !slots.has(variable)));
    }
    this.#holders.push(found);
    return plainEntries(value);
  }

  #addSlots(optimizer: SlotOwner, path: Path): void {
    for (const { variable, name, slot } of optimizer.slots) {
      const variablePath = this.variables.get(variable);
      if (!variablePath)
        throw invalidArgument(
          `the optimizer has state for variable "${variable.name}", so pass that variable too`,
        );
      this.variables.set(slot, [slotsKey(path, variablePath), name]);
      this.slots.add(slot);
    }
  }
}

function childrenOf(entries: readonly Entry[], path: Path, isMeant: boolean): Found[] {
  return entries.map(([key, value]) => ({ value, path: [...path, key], isMeant }));
}
