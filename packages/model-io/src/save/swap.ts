// Replaces a model or a checkpoint on disk so that, whenever the process dies, a load finds the old one or the new one.
import { encodeUtf8, TensorweaveError } from '@tensorweave/tensor';
import type { Bundle } from '../checkpoint/bundle-writer.js';
import { hasStagedIndex } from '../checkpoint/open.js';
import { INDEX_SUFFIX, STAGED_SUFFIX, STATE_FILE, shardPath } from '../checkpoint/store.js';
import { listNames } from '../errors.js';
import { SAVED_MODEL_FILES } from '../names.js';
import { fileSystem, setAsidePath, statOf } from '../sources/node.js';
import {
  type FileParts,
  remove,
  removeLeftovers,
  replaceFile,
  saving,
  syncFolder,
  temporaryPath,
  writeDurably,
} from './durable.js';

/** What TensorFlow and Keras put in a SavedModel's folder, and what file browsers leave in any. */
const MODEL_ENTRY =
  /^(saved_model\.pb(txt)?|variables|assets(\.extra)?|debug|(fingerprint|keras_metadata|tfhub_module)\.pb|\.DS_Store|Thumbs\.db)$/;

function checkReplaceable(path: string): void {
  const stats = statOf(path);
  if (!stats) return;
  const refuse = (reason: string): Error =>
    new TensorweaveError('FAILED_PRECONDITION', `${reason}, so it is not replaced; save to another path`);
  if (!stats.isDirectory()) throw refuse('it is a file and not the folder of a model');
  const names = fileSystem().fs.readdirSync(path);
  if (names.length > 0 && !names.some((name) => SAVED_MODEL_FILES.includes(name)))
    throw refuse('the folder is not a SavedModel');
  const others = names.filter((name) => !MODEL_ENTRY.test(name));
  if (others.length > 0) throw refuse(`the folder holds more than a model (${listNames(others)})`);
}

/** Puts back a model that an unfinished save set aside, or drops it if the new one is in place. */
function settle(path: string): void {
  const { fs } = fileSystem();
  const aside = setAsidePath(path);
  if (!statOf(aside)) return;
  // It is renamed before it is removed, so that no load ever finds half of it.
  const destination = statOf(path) ? temporaryPath(path) : path;
  fs.renameSync(aside, destination);
  if (destination !== path) remove(destination);
}

async function writeFolder(root: string, files: ReadonlyMap<string, FileParts>): Promise<void> {
  const { fs, paths } = fileSystem();
  const folders = new Set([root]);
  for (const [name, parts] of files) {
    const path = paths.join(root, name);
    folders.add(paths.dirname(path));
    fs.mkdirSync(paths.dirname(path), { recursive: true });
    await writeDurably(path, parts);
  }
  for (const folder of folders) syncFolder(folder);
}

/** Writes a sibling folder, moves the old one aside, and moves the new one in. */
export function replaceModelFolder(
  location: string | URL,
  files: ReadonlyMap<string, FileParts>,
): Promise<void> {
  return saving(location, async (path) => {
    const { fs, paths } = fileSystem();
    checkReplaceable(path);
    removeLeftovers(path);
    const staging = temporaryPath(path);
    try {
      await writeFolder(staging, files);
      // Nothing is awaited from here on, so two saves in one program cannot interleave.
      settle(path);
      checkReplaceable(path);
      if (statOf(path)) fs.renameSync(path, setAsidePath(path));
      try {
        fs.renameSync(staging, path);
        syncFolder(paths.dirname(path));
      } finally {
        settle(path);
      }
    } finally {
      remove(staging);
    }
  });
}

/** As TensorFlow does, so that the folder stands for this checkpoint. Any other file of that name is left alone. */
async function noteLatest(prefix: string): Promise<void> {
  const { fs, paths } = fileSystem();
  const path = paths.join(paths.dirname(prefix), STATE_FILE);
  const field = 'model_checkpoint_path: ';
  const stats = statOf(path);
  if (stats && !(stats.isFile() && fs.readFileSync(path, 'utf8').startsWith(field))) return;
  await replaceFile(path, [encodeUtf8(`${field}${JSON.stringify(paths.basename(prefix))}\n`)]);
}

/**
 * A checkpoint is two files, which no rename replaces together. Both are staged, and moving the data in is the
 * moment of change: from then on a reader takes the staged index, until that has been moved too.
 */
export function replaceBundle(location: string | URL, bundle: Bundle): Promise<void> {
  return saving(location, async (prefix) => {
    const { fs, paths } = fileSystem();
    if (statOf(prefix)?.isDirectory() || /[/\\]$/.test(String(location))) {
      throw new TensorweaveError(
        'FAILED_PRECONDITION',
        'it is a folder; a checkpoint needs a prefix for its files, such as "folder/step-1"',
      );
    }
    const targets = [shardPath(prefix, 0, 1), prefix + INDEX_SUFFIX];
    const written = targets.map(() => temporaryPath(prefix));
    removeLeftovers(prefix);
    try {
      await writeDurably(written[0], bundle.data);
      await writeDurably(written[1], [bundle.index]);
      if (hasStagedIndex(prefix)) fs.renameSync(targets[1] + STAGED_SUFFIX, targets[1]);
      for (const [i, target] of targets.entries()) fs.renameSync(written[i], target + STAGED_SUFFIX);
      syncFolder(paths.dirname(prefix));
      for (const target of targets) fs.renameSync(target + STAGED_SUFFIX, target);
      syncFolder(paths.dirname(prefix));
    } finally {
      written.forEach(remove);
    }
    await noteLatest(prefix);
  });
}
