// Finds the file that holds a source's graph, and its format.
import { isTensorweaveError } from '@tensorweave/tensor';
import { listNames, notFound } from '../errors.js';
import { Files, type ReadOptions } from '../sources/files.js';
import type { Place } from '../sources/locate.js';
import { foreignFormatError, isWebPage } from './foreign.js';
import type { ModelFile } from './format.js';
import { modelFile } from './model-file.js';
import type { StandardFormat } from './standard-format.js';
import { unknownFormatError } from './unknown.js';

export interface FoundModel {
  readonly files: Files;
  readonly file: ModelFile;
  readonly format: StandardFormat;
}

/** In a folder with no standard file, the only file of the first of these kinds is taken. */
const OTHER_FILES = [
  /(?<!fingerprint|metadata)\.pb$/,
  /\.meta$/,
  /\.pbtxt$/,
  /\.json$/,
  /\.(keras|h5|hdf5|tflite|onnx|index)$/,
];

export async function findModel(
  located: readonly Place[],
  formats: readonly StandardFormat[],
  options: ReadOptions,
): Promise<FoundModel> {
  const standardNames = formats.flatMap(({ fileNames = [] }) => fileNames);
  const places = located.map(({ folder, file }) => ({
    files: new Files(folder, options),
    file,
  }));
  let refusal: unknown;
  for (const { files, file } of places) {
    for (const path of file === undefined ? candidatesIn(files, standardNames) : [file]) {
      try {
        const bytes = await files.find(path);
        if (!bytes && !files.gavePage(path)) continue;
        // Some servers answer a request for a missing file with their front page, and others with a refusal.
        if (bytes && !isWebPage(bytes))
          return identify(files, modelFile(path, files.nameOf(path), bytes), formats);
        refusal ??= foreignFormatError(files.nameOf(path), 'html');
      } catch (error) {
        if (!isTensorweaveError(error) || error.code !== 'PERMISSION_DENIED') throw error;
        refusal ??= error;
      }
    }
  }
  const [{ files, file }] = places;
  throw (
    refusal ??
    (file === undefined
      ? noModelIn(files, standardNames)
      : notFound(`${files.nameOf(file)}: there is no such file or folder`))
  );
}

function identify(files: Files, file: ModelFile, formats: readonly StandardFormat[]): FoundModel {
  const format = formats.find((one) => one.matches(file));
  if (format) return { files, file, format };
  throw unknownFormatError(file);
}

function* candidatesIn(files: Files, standardNames: readonly string[]): Generator<string> {
  yield* standardNames;
  const names = files.folder.list();
  const matches = OTHER_FILES.map((kind) => names.filter((name) => kind.test(name))).find(
    ({ length }) => length > 0,
  );
  if (names.some((name) => name.startsWith('model.weights.')) && names.includes('config.json'))
    yield 'config.json';
  else if (matches?.length === 1) yield matches[0];
}

function noModelIn(files: Files, standardNames: readonly string[]): Error {
  const names = files.folder.list();
  const advice =
    names.length === 0 ? '' : `; it has ${listNames(names)}. Name the model's own folder or file`;
  return notFound(
    `${files.nameOf('')} has no ${standardNames.slice(0, -1).join(', ')} or ${standardNames.at(-1)}${advice}`,
  );
}
