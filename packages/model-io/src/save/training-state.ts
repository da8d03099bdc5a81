// Saves and restores what training changes: variables, and the state of optimizers.
import { invalidArgument, type Tensor } from '@tensorweave/tensor';
import { type Variable, zerosLike } from '@tensorweave/unified-api';
import { writeBundle } from '../checkpoint/bundle-writer.js';
import { type Checkpoint, checkpointIn } from '../checkpoint/checkpoint.js';
import { readSnapshot } from '../checkpoint/snapshot.js';
import { listNames, notFound } from '../errors.js';
import { VARIABLE_VALUE } from '../names.js';
import type { ReadOptions } from '../sources/files.js';
import type { Source } from '../sources/locate.js';
import { replaceBundle } from './checkpoint-files.js';
import { keyOf, type Path, State, slotsKey } from './state.js';

export interface RestoreOptions extends ReadOptions {
  /** Leaves a variable that the checkpoint lacks as it is, where by default that is an error. */
  readonly allowMissing?: boolean;
}

/** Where `tf.train.Checkpoint` keeps the variable at the same path. */
const objectKey = (path: Path): string =>
  keyOf([
    ...path.map((part) => part.replaceAll('.', '..').replaceAll('/', '.S')),
    '.ATTRIBUTES',
    VARIABLE_VALUE,
  ]);

/**
 * Writes the variables in `state` as `prefix.index` and `prefix.data-00000-of-00001`, which TensorFlow reads too.
 * `state` holds variables, tensors, loaded models and optimizers, in objects and collections; the keys on the way to
 * a variable, joined by slashes, are its name. The values are those at the call, and saves land in the order of their
 * calls. A save that fails leaves the earlier checkpoint readable.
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
  const found = new State(state);
  const { tensors } = found;
  if (tensors.length > 0)
    throw invalidArgument(
      `"${keyOf(tensors[0][1])}" is a tensor, which cannot change; read it with loadCheckpoint()`,
    );
  await readSnapshot(source, options, async (places) =>
    restore(await checkpointIn(places, options), found, options),
  );
}

async function restore(checkpoint: Checkpoint, state: State, options: RestoreOptions): Promise<void> {
  const { variables, slots, optimizers } = state;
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
