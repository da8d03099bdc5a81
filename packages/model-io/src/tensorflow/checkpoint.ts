// Reads the checkpoint that goes with a MetaGraph.
import type { MetaGraphDef, SavedObjectGraph } from '@tensorweave/protos';
import { dtypeKind, Tensor } from '@tensorweave/tensor';
import { openBundle, openPrefix } from '../checkpoint/open.js';
import { INDEX_SUFFIX, type StoredTensor } from '../checkpoint/store.js';
import { notFound } from '../errors.js';
import { isVariableOp } from '../model/walk.js';
import type { Files } from '../sources/files.js';
import { saverOf } from './saver.js';

function hasStateToRestore({ nodes }: SavedObjectGraph): boolean {
  return nodes.some(
    ({ variable, saveableObjects }) => variable || Object.keys(saveableObjects ?? {}).length > 0,
  );
}

/** `path` is that of the graph's file. Undefined if the graph needs no checkpoint and has none. */
export async function readCheckpoint(
  def: MetaGraphDef,
  files: Files,
  path: string,
  prefix: string,
): Promise<Map<string, Tensor> | undefined> {
  const hasVariables = def.graphDef?.node.some(({ op }) => isVariableOp({ type: op }));
  const hasSaver = saverOf(def) !== undefined;
  const hasState = def.objectGraphDef ? hasStateToRestore(def.objectGraphDef) : false;
  if (!hasVariables && !hasSaver && !hasState) return undefined;
  // A checkpoint of the first format is named as its prefix, which the graph's own file then cannot be.
  const store = await (prefix === path ? openBundle(files, prefix) : openPrefix(files, prefix));
  if (!store && (hasState || (hasVariables && hasSaver))) {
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
