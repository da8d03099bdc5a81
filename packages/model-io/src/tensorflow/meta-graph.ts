// The model that a MetaGraphDef describes.
import { type Graph, importMetaGraphInto, type Operation } from '@tensorweave/graph-core';
import type { MetaGraphDef } from '@tensorweave/protos';
import type { Tensor } from '@tensorweave/tensor';
import type { LoadContext } from '../formats/context.js';
import { lazy } from '../formats/lazy.js';
import { parsing } from '../formats/messages.js';
import type { StandardModel } from '../formats/standard-format.js';
import { operationNamed } from '../model/walk.js';
import { INIT_SIGNATURE, LOADER_SIGNATURE_PREFIX, MAIN_OP_COLLECTION } from '../names.js';
import { alignConstants } from './align.js';
import { type Asset, assetFeedsOf, assetsOf, readAssets } from './assets.js';
import { declaredOps, runnableOps } from './op-types.js';
import { readSignatureDef } from './signatures.js';
import { metaGraphVariables } from './variables.js';

export interface MetaGraphSource {
  readonly def: MetaGraphDef;
  /** For messages. */
  readonly fileName: string;
  readonly isSavedModel?: boolean;
  /** Whether a signature is to be inferred, as the file has no place for one. */
  readonly isFrozen?: boolean;
  /** Not called for a description. */
  readonly readCheckpoint?: () => Promise<Map<string, Tensor> | undefined>;
  /** Default: as TensorFlow 1 does. */
  readonly variables?: typeof metaGraphVariables;
}

/** The ops to run once the variables are restored, from the first place in which the model names any. */
function initOps({ signatureDef, collectionDef }: MetaGraphDef, graph: Graph): Operation[] {
  const main = signatureDef[INIT_SIGNATURE]?.outputs[INIT_SIGNATURE]?.name;
  if (main) return [operationNamed(graph, main)];
  for (const collection of [MAIN_OP_COLLECTION, 'legacy_init_op', 'table_initializer']) {
    const names = collectionDef[collection]?.nodeList?.value;
    if (names?.length) return names.map((name) => operationNamed(graph, name));
  }
  // A frozen graph has no collections. This is the name that `tables_initializer()` gives its op.
  const tables = graph.findOperation('init_all_tables');
  return tables ? [tables] : [];
}

/** A function of its own, so that the closures which the model keeps do not hold the files that it was read from. */
function modelOf(
  { def, isSavedModel, isFrozen }: MetaGraphSource,
  assets: readonly Asset[],
  { createGraph, options: { useOutputShapes } }: LoadContext,
): StandardModel {
  const graphOf = lazy(() => importMetaGraphInto(createGraph(), def, { useOutputShapes }));
  return {
    graphDef: def.graphDef,
    metaGraphDef: def,
    isSavedModel,
    get graph() {
      return graphOf();
    },
    get signatures() {
      if (isFrozen) return undefined;
      const defs = Object.entries(def.signatureDef).filter(
        ([name]) => !name.startsWith(LOADER_SIGNATURE_PREFIX),
      );
      return Object.fromEntries(
        defs.map(([name, signature]) => [name, readSignatureDef(signature, graphOf())]),
      );
    },
    get initializers() {
      return initOps(def, graphOf());
    },
    get assetFeeds() {
      return assetFeedsOf(assets, graphOf());
    },
  };
}

export async function importMetaGraph(source: MetaGraphSource, context: LoadContext): Promise<StandardModel> {
  const { def, fileName, readCheckpoint, variables = metaGraphVariables } = source;
  alignConstants(def.graphDef);
  const assets = context.needsVariables ? assetsOf(def, fileName) : [];
  const model = modelOf(source, assets, context);
  const prepareOps = (): Promise<void> => context.prepareOps(declaredOps(def.graphDef), runnableOps(def));
  if (!context.needsVariables) return prepareOps().then(() => model);

  // The ops are loaded, and the graph built, while the weights arrive.
  const [checkpoint] = await Promise.all([
    readAssets(assets, context).then(() => readCheckpoint?.()),
    prepareOps().then(() => parsing(fileName, () => model.graph, 'INVALID_ARGUMENT')),
  ]);
  return Object.assign(model, { bindVariables: variables(def, context.store, checkpoint) });
}
