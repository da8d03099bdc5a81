// The loaders, with all of TensorFlow's ops at hand. No other module of a load imports a standard registry.
import { Graph } from '@tensorweave/graph-core';
import { standardKernels } from '@tensorweave/kernels';
import { foldWithKernels, Session } from '@tensorweave/runtime';
import type { ReadOptions } from '../sources/files.js';
import type { Source } from '../sources/locate.js';
import type { ModelDescription } from './description.js';
import { loadModelWith, readWith } from './load.js';
import type { Model } from './model.js';
import type { GraphLoadOptions, LoadOptions } from './options.js';
import type { Toolkit } from './toolkit.js';
import { vocabularyKernels } from './vocabulary-kernels.js';

const standardToolkit: Toolkit = {
  kernels: standardKernels,
  loadFrontend: async () => (await import('./standard-frontend.js')).standardFrontend,
  prepareOps: async (_, store) => vocabularyKernels(store),
  createGraph: (options) => foldWithKernels(new Graph(options)),
  createSession: (graph, options) => new Session(graph, options),
};

/**
 * Loads a SavedModel, a Keras or TFLite model, a frozen graph (binary or text), a TensorFlow 1 `.meta` file with its
 * checkpoint, or a TensorFlow.js graph model. The format is told from the content.
 *
 * @example const model = await loadModel('models/digits'); model.signatures.serving_default({ image });
 */
export function loadModel(source: Source, options: LoadOptions = {}): Promise<Model> {
  return loadModelWith(standardToolkit, source, options);
}

/** Describes each graph of a model, one per tag set. It reads no checkpoint and no asset, and runs nothing. */
export async function inspectModel(
  source: Source,
  options: Omit<LoadOptions, 'tags'> = {},
): Promise<ModelDescription[]> {
  return (await readWith(standardToolkit, source, options, 'descriptions')).descriptions;
}

/** Reads the graph of any model that `loadModel` takes, without the values of its variables. */
export async function loadGraph(
  source: Source,
  options: ReadOptions & GraphLoadOptions = {},
): Promise<Graph> {
  const { descriptions } = await readWith(standardToolkit, source, options, 'graph');
  return descriptions[0].graph;
}
