// Binds a MetaGraph's variables: its saver or their names restore them, and its object graph or collections list them.
import type { MetaGraphDef } from '@tensorweave/protos';
import type { Tensor } from '@tensorweave/tensor';
import type { ModelStore } from '../model/file-kernels.js';
import type { BindVariables } from '../model/variables.js';
import { listByCollections, restoreByName, saveByName } from './collections.js';
import { ObjectVariables } from './object-graph.js';
import { restoreBySaver, saveBySaver, saverOf } from './saver.js';

/** `checkpoint` is emptied once it is restored, so that it keeps no value that a variable has replaced. */
export function metaGraphVariables(
  def: MetaGraphDef,
  store: ModelStore,
  checkpoint: Map<string, Tensor> | undefined,
): BindVariables {
  return (resources, setup) => {
    const saver = saverOf(def);
    const objects =
      def.objectGraphDef && new ObjectVariables(def.objectGraphDef, resources, setup.session.graph);
    return {
      restore() {
        if (!checkpoint) return new Map();
        if (!saver) restoreByName(def, resources, checkpoint);
        const unrestored = saver ? restoreBySaver(saver, setup, store, checkpoint) : new Map();
        objects?.afterRestore(checkpoint);
        checkpoint.clear();
        return unrestored;
      },
      list: () => objects?.list() ?? listByCollections(def, resources),
      save() {
        objects?.beforeSave();
        return saver ? saveBySaver(saver, setup, store) : saveByName(def, resources);
      },
    };
  };
}
