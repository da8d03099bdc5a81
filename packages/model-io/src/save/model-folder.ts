// Replaces a SavedModel's folder so that, whenever the process dies, a load finds the old model or the new one.
import { TensorweaveError } from '@tensorweave/tensor';
import { listNames } from '../errors.js';
import { SAVED_MODEL_FILES } from '../names.js';
import { fileSystem, setAsidePath, statOf } from '../sources/node.js';
import { copyAccess, type FileParts, hasCode, syncFolder, writeDurably } from './durable.js';
import { inTurn, transact } from './transaction.js';

/** What TensorFlow and Keras put in a SavedModel's folder, and what file browsers leave in any. */
const MODEL_ENTRY =
  /^(saved_model\.pb(txt)?|variables|assets(\.extra)?|debug|(fingerprint|keras_metadata|tfhub_module)\.pb|\.DS_Store|Thumbs\.db)$/;
/** What goes with the old model. TensorFlow does not verify a fingerprint, so it would take the new model for the old. */
const SUPERSEDED = /^(saved_model\.pb(txt)?|fingerprint\.pb|variables\/variables\.(index|data-\d+-of-\d+))$/;

function refusal(reason: string): Error {
  return new TensorweaveError(
    'FAILED_PRECONDITION',
    `${reason}, so it is not replaced; save to another path`,
  );
}

function checkReplaceable(path: string): void {
  const { fs } = fileSystem();
  const stats = statOf(path);
  if (!stats) return;
  if (!stats.isDirectory()) throw refusal('it is a file and not the folder of a model');
  const names = fs.readdirSync(path);
  if (names.length > 0 && !names.some((name) => SAVED_MODEL_FILES.includes(name)))
    throw refusal('the folder is not a SavedModel');
  const others = names.filter((name) => !MODEL_ENTRY.test(name));
  if (others.length > 0) throw refusal(`the folder holds more than a model (${listNames(others)})`);
  fs.accessSync(path, fs.constants.W_OK);
}

/** Makes a folder that its owner can fill, and that is otherwise no more open than `replaced`. */
function makeFolder(path: string, replaced: string): void {
  const { fs } = fileSystem();
  if (!statOf(path)) fs.mkdirSync(path, { mode: (statOf(replaced)?.mode ?? 0o777) | 0o700 });
}

async function writeFolder(root: string, files: ReadonlyMap<string, FileParts>, old: string): Promise<void> {
  const { paths } = fileSystem();
  const folders = new Set<string>();
  for (const [name, content] of files) {
    const parts = name.split('/');
    for (const depth of parts.keys()) {
      const [folder, replaced] = [root, old].map((start) => paths.join(start, ...parts.slice(0, depth)));
      if (!folders.has(folder)) makeFolder(folder, replaced);
      folders.add(folder);
    }
    // A file that the old model lacks is as private as its graph was.
    const like = [name, ...SAVED_MODEL_FILES].map((one) => statOf(paths.join(old, one)));
    await writeDurably(
      paths.join(root, name),
      content,
      like.find((stats) => stats?.isFile()),
    );
  }
  for (const folder of folders) syncFolder(folder);
}

function linkOrCopy(from: string, to: string): void {
  const { fs } = fileSystem();
  try {
    fs.linkSync(from, to);
  } catch (error) {
    // Removing the old folder would empty what is mounted in it.
    if (hasCode(error, 'EXDEV')) throw refusal(`${from} is on another file system`);
    fs.copyFileSync(from, to);
    copyAccess(fs.statSync(from), to);
  }
}

/** Gives the new folder `to` what else the old one holds, and its permissions. `within` is their path in the model. */
function carryOver(from: string, to: string, within = '', isLinked = false): void {
  const { fs, paths } = fileSystem();
  for (const entry of fs.readdirSync(from, { withFileTypes: true })) {
    const name = within + entry.name;
    if (SUPERSEDED.test(name)) continue;
    const [source, target] = [from, to].map((folder) => paths.join(folder, entry.name));
    const written = statOf(target);
    if (written) {
      const isFolder = statOf(source)?.isDirectory();
      if (isFolder === undefined) continue;
      if (isFolder !== written.isDirectory()) throw refusal(`its "${name}" is in the way of the new model's`);
      // A link to a folder gives way to a real one, of links. What it led to is not changed.
      if (isFolder) carryOver(source, target, `${name}/`, isLinked || entry.isSymbolicLink());
    } else if (isLinked) fs.symlinkSync(paths.join(fs.realpathSync(from), entry.name), target);
    else if (entry.isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(source), target);
    else if (entry.isDirectory()) {
      makeFolder(target, source);
      carryOver(source, target, `${name}/`);
    } else linkOrCopy(source, target);
  }
  copyAccess(statOf(from), to);
  syncFolder(to);
}

/** Puts back a model that an unfinished save set aside, or moves it to `waste` if the new one is in place. */
function settle(path: string, waste: string): void {
  const aside = setAsidePath(path);
  if (statOf(aside)) fileSystem().fs.renameSync(aside, statOf(path) ? waste : path);
}

/** No rename replaces a folder, so the old one is moved aside first. A load looks there while the path is missing. */
export function replaceModelFolder(
  location: string | URL,
  files: ReadonlyMap<string, FileParts>,
): Promise<void> {
  return inTurn(location, (path) => {
    const { fs, paths } = fileSystem();
    const aside = setAsidePath(path);
    return transact(path, {
      write: (draft) =>
        writeFolder(paths.join(draft, 'new'), files, statOf(path) || !statOf(aside) ? path : aside),
      commit(draft) {
        const folder = paths.join(draft, 'new');
        settle(path, paths.join(draft, 'older'));
        checkReplaceable(path);
        if (statOf(path)) {
          carryOver(path, folder);
          fs.renameSync(path, aside);
        }
        try {
          fs.renameSync(folder, path);
          syncFolder(paths.dirname(path));
        } finally {
          settle(path, paths.join(draft, 'old'));
        }
      },
    });
  });
}
