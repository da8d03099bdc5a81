// Finds and parses the file that holds a source's graph.
import { GraphDef } from '@tensorweave/protos';
import { isTensorweaveError } from '@tensorweave/tensor';
import { listNames, notFound } from '../errors.js';
import { SAVED_MODEL_FILES } from '../names.js';
import { Files, type ReadOptions } from '../sources/files.js';
import { locate, type Source } from '../sources/locate.js';
import { type ModelFile, parseModelFile } from './detect.js';
import { foreignFormatError, isWebPage } from './foreign.js';

export interface FoundModel {
  readonly files: Files;
  /** Of the file that holds the graph, within `files`. */
  readonly path: string;
  readonly content: ModelFile;
}

const STANDARD_FILES = [...SAVED_MODEL_FILES, 'model.json'];
/** In a folder with no standard file, the only file of the first of these kinds is taken. */
const OTHER_FILES = [
  /(?<!fingerprint|metadata)\.pb$/,
  /\.meta$/,
  /\.pbtxt$/,
  /\.json$/,
  /\.(keras|h5|hdf5|tflite|onnx|index)$/,
];

export async function findModel(source: Source, options: ReadOptions): Promise<FoundModel> {
  const places = locate(source, options).map(({ folder, file }) => ({
    files: new Files(folder, options),
    file,
  }));
  let refusal: unknown;
  for (const { files, file } of places) {
    for (const path of file === undefined ? candidatesIn(files) : [file]) {
      try {
        const bytes = await loadingDecoder(files.find(path));
        if (!bytes) continue;
        // Some servers answer a request for a missing file with their front page, and others with a refusal.
        if (!isWebPage(bytes)) return { files, path, content: parseModelFile(files.nameOf(path), bytes) };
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
      ? noModelIn(files)
      : notFound(`${files.nameOf(file)}: there is no such file or folder`))
  );
}

/** Node loads protobufjs for the first message, which it has time for while a large file is read. */
function loadingDecoder<Result>(reading: Promise<Result>): Promise<Result> {
  const task = globalThis.setImmediate?.(() => new GraphDef());
  return reading.finally(() => globalThis.clearImmediate?.(task));
}

function* candidatesIn(files: Files): Generator<string> {
  yield* STANDARD_FILES;
  const names = files.folder.list();
  const matches = OTHER_FILES.map((kind) => names.filter((name) => kind.test(name))).find(
    ({ length }) => length > 0,
  );
  if (names.includes('model.weights.h5') && names.includes('config.json')) yield 'config.json';
  else if (matches?.length === 1) yield matches[0];
}

function noModelIn(files: Files): Error {
  const names = files.folder.list();
  const advice =
    names.length === 0 ? '' : `; it has ${listNames(names)}. Name the model's own folder or file`;
  return notFound(`${files.nameOf('')} has no saved_model.pb, saved_model.pbtxt or model.json${advice}`);
}
