// What our own formats may give beyond the public contract.
import type { KerasGraph } from '@tensorweave/keras';
import type { GraphDef, MetaGraphDef } from '@tensorweave/protos';
import type { Tensor } from '@tensorweave/tensor';
import type { ResolveName } from '../model/aliases.js';
import type { BindVariables } from '../model/variables.js';
import type { LoadContext } from './context.js';
import type { Format, ImportedModel, ModelFile } from './format.js';

export interface StandardModel extends ImportedModel {
  /** The message that the graph was imported from. */
  readonly graphDef?: GraphDef | null | undefined;
  /** What a save writes back, with all that we do not read. */
  readonly metaGraphDef?: MetaGraphDef;
  /** Whether `metaGraphDef` has the tags, signatures and init op that TensorFlow's loaders need. */
  readonly isSavedModel?: boolean;
  /** The paths of the assets, by the tensors that name them. */
  readonly assetFeeds?: ReadonlyMap<string, Tensor>;
  /** In place of `variables`, where the graph's own ops restore and save them. */
  readonly bindVariables?: BindVariables;
  /** For a Keras model: what its `object` is made of. */
  readonly createModule?: KerasGraph['createModule'];
  /** For the names that `Model.run` is given. */
  readonly resolveName?: ResolveName;
}

export interface StandardFormat extends Omit<Format, 'read'> {
  /** A model for each of the tag sets that `context.selectByTags` leaves, if the format has any. */
  read(file: ModelFile, context: LoadContext): Promise<StandardModel | StandardModel[]>;
}
