// Restores and saves with the graph's own saver ops, which know about slices and tables.
import { currentName } from '@tensorweave/graph-core';
import type { MetaGraphDef, SaverDef } from '@tensorweave/protos';
import { type Tensor, tensor } from '@tensorweave/tensor';
import type { BundleItem } from '../checkpoint/bundle-writer.js';
import type { ModelStore } from '../model/file-kernels.js';
import { lacksKernels, runOnce, type Setup } from '../model/setup.js';
import type { Unrestored } from '../model/variables.js';
import { operationNamed } from '../model/walk.js';
import { VARIABLES_PREFIX } from '../names.js';
import { restoreInPart } from './partial-restore.js';

/** Undefined unless the graph has the saver's ops, which a pruned graph may name and lack. */
export function saverOf({ saverDef, graphDef }: MetaGraphDef): SaverDef | undefined {
  const restoreOp = saverDef?.restoreOpName.replace(/:0$/, '');
  return saverDef && graphDef?.node.some(({ name }) => name === restoreOp) ? saverDef : undefined;
}

function withPrefixFed(setup: Setup, { filenameTensorName }: SaverDef): Setup {
  return { ...setup, feeds: new Map(setup.feeds).set(filenameTensorName, tensor(VARIABLES_PREFIX)) };
}

export function restoreBySaver(
  saver: SaverDef,
  setup: Setup,
  store: ModelStore,
  checkpoint: ReadonlyMap<string, Tensor>,
): Unrestored {
  const run = withPrefixFed(setup, saver);
  const target = operationNamed(run.session.graph, saver.restoreOpName);
  store.checkpoint = checkpoint;
  try {
    runOnce(run, [target]);
    return new Map();
  } catch (error) {
    if (!lacksKernels(error, run, [target])) throw error;
    return restoreInPart(run, target);
  } finally {
    store.checkpoint = undefined;
  }
}

export function saveBySaver(saver: SaverDef, setup: Setup, store: ModelStore): BundleItem[] {
  store.saved = [];
  try {
    runOnce(withPrefixFed(setup, saver), [currentName(setup.session.graph, saver.saveTensorName)]);
    return store.saved;
  } finally {
    store.saved = undefined;
  }
}
