// Saves a loaded model: its graph as it was read, with the values that its variables and tables have now.
import { toGraphDef } from '@tensorweave/graph-core';
import type { MessageInit, MetaGraphDef } from '@tensorweave/protos';
import type { Instance } from '../model/instance.js';
import type { SignatureSpec } from '../model/signature-spec.js';
import { MAIN_OP_COLLECTION, SERVE_TAG } from '../names.js';
import { unfuse } from '../tfjs/unfuse.js';
import { restoreFunctions, withCurrentNames } from './edited-names.js';
import { type SavedModelContent, signatureDef, tensorInfo } from './folder-content.js';

function describe(values: SignatureSpec['inputs'], instance: Instance) {
  return Object.entries(values).map(([key, { tensorNames, dtype, shape }]) => {
    const { name } = instance.session.graph.getTensor(tensorNames[0]);
    return [key, tensorInfo({ name, dtype, shape })] as const;
  });
}

function metaGraphOf(instance: Instance): MessageInit<MetaGraphDef> {
  const { imported, graph, graphDef: unedited, signatureSpecs } = instance.description;
  const { metaGraphDef: original, isSavedModel } = imported;
  const def = original && !unedited ? withCurrentNames(original, graph) : original;
  // Exporting adds the attrs that TF.js leaves out and TensorFlow requires.
  const graphDef = def
    ? (unedited ?? restoreFunctions(toGraphDef(graph), original ?? def))
    : unfuse(toGraphDef(graph));
  if (isSavedModel) return { ...def, graphDef, $unknowns: def?.$unknowns };
  const signatures = Object.values(signatureSpecs).map(({ name, inputs, outputs }) => [
    name,
    def?.signatureDef[name] ?? signatureDef(describe(inputs, instance), describe(outputs, instance)),
  ]);
  const mainOps = instance.initializers.all.map(({ name }) => name);
  return {
    ...def,
    graphDef,
    metaInfoDef: { ...def?.metaInfoDef, tags: [SERVE_TAG] },
    signatureDef: Object.fromEntries(signatures),
    collectionDef:
      mainOps.length === 1
        ? { [MAIN_OP_COLLECTION]: { nodeList: { value: mainOps } }, ...def?.collectionDef }
        : def?.collectionDef,
  };
}

export function loadedModelContent(instance: Instance): SavedModelContent {
  instance.checkAlive();
  return {
    metaGraph: metaGraphOf(instance),
    checkpoint: instance.variables.save(),
    assets: instance.store.assets,
  };
}
