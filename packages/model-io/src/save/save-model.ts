// Writes a SavedModel.
import { invalidArgument } from '@tensorweave/tensor';
import { concatBytes } from '../bytes.js';
import { instanceOf, type Model } from '../model/model.js';
import type { FileParts } from './durable.js';
import { filesOf } from './folder-content.js';
import { loadedModelContent } from './loaded-model.js';
import { rootOf } from './members.js';
import { replaceModelFolder } from './model-folder.js';
import { tracedModelContent } from './traced-model.js';

/** Either or both. The variables and tables that their functions use are saved with them. */
export interface TracedModel {
  /**
   * Each is a traced function that has an `inputSignature` or exactly one trace, a concrete function, or a signature or
   * function of a loaded model. Default: `object.signatures`.
   */
  readonly signatures?: Readonly<Record<string, (...args: never[]) => unknown>>;
  /**
   * What `tf.saved_model.load` and `model.object` are to give: variables, tensors, traced functions with all their traces
   * and parts of loaded models, in objects and arrays. It can be called if it has `__call__`.
   */
  readonly object?: object;
}

function savedModelFiles(model: Model | TracedModel): Map<string, FileParts> {
  const instance = instanceOf(model);
  // Only a MetaGraph brings what restores its variables. Any other format's get a saver as traced functions do.
  if (instance && (instance.description.imported.metaGraphDef || instance.variables.resources.size === 0))
    return filesOf(loadedModelContent(instance));
  const root = instance || model?.object === undefined ? undefined : rootOf(model.object);
  const signatures = model?.signatures ?? (root as TracedModel | undefined)?.signatures ?? {};
  if (typeof signatures === 'object' && (root || Object.keys(signatures).length > 0))
    return filesOf(tracedModelContent(signatures, root));
  throw invalidArgument(
    'expected a loaded model, or traced functions as { signatures: { serving_default: f } } or { object: { __call__: f } }',
  );
}

/**
 * Writes a SavedModel that TensorFlow loads too, with the values that its variables have at the call.
 * If the process dies or the disk fills, `loadModel(path)` gives the old model or the new one, whole.
 * Files that accompany the old model, such as `assets.extra/`, stay. A folder that is not a SavedModel is refused.
 *
 * @example await saveModel('out/model', { signatures: { serving_default: f } });
 */
export async function saveModel(path: string | URL, model: Model | TracedModel): Promise<void> {
  await replaceModelFolder(path, savedModelFiles(model));
}

/** The files that `saveModel` would write, by path, for where there is no disk. `loadModel` takes them as they are. */
export function encodeModel(model: Model | TracedModel): Map<string, Uint8Array> {
  return new Map([...savedModelFiles(model)].map(([path, parts]) => [path, concatBytes(parts)]));
}
