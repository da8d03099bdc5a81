// The files that a SavedModel declares, such as vocabularies.
import { findTensor, type Graph } from '@tensorweave/graph-core';
import { AssetFileDef, type MetaGraphDef } from '@tensorweave/protos';
import { type Tensor, tensor } from '@tensorweave/tensor';
import { checkBytes } from '../errors.js';
import type { LoadContext } from '../formats/context.js';
import { refusePointer } from '../formats/foreign.js';
import { decode } from '../formats/messages.js';
import { ASSETS_COLLECTION, ASSETS_FOLDER } from '../names.js';
import { confine } from '../sources/folder.js';

export interface Asset {
  /** Within the model's folder. */
  readonly path: string;
  /** The tensor that takes the path. */
  readonly tensorName: string;
}

export function assetsOf({ assetFileDef, collectionDef }: MetaGraphDef, fileName: string): Asset[] {
  const packed = collectionDef[ASSETS_COLLECTION]?.anyList?.value ?? [];
  const defs =
    assetFileDef.length > 0
      ? assetFileDef
      : packed.map(({ value }) => decode(AssetFileDef, value, `the list of assets in ${fileName}`));
  return defs.map(({ filename, tensorInfo }) => ({
    path: `${ASSETS_FOLDER}/${confine(filename)}`,
    tensorName: tensorInfo?.name ?? '',
  }));
}

export function assetFeedsOf(assets: readonly Asset[], graph: Graph): Map<string, Tensor> {
  return new Map(
    assets.flatMap(({ path, tensorName }) => {
      const fed = findTensor(graph, tensorName);
      return fed ? [[fed.name, tensor(path)]] : [];
    }),
  );
}

/** As in TensorFlow, a missing asset is an error only once an op reads it. */
export async function readAssets(
  assets: readonly Asset[],
  { files, store, options }: LoadContext,
): Promise<void> {
  let bytes = 0;
  for (const path of new Set(assets.map((asset) => asset.path))) {
    const content = await files.find(path, { stayInside: options.followAssetLinks !== true });
    if (!content) continue;
    refusePointer(files.nameOf(path), content);
    bytes += content.length;
    checkBytes('maxWeightBytes', `the content of ${files.nameOf(ASSETS_FOLDER)}`, bytes);
    store.assets.set(path, content);
  }
}
