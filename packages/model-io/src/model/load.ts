// Loads a model, its graph alone, or only what it says of itself.
import type { Graph } from '@tensorweave/graph-core';
import { MetaGraphDef } from '@tensorweave/protos';
import type { RuntimeOptions } from '@tensorweave/runtime';
import { dtypeKind, errorAt, Tensor, TensorweaveError } from '@tensorweave/tensor';
import { openBundle, openPrefix } from '../checkpoint/open.js';
import { INDEX_SUFFIX, type StoredTensor } from '../checkpoint/store.js';
import { notFound } from '../errors.js';
import { alignConstants } from '../formats/align.js';
import { type FoundModel, findModel } from '../formats/find.js';
import { imageKernelsFor } from '../images/on-demand.js';
import { VARIABLES_PREFIX } from '../names.js';
import type { ReadOptions } from '../sources/files.js';
import { type Source, savedModelStamp } from '../sources/locate.js';
import { tfjsMetaGraph } from '../tfjs/meta-graph.js';
import { loadAssets } from './assets.js';
import { fileKernels, ModelStore, withKernels } from './file-kernels.js';
import { initOps } from './initializers.js';
import { Instance } from './instance.js';
import { chooseMetaGraph, type GraphLoadOptions, MetaGraph, type ModelDescription } from './meta-graph.js';
import { Model } from './model.js';

export interface LoadOptions extends ReadOptions, GraphLoadOptions, RuntimeOptions {
  /** Reads an asset even if a symbolic link or a redirect leads from it out of the model's folder. */
  readonly followAssetLinks?: boolean;
  /** The time limit for each of the model's ops that restore and initialize it. Default: a minute. */
  readonly timeoutMs?: number;
}

const MAX_ATTEMPTS = 10;

async function metaGraphDefs({ content, files, path }: FoundModel): Promise<MetaGraphDef[]> {
  switch (content.format) {
    case 'saved-model':
      return content.savedModel.metaGraphs;
    case 'meta-graph':
      return [content.metaGraph];
    case 'graph-def':
      return [new MetaGraphDef({ graphDef: content.graphDef })];
    case 'tfjs':
      return [await tfjsMetaGraph(content.json, files, files.nameOf(path))];
  }
}

/** The graphs' kernels see what is later put in `store`. */
async function readMetaGraphs(
  source: Source,
  options: LoadOptions,
  store?: ModelStore,
): Promise<FoundModel & { metaGraphs: MetaGraph[] }> {
  const found = await findModel(source, options);
  const defs = await metaGraphDefs(found);
  for (const { graphDef } of defs) alignConstants(graphDef);
  const kernels = withKernels(
    store ? { ...fileKernels(store), ...(await imageKernelsFor(defs)) } : {},
    options.kernels,
  );
  const name = found.files.nameOf(found.path);
  return {
    ...found,
    metaGraphs: defs.map((def) => new MetaGraph(def, found.content.format, name, options, kernels)),
  };
}

/** Describes each graph of a model, one per tag set. It reads no checkpoint and no asset, and runs nothing. */
export async function inspectModel(
  source: Source,
  options: Omit<LoadOptions, 'tags'> = {},
): Promise<ModelDescription[]> {
  const { metaGraphs, files, path } = await readMetaGraphs(source, options, new ModelStore());
  files.finish();
  return metaGraphs.length > 0 ? metaGraphs : [chooseMetaGraph([], files.nameOf(path), undefined)];
}

/** Reads the graph of any model that `loadModel` takes, without the values of its variables. */
export async function loadGraph(
  source: Source,
  options: ReadOptions & GraphLoadOptions = {},
): Promise<Graph> {
  const { metaGraphs, files, path } = await readMetaGraphs(source, options);
  files.finish();
  return chooseMetaGraph(metaGraphs, files.nameOf(path), options.tags).graph;
}

/**
 * Loads a SavedModel, a frozen graph (binary or text), a TensorFlow 1 `.meta` file with its checkpoint,
 * or a TensorFlow.js graph model. The format is told from the content.
 *
 * @example const model = await loadModel('models/digits'); model.signatures.serving_default({ image });
 */
export async function loadModel(source: Source, options: LoadOptions = {}): Promise<Model> {
  // A save that swaps the folder while it is being read would leave us with parts of two models.
  for (let attempt = 1; ; attempt++) {
    const before = savedModelStamp(source);
    const loading = loadOnce(source, options);
    await Promise.allSettled([loading]);
    if (savedModelStamp(source) === before) return loading;
    if (attempt === MAX_ATTEMPTS)
      throw new TensorweaveError('ABORTED', `${String(source)} keeps being replaced while it is read`);
  }
}

async function loadOnce(source: Source, options: LoadOptions): Promise<Model> {
  const store = new ModelStore();
  const found = await readMetaGraphs(source, options, store);
  const { files, path } = found;
  const metaGraph = chooseMetaGraph(found.metaGraphs, files.nameOf(path), options.tags);
  const assetFeeds = await loadAssets(metaGraph, files, store, options.followAssetLinks === true);
  const instance = new Instance(metaGraph, store, assetFeeds, options);
  const checkpoint = await readCheckpoint(found, instance);
  files.finish();
  try {
    if (checkpoint) instance.variables.restore(checkpoint);
    instance.initializers.start(initOps(metaGraph.def, metaGraph.graph));
  } catch (cause) {
    instance.session.dispose();
    throw errorAt(`cannot initialize ${metaGraph.fileName}`, cause);
  }
  return new Model(instance);
}

async function readCheckpoint(
  { content, files, path }: FoundModel,
  { variables }: Instance,
): Promise<Map<string, Tensor> | undefined> {
  const isSavedModel = content.format === 'saved-model';
  const hasVariables = variables.resources.size > 0;
  if (!(isSavedModel || content.format === 'meta-graph') || !(hasVariables || variables.hasSaver))
    return undefined;
  const prefix = isSavedModel ? VARIABLES_PREFIX : path.replace(/\.meta$/, '');
  const store = await (isSavedModel || prefix === path
    ? openBundle(files, prefix)
    : openPrefix(files, prefix));
  if (!store && hasVariables && variables.hasSaver) {
    throw notFound(
      `${files.nameOf(path)} has variables, and their checkpoint ${files.nameOf(prefix + INDEX_SUFFIX)} is missing; ` +
        "load the model's whole folder, or only its graph with loadGraph()",
    );
  }
  if (!store) return undefined;
  const isHandle = ([, { dtype }]: [string, StoredTensor]): boolean => dtypeKind(dtype) === 'handle';
  const stored = [...store.tensors];
  const tensors = await store.read(
    stored.filter((entry) => !isHandle(entry)).map(([name]) => name),
    files,
  );
  // The state of an iterator, say. The saver reads it with the variables, and no op of ours takes it.
  for (const [name, { dtype }] of stored.filter(isHandle)) tensors.set(name, new Tensor(dtype, [], [{}]));
  return tensors;
}
