// Finds a checkpoint's index and opens it.
import { decodeUtf8, errorAt } from '@tensorweave/tensor';
import { listNames, notFound } from '../errors.js';
import { foreignFormatError, foreignFormatOf } from '../formats/foreign.js';
import { VARIABLES_PREFIX } from '../names.js';
import { Files, type ReadOptions } from '../sources/files.js';
import type { Place } from '../sources/locate.js';
import { BundleReader } from './bundle-reader.js';
import { Snapshot } from './snapshot.js';
import { parseState } from './state-file.js';
import { INDEX_SUFFIX, STATE_FILE, type TensorStore } from './store.js';
import type { Table } from './table-format.js';
import { isTable, readTable } from './table-reader.js';

async function tableIn(bytes: Uint8Array, name: string): Promise<Table> {
  const foreign = isTable(bytes) ? undefined : foreignFormatOf(bytes);
  if (foreign) throw foreignFormatError(name, foreign);
  try {
    return await readTable(bytes);
  } catch (cause) {
    throw errorAt(`the checkpoint index ${name}`, cause);
  }
}

/** The bundle with this prefix; undefined if it has no index. */
export async function openBundle(files: Files, prefix: string): Promise<TensorStore | undefined> {
  if (files.folder instanceof Snapshot) files.folder.holdBundle(prefix);
  const path = prefix + INDEX_SUFFIX;
  const bytes = await files.find(path);
  const name = files.nameOf(path);
  return bytes && new BundleReader(await tableIn(bytes, name), prefix, name);
}

/** A checkpoint of either format: the first one is a single file, named as the prefix. */
export async function openPrefix(files: Files, prefix: string): Promise<TensorStore | undefined> {
  const bundle = await openBundle(files, prefix);
  const bytes = bundle ? undefined : await files.find(prefix);
  const name = files.nameOf(prefix);
  if (!bytes) return bundle;
  const { SliceTableReader } = await import('./slice-table-reader.js');
  return new SliceTableReader(await tableIn(bytes, name), name);
}

async function openFolder(files: Files): Promise<TensorStore | undefined> {
  const state = await files.find(STATE_FILE);
  // The path may be one on the machine that trained the model, so only its last part counts.
  const latest = state && parseState(decodeUtf8(state))?.latest?.split(/[/\\]/).pop();
  const found = (latest && (await openPrefix(files, latest))) || (await openBundle(files, VARIABLES_PREFIX));
  if (found) return found;
  const prefixes = files.folder
    .list()
    .flatMap((name) => (name.endsWith(INDEX_SUFFIX) ? name.slice(0, -INDEX_SUFFIX.length) : []));
  if (prefixes.length > 1)
    throw notFound(`${files.nameOf('')} has several checkpoints, ${listNames(prefixes)}; name one`);
  return prefixes.length === 1 ? openBundle(files, prefixes[0]) : undefined;
}

export async function openCheckpoint(
  places: readonly Place[],
  options: ReadOptions,
): Promise<{ store: TensorStore; files: Files }> {
  for (const { folder, file } of places) {
    const files = new Files(folder, options);
    const prefix = file?.replace(/\.(index|meta|data-\d{5}-of-\d{5})$/, '');
    const store = await (prefix === undefined ? openFolder(files) : openPrefix(files, prefix));
    if (store) return { store, files };
  }
  const [{ folder, file = '' }] = places;
  throw notFound(`there is no checkpoint at ${folder.nameOf(file)}: no ${INDEX_SUFFIX} file was found`);
}
