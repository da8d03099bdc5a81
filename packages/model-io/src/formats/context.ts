// What a format is given for one load.
import type { Graph } from '@tensorweave/graph-core';
import type { KernelRegistry } from '@tensorweave/kernels';
import { invalidArgument } from '@tensorweave/tensor';
import { notFound } from '../errors.js';
import { imageKernelsFor } from '../images/on-demand.js';
import { addKernels, fileKernels, ModelStore } from '../model/file-kernels.js';
import type { LoadOptions } from '../model/options.js';
import type { Toolkit } from '../model/toolkit.js';
import { SERVE_TAG } from '../names.js';
import type { Files } from '../sources/files.js';
import type { FormatContext } from './format.js';

/** A model that runs, the description of each of its tag sets, or its graph alone. */
export type Goal = 'model' | 'descriptions' | 'graph';

const keyOf = (tags: readonly string[]): string => JSON.stringify([...new Set(tags)].sort());

function graphMaker(toolkit: Toolkit, options: LoadOptions, kernels: KernelRegistry): () => Graph {
  const { ops, shapes, requireShapeInferenceFns, evaluator } = options;
  return () => toolkit.createGraph({ ops, shapes, requireShapeInferenceFns, evaluator }, kernels);
}

export class LoadContext implements FormatContext {
  readonly needsVariables: boolean;
  readonly store = new ModelStore();
  /** The caller's, and those that see `store`. */
  readonly kernels: KernelRegistry;
  /** It does not hold the context, so a model may keep it without keeping the files that it was read from. */
  readonly createGraph: () => Graph;

  constructor(
    readonly toolkit: Toolkit,
    readonly files: Files,
    readonly options: LoadOptions,
    private readonly goal: Goal,
  ) {
    const { tags, kernels = toolkit.kernels } = options;
    if (tags !== undefined && typeof tags !== 'string' && !Array.isArray(tags))
      throw invalidArgument(`tags must be an array of strings, got ${String(tags)}`);
    this.needsVariables = goal === 'model';
    this.kernels = kernels.extend();
    addKernels(this.kernels, fileKernels(this.store));
    this.createGraph = graphMaker(toolkit, options, this.kernels);
  }

  readFile(path: string): Promise<Uint8Array> {
    return this.files.read(path);
  }

  /** Where `runnable` is given, both can be iterated more than once. */
  async prepareOps(ops: Iterable<string>, runnable?: Iterable<string>): Promise<void> {
    const declared = runnable ? ops : new Set(ops);
    const tables = await Promise.all([
      this.goal === 'graph' ? {} : imageKernelsFor(declared),
      this.toolkit.prepareOps(runnable ?? declared, this.store),
    ]);
    for (const table of tables) addKernels(this.kernels, table);
  }

  /** Of a file's graphs, the one that the caller's tags choose; all of them, if they are only to be described. */
  selectByTags<Item>(all: Item[], tagsOf: (item: Item) => readonly string[], fileName: string): Item[] {
    if (this.goal === 'descriptions') return all;
    const tagged = (set: readonly string[]): Item | undefined =>
      all.find((one) => keyOf(tagsOf(one)) === keyOf(set));
    const { tags } = this.options;
    const wanted = typeof tags === 'string' ? tags.split(',') : tags;
    // A TensorFlow Hub module's graph for inference is the one with no tags.
    const chosen = wanted ? tagged(wanted) : all.length === 1 ? all[0] : (tagged([SERVE_TAG]) ?? tagged([]));
    if (chosen) return [chosen];
    const choices = all.map((one) => keyOf(tagsOf(one))).join(', ');
    throw notFound(
      `${fileName} has no graph with the tags ${keyOf(wanted ?? [SERVE_TAG])}; pass one of its tag sets as { tags }: ${choices}`,
    );
  }
}
