// The files that a SavedModel declares, such as vocabularies.
import { AssetFileDef, type MetaGraphDef } from '@tensorweave/protos';
import { type Tensor, tensor } from '@tensorweave/tensor';
import { checkBytes } from '../errors.js';
import { refusePointer } from '../formats/foreign.js';
import { decode } from '../formats/messages.js';
import { ASSETS_COLLECTION, ASSETS_FOLDER } from '../names.js';
import type { Files } from '../sources/files.js';
import { confine } from '../sources/folder.js';
import type { ModelStore } from './file-kernels.js';
import type { MetaGraph } from './meta-graph.js';
import { findTensor } from './signature-spec.js';

function assetDefs({ assetFileDef, collectionDef }: MetaGraphDef, fileName: string): AssetFileDef[] {
  if (assetFileDef.length > 0) return assetFileDef;
  const packed = collectionDef[ASSETS_COLLECTION]?.anyList?.value ?? [];
  return packed.map(({ value }) => decode(AssetFileDef, value, `the list of assets in ${fileName}`));
}

/**
 * Reads the assets into `store`, and gives the path to feed to each tensor that names one.
 * As in TensorFlow, a missing asset is an error only once an op reads it.
 */
export async function loadAssets(
  metaGraph: MetaGraph,
  files: Files,
  store: ModelStore,
  followLinks: boolean,
): Promise<Map<string, Tensor>> {
  const feeds = new Map<string, Tensor>();
  let bytes = 0;
  for (const { filename, tensorInfo } of assetDefs(metaGraph.def, metaGraph.fileName)) {
    const path = `${ASSETS_FOLDER}/${confine(filename)}`;
    const fed = findTensor(metaGraph.graph, tensorInfo?.name ?? '');
    if (fed) feeds.set(fed.name, tensor(path));
    const content = store.assets.has(path) ? undefined : await files.find(path, { stayInside: !followLinks });
    if (!content) continue;
    refusePointer(files.nameOf(path), content);
    bytes += content.length;
    checkBytes('maxWeightBytes', `the content of ${files.nameOf(ASSETS_FOLDER)}`, bytes);
    store.assets.set(path, content);
  }
  return feeds;
}
