// Hands the containers of Keras models to the keras package.
import type { SavedKerasModel } from '@tensorweave/keras';
import { errorAt } from '@tensorweave/tensor';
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

export function readArchive(file: ModelFile, context: LoadContext): Promise<StandardModel> {
  return build(file, context, async (keras) => {
    const files = new Map<string, Uint8Array>();
    for (const member of listZip(file.bytes))
      files.set(member.name.replaceAll('\\', '/'), await extract(member));
    return keras.openArchive(files);
  });
}

export async function readLayersModel(file: ModelFile, context: LoadContext): Promise<StandardModel> {
  const { modelTopology, weightsManifest } = file.json as TfjsModel;
  const weights = await readWeights(weightsManifest, context.files, file.name);
  return build(file, context, (keras) => keras.openLayersModel(modelTopology, weights));
}
