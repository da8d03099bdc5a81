// Hands the containers of Keras models to the keras package.
import type { ArchiveFiles, SavedKerasModel } from '@tensorweave/keras';
import { errorAt } from '@tensorweave/tensor';
import { checkBytes } from '../errors.js';
import type { LoadContext } from '../formats/context.js';
import type { ModelFile } from '../formats/format.js';
import type { StandardModel } from '../formats/standard-format.js';
import { DEFAULT_SIGNATURE } from '../names.js';
import { extract, listZip } from '../numpy/zip.js';
import type { TfjsModel } from '../tfjs/model-json.js';
import { readWeights } from '../tfjs/weights.js';

type Keras = typeof import('@tensorweave/keras');

async function build(
  file: ModelFile,
  context: LoadContext,
  open: (keras: Keras) => SavedKerasModel | Promise<SavedKerasModel>,
): Promise<StandardModel> {
  const keras = await import('@tensorweave/keras');
  // Op functions infer shapes as they go, so every op must be there before we know which are used.
  await context.prepareOps([], keras.possibleOps());
  try {
    const options = { graph: context.createGraph(), layers: context.options.layers };
    const { inputs, outputs, ...model } = keras.buildModel(await open(keras), options);
    return { ...model, signatures: { [DEFAULT_SIGNATURE]: { inputs, outputs } } };
  } catch (cause) {
    throw errorAt(file.name, cause, { fallback: 'INVALID_ARGUMENT' });
  }
}

export function readH5(file: ModelFile, context: LoadContext): Promise<StandardModel> {
  return build(file, context, (keras) => keras.openH5(file.bytes));
}

/** Nothing is unpacked to disk, so a member's name is only a key. A zip of the model's folder has that in each name. */
function zipFiles(bytes: Uint8Array): ArchiveFiles {
  const all = listZip(bytes).map((member) => ({ ...member, name: member.name.replaceAll('\\', '/') }));
  const folders = all.flatMap(({ name }) => /^(.*\/|)config\.json$/.exec(name)?.[1] ?? []);
  const [folder = ''] = folders.sort((a, b) => a.length - b.length);
  const members = new Map(
    all
      .filter(({ name }) => name.startsWith(folder))
      .map((member) => [member.name.slice(folder.length), member]),
  );
  let total = 0;
  return {
    paths: [...members.keys()],
    async find(path) {
      const member = members.get(path);
      if (!member) return undefined;
      total += member.size;
      checkBytes('maxFileBytes', 'its content', total);
      return extract(member).catch((cause) => Promise.reject(errorAt(path, cause)));
    },
  };
}

/** A `.keras` file that was saved as a folder, or unpacked. */
const folderFiles = (config: ModelFile, { files }: LoadContext): ArchiveFiles => ({
  find: async (path) => (path === 'config.json' ? config.bytes : files.find(path)),
});

export function readArchive(file: ModelFile, context: LoadContext): Promise<StandardModel> {
  return build(file, context, (keras) =>
    keras.openArchive(file.text ? folderFiles(file, context) : zipFiles(file.bytes)),
  );
}

export async function readLayersModel(file: ModelFile, context: LoadContext): Promise<StandardModel> {
  const { modelTopology, weightsManifest } = file.json as TfjsModel;
  const weights = await readWeights(weightsManifest, context.files, file.name);
  return build(file, context, (keras) => keras.openLayersModel(modelTopology, weights));
}
