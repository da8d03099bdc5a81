// The steps of a load, whatever the format: find the file, have its format read it, and set the model up.
import { errorAt } from '@tensorweave/tensor';
import { readSnapshot, Snapshot } from '../checkpoint/snapshot.js';
import { type Goal, LoadContext } from '../formats/context.js';
import { findModel } from '../formats/find.js';
import { formatsWith } from '../formats/table.js';
import { SAVED_MODEL_FILES } from '../names.js';
import type { Place, Source } from '../sources/locate.js';
import { Description } from './description.js';
import { Instance } from './instance.js';
import { Model } from './model.js';
import type { LoadOptions } from './options.js';
import type { Toolkit } from './toolkit.js';

interface Reading {
  readonly descriptions: Description[];
  readonly context: LoadContext;
}

/** Reads all the files that the goal needs. Only `'descriptions'` gives more than one graph. */
export function readWith(
  toolkit: Toolkit,
  source: Source,
  options: LoadOptions,
  goal: Goal,
): Promise<Reading> {
  return readSnapshot(source, options, (places) => readFrom(toolkit, places, options, goal));
}

async function readFrom(
  toolkit: Toolkit,
  places: Place[],
  options: LoadOptions,
  goal: Goal,
): Promise<Reading> {
  const [{ folder, file: named = SAVED_MODEL_FILES[0] }] = places;
  // A save that swaps the folder while it is being read would leave us with parts of two models.
  if (goal === 'model' && folder instanceof Snapshot && SAVED_MODEL_FILES.includes(named)) folder.holdModel();
  const { files, file, format } = await findModel(places, formatsWith(options.formats), options);
  const context = new LoadContext(toolkit, files, options, goal);
  try {
    const models = [await format.read(file, context)].flat();
    files.finish();
    const descriptions = models.map(
      (model) => new Description(model, format.name, file.name, context.kernels),
    );
    return { descriptions, context };
  } catch (error) {
    files.cancel();
    throw error;
  }
}

export async function loadModelWith(toolkit: Toolkit, source: Source, options: LoadOptions): Promise<Model> {
  const [{ descriptions, context }, frontend] = await Promise.all([
    readWith(toolkit, source, options, 'model'),
    toolkit.loadFrontend(),
  ]);
  const [description] = descriptions;
  const instance = new Instance(description, context, frontend);
  try {
    instance.variables.restore();
    instance.initializers.start(description.imported.initializers ?? []);
  } catch (cause) {
    instance.session.dispose();
    throw errorAt(`cannot initialize ${description.fileName}`, cause);
  }
  return new Model(instance);
}
