// The formats that `loadModel` reads. Only what recognizes one is imported before a file of it is met.
import { errorAt, invalidArgument, isTensorweaveError } from '@tensorweave/tensor';
import { hasMagic } from '../bytes.js';
import { isHdf5, isKerasArchive, isLayersModel } from '../keras/sniff.js';
import { SAVED_MODEL_FILES } from '../names.js';
import { rootMessageOf } from '../tensorflow/sniff.js';
import { isTfjsModel } from '../tfjs/model-json.js';
import type { Format } from './format.js';
import type { StandardFormat } from './standard-format.js';

const STANDARD_FORMATS: readonly StandardFormat[] = [
  // Before TensorFlow's messages, since its first byte may read as a tag.
  {
    name: 'tflite',
    matches: ({ bytes }) => hasMagic(bytes, 'TFL3', 4),
    read: async (file, context) => (await import('./tflite.js')).readTflite(file, context),
  },
  {
    name: 'saved-model',
    fileNames: SAVED_MODEL_FILES,
    matches: (file) => rootMessageOf(file) === 'SavedModel',
    read: async (file, context) =>
      (await import('../tensorflow/saved-model.js')).readSavedModel(file, context),
  },
  {
    name: 'meta-graph',
    matches: (file) => rootMessageOf(file) === 'MetaGraphDef',
    read: async (file, context) => (await import('../tensorflow/meta-file.js')).readMetaFile(file, context),
  },
  {
    name: 'graph-def',
    matches: (file) => rootMessageOf(file) === 'GraphDef',
    read: async (file, context) =>
      (await import('../tensorflow/frozen-graph.js')).readFrozenGraph(file, context),
  },
  {
    name: 'tfjs',
    fileNames: ['model.json'],
    matches: (file) => isTfjsModel(file.json),
    read: async (file, context) => (await import('../tfjs/graph-model.js')).readGraphModel(file, context),
  },
  {
    name: 'tfjs-layers',
    matches: isLayersModel,
    read: async (file, context) => (await import('../keras/read.js')).readLayersModel(file, context),
  },
  {
    name: 'keras',
    matches: isKerasArchive,
    read: async (file, context) => (await import('../keras/read.js')).readArchive(file, context),
  },
  {
    name: 'keras-h5',
    matches: isHdf5,
    read: async (file, context) => (await import('../keras/read.js')).readH5(file, context),
  },
];

/** Checks what a user's format gives, and names the file in what it throws. */
function guarded(format: Format): StandardFormat {
  if (
    typeof format?.name !== 'string' ||
    typeof format.matches !== 'function' ||
    typeof format.read !== 'function'
  )
    throw invalidArgument('a format must have a name, matches() and read()');
  const inFile = (name: string, cause: unknown): unknown =>
    isTensorweaveError(cause) ? cause : errorAt(name, cause, { fallback: 'INVALID_ARGUMENT' });
  return {
    name: format.name,
    fileNames: format.fileNames,
    matches(file) {
      try {
        return format.matches(file);
      } catch (cause) {
        throw inFile(file.name, cause);
      }
    },
    async read(file, context) {
      try {
        const model = await format.read(file, context);
        if (!model || !('graph' in model)) throw new Error(`the format "${format.name}" gave no graph`);
        return model;
      } catch (cause) {
        throw inFile(file.name, cause);
      }
    },
  };
}

/** The user's formats come first, so that one may take the place of ours. */
export function formatsWith(own: readonly Format[] = []): StandardFormat[] {
  if (!Array.isArray(own)) throw invalidArgument(`formats must be an array, got ${String(own)}`);
  return [...own.map(guarded), ...STANDARD_FORMATS];
}
