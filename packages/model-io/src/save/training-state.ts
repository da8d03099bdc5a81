// Saves and restores what training changes: variables, and the state of optimizers.
import { invalidArgument, isTensor, type Tensor } from '@tensorweave/tensor';
import { Variable, zerosLike } from '@tensorweave/unified-api';
import { writeBundle } from '../checkpoint/bundle-writer.js';
import { loadCheckpoint } from '../checkpoint/checkpoint.js';
import { listNames, notFound } from '../errors.js';
import { instanceOf } from '../model/model.js';
import { VARIABLE_VALUE } from '../names.js';
import type { ReadOptions } from '../sources/files.js';
import type { Source } from '../sources/locate.js';
import { replaceBundle } from './swap.js';

/** What a checkpoint needs of an optimizer. Those of `@tensorweave/autodiff` have it. */
export interface SlotOwner {
  /** All of its state. Those that are not slots exist from the start, and have fixed names. */
  readonly variables: readonly Variable[];
  /** The state that it has so far made for each variable that it updates. */
  readonly slots: Iterable<{ readonly variable: Variable; readonly name: string; readonly slot: Variable }>;
  /** Makes the slot, as zeros, if there is none yet. */
  getSlot(variable: Variable, name: string): Variable;
}

export interface RestoreOptions extends ReadOptions {
  /** Leaves a variable that the checkpoint lacks as it is, where by default that is an error. */
  readonly allowMissing?: boolean;
}

type Path = readonly string[];

const isSlotOwner = (value: object): value is SlotOwner => 'slots' in value && 'getSlot' in value;
const isContainer = (value: object): boolean =>
  Array.isArray(value) ||
  value instanceof Map ||
  Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null;

const keyOf = (path: Path): string => path.join('/');
const slotsKey = (optimizer: Path, variable: Path): string => keyOf([...optimizer, 'slots', ...variable]);
/** Where `tf.train.Checkpoint` keeps the variable at the same path. */
const objectKey = (path: Path): string =>
  keyOf([
    ...path.map((part) => part.replaceAll('.', '..').replaceAll('/', '.S')),
    '.ATTRIBUTES',
    VARIABLE_VALUE,
  ]);

class State {
  readonly variables = new Map<Variable, Path>();
  readonly slots = new Set<Variable>();
  readonly tensors: [Tensor, Path][] = [];
  readonly optimizers = new Map<SlotOwner, Path>();
  readonly #seen = new Set<object>();

  constructor(root: object) {
    if (typeof root !== 'object' || root === null || root instanceof Variable || isTensor(root)) {
      throw invalidArgument(
        'expected variables, models and optimizers by name, such as { model, optimizer }',
      );
    }
    this.#visit(root, [], true);
    for (const [optimizer, path] of this.optimizers) {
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
    if (this.variables.size + this.tensors.length === 0)
      throw invalidArgument('there is no variable in what was passed');
  }

  /** Within an instance of a class, what is not a variable is passed over. Elsewhere it was meant to be saved. */
  #visit(value: unknown, path: Path, isMeant: boolean): void {
    if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) {
      if (!isMeant || value === undefined || value === null || typeof value === 'function') return;
      throw invalidArgument(
        `"${keyOf(path)}" must be a variable, a model or an optimizer, got ${typeof value}; hold it in a Variable`,
      );
    }
    if (isTensor(value)) {
      if (isMeant) this.tensors.push([value, path]);
    } else if (!this.#seen.has(value)) {
      this.#seen.add(value);
      if (value instanceof Variable) this.variables.set(value, path);
      else
        for (const [key, child] of this.#childrenOf(value, path))
          this.#visit(child, [...path, key], isMeant && isContainer(value));
    }
  }

  /** Sorted, so that a variable that is reached twice has the same key however the object was written. */
  #childrenOf(value: object, path: Path): [string, unknown][] {
    const byName = (variables: readonly Variable[]): [string, Variable][] =>
      variables.map((variable) => [variable.name, variable]);
    const model = instanceOf(value);
    model?.checkAlive();
    if (model) return byName(model.variables.list());
    if (isSlotOwner(value)) {
      this.optimizers.set(value, path);
      const slots = new Set([...value.slots].map(({ slot }) => slot));
      return byName(value.variables.filter((variable) => !slots.has(variable)));
    }
    const entries =
      value instanceof Map
        ? [...value].map(([key, item]): [string, unknown] => [String(key), item])
        : Object.entries(value);
    return entries.sort(([a], [b]) => (a < b ? -1 : 1));
  }
}

/**
 * Writes the variables in `state` as `prefix.index` and `prefix.data-00000-of-00001`, which TensorFlow reads too.
 * `state` holds variables, tensors, loaded models and optimizers, in objects, arrays and Maps; the keys on the way to
 * a variable, joined by slashes, are its name. A save that fails leaves the earlier checkpoint readable.
 *
 * @example await saveCheckpoint('ckpt/step-100', { model, optimizer });
 */
export async function saveCheckpoint(prefix: string | URL, state: object): Promise<void> {
  const { variables, tensors } = new State(state);
  const values = [...variables].map(([variable, path]): [Tensor, Path] => [variable.read(), path]);
  await replaceBundle(
    prefix,
    writeBundle([...values, ...tensors].map(([value, path]) => ({ name: keyOf(path), value }))),
  );
}

/**
 * Assigns to the variables in `state` what `saveCheckpoint` wrote for the same keys, or what TensorFlow's
 * `tf.train.Checkpoint` did. A new optimizer gets its slots at once. If the checkpoint does not fit, no variable changes.
 */
export async function restoreCheckpoint(
  source: Source,
  state: object,
  options: RestoreOptions = {},
): Promise<void> {
  const { variables, slots, tensors, optimizers } = new State(state);
  if (tensors.length > 0)
    throw invalidArgument(
      `"${keyOf(tensors[0][1])}" is a tensor, which cannot change; read it with loadCheckpoint()`,
    );
  const checkpoint = await loadCheckpoint(source, options);
  const names = checkpoint.tensors.map(({ name }) => name);

  const keys = new Map<Variable, string>();
  const missing: string[] = [];
  // Slots that the optimizer made only after the checkpoint was saved.
  const unmade: Variable[] = [];
  for (const [variable, path] of variables) {
    const key = [keyOf(path), objectKey(path)].find(checkpoint.has);
    if (key !== undefined) keys.set(variable, key);
    else if (slots.has(variable)) unmade.push(variable);
    else missing.push(keyOf(path));
  }
  if (missing.length > 0 && !options.allowMissing) {
    throw notFound(
      `the checkpoint has no ${listNames(missing)}; it has ${listNames(names)}. { allowMissing: true } restores the rest`,
    );
  }
  for (const [optimizer, optimizerPath] of optimizers) {
    const owners = new Map(
      [...variables].map(([variable, path]) => [slotsKey(optimizerPath, path), variable]),
    );
    for (const key of names) {
      const cut = key.lastIndexOf('/');
      const variable = owners.get(key.slice(0, cut));
      if (variable) keys.set(optimizer.getSlot(variable, key.slice(cut + 1)), key);
    }
  }

  const values = await checkpoint.readAll([...keys.values()]);
  const assignments = [...keys].map(([variable, key]) => {
    const value = values.get(key) as Tensor;
    if (value.dtype === variable.dtype && value.shape.isCompatibleWith(variable.shape))
      return { variable, value };
    throw invalidArgument(
      `"${key}" must be ${variable.spec}, and the checkpoint has ${value.dtype}${value.shape}`,
    );
  });
  for (const { variable, value } of assignments) variable.assign(value);
  for (const slot of unmade) slot.assign(zerosLike(slot));
}
