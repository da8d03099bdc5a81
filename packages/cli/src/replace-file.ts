// Writes a file that is made from a model: never over the model, and whole or not at all.
import { randomUUID } from 'node:crypto';
import { mkdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { accessing, UsageError } from './errors.js';

/** Where a path leads, through any links, whether or not the file is there yet. */
function locate(path: string): Promise<string> {
  const folder = dirname(path);
  return realpath(path).catch(async () =>
    folder === path ? path : join(await locate(folder), basename(path)),
  );
}

/** The files and folders of a model, beside the one that names it. */
const MODEL_PARTS =
  /^(saved_model\.pb(txt)?|(fingerprint|keras_metadata)\.pb|model\.json|checkpoint|variables|assets(\.extra)?|.*\.(bin|meta|index|data-\d+-of-\d+)|.*shard\d+of\d+)$/;

export async function checkSparesModel(output: string, source: string): Promise<void> {
  const [target, model] = await Promise.all([output, source].map((path) => locate(resolve(path))));
  const [written, read] = await Promise.all([target, model].map((path) => stat(path).catch(() => undefined)));
  if (!read) return;
  const folder = (read.isDirectory() ? model : dirname(model)) + sep;
  const name = target.startsWith(folder) ? target.slice(folder.length).split(sep)[0] : undefined;
  // A folder is searched for its model, which may be any graph in it; and a SavedModel's files may be links.
  const isPart =
    name !== undefined &&
    (MODEL_PARTS.test(name) || (read.isDirectory() && !!written && !(await holdsSavedModel(model))));
  const isSame = written?.ino === read.ino && written.dev === read.dev;
  if (isPart || isSame || target === (await locate(join(folder, 'saved_model.pb'))))
    throw new UsageError(`${output} is, or would become, part of the model; write the result somewhere else`);
}

const holdsSavedModel = (folder: string): Promise<boolean> =>
  stat(join(folder, 'saved_model.pb')).then(Boolean, () => false);

/** Writes beside the file, and then takes its place. */
export function saveWhole(path: string, content: string | Uint8Array): Promise<void> {
  return accessing(`write ${path}`, async () => {
    // A device or a pipe, such as /dev/stdout, is written to and not replaced.
    if ((await stat(path).catch(() => undefined))?.isFile() === false) return writeFile(path, content);
    const target = await locate(resolve(path));
    const draft = `${target}.${randomUUID()}.tmp`;
    await mkdir(dirname(target), { recursive: true });
    try {
      await writeFile(draft, content, { flush: true });
      await rename(draft, target);
    } finally {
      await rm(draft, { force: true });
    }
  });
}
