// Binds a TensorFlow 1 MetaGraph's variables: its saver or their names restore them, and its collections list them.
import type { MetaGraphDef } from '@tensorweave/protos';
import type { Tensor } from '@tensorweave/tensor';
import type { ModelStore } from '../model/file-kernels.js';
import type { BindVariables } from '../model/variables.js';
import { listByCollections, restoreByName, saveByName } from './collections.js';
import { restoreBySaver, saveBySaver, saverOf } from './saver.js';

/** `checkpoint` is emptied once it is restored, so that it keeps no value that a variable has replaced. */
export function metaGraphVariables(
  def: MetaGraphDef,
  store: ModelStore,
  checkpoint: Map<string, Tensor> | undefined,
): BindVariables {
  return (resources, setup) => {
    const saver = saverOf(def);
    return {
      restore() {
        if (!checkpoint) return new Map();
        if (!saver) restoreByName(def, resources, checkpoint);
        const unrestored = saver ? restoreBySaver(saver, setup, store, checkpoint) : new Map();
        checkpoint.clear();
        return unrestored;
      },
      list: () => listByCollections(def, resources),
      save: () => (saver ? saveBySaver(saver, setup, store) : saveByName(def, resources)),
    };
  };
}
