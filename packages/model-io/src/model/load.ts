// The steps of a load, whatever the format: find the file, have its format read it, and set the model up.
import { errorAt, redactUrls, TensorweaveError } from '@tensorweave/tensor';
import { type Goal, LoadContext } from '../formats/context.js';
import { findModel } from '../formats/find.js';
import { formatsWith } from '../formats/table.js';
import { type Source, savedModelStamp } from '../sources/locate.js';
import { Description } from './description.js';
import { Instance } from './instance.js';
import { Model } from './model.js';
import type { LoadOptions } from './options.js';
import type { Toolkit } from './toolkit.js';

const MAX_ATTEMPTS = 10;

/** Reads all the files that the goal needs. Only `'descriptions'` gives more than one graph. */
export async function readWith(
  toolkit: Toolkit,
  source: Source,
  options: LoadOptions,
  goal: Goal,
): Promise<{ descriptions: Description[]; context: LoadContext }> {
  const { files, file, format } = await findModel(source, formatsWith(options.formats), options);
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
  // A save that swaps the folder while it is being read would leave us with parts of two models.
  for (let attempt = 1; ; attempt++) {
    const before = savedModelStamp(source);
    const loading = loadOnce(toolkit, source, options);
    await Promise.allSettled([loading]);
    if (savedModelStamp(source) === before) return loading;
    if (attempt === MAX_ATTEMPTS)
      throw new TensorweaveError(
        'ABORTED',
        `${redactUrls(String(source))} keeps being replaced while it is read`,
      );
  }
}

async function loadOnce(toolkit: Toolkit, source: Source, options: LoadOptions): Promise<Model> {
  const { descriptions, context } = await readWith(toolkit, source, options, 'model');
  const [description] = descriptions;
  const instance = new Instance(description, context);
  try {
    instance.variables.restore();
    instance.initializers.start(description.imported.initializers ?? []);
  } catch (cause) {
    instance.session.dispose();
    throw errorAt(`cannot initialize ${description.fileName}`, cause);
  }
  return new Model(instance);
}
