// A SavedModel: a MetaGraph for each tag set, with one checkpoint and one folder of assets.
import { SavedModel } from '@tensorweave/protos';
import { dataLoss } from '../errors.js';
import type { LoadContext } from '../formats/context.js';
import type { ModelFile } from '../formats/format.js';
import type { StandardModel } from '../formats/standard-format.js';
import { VARIABLES_PREFIX } from '../names.js';
import { readCheckpoint } from './checkpoint.js';
import { decodeFile } from './decode.js';
import { importMetaGraph } from './meta-graph.js';
import { nameAnonymousTables } from './object-ops.js';
import { objectVariables } from './object-state.js';

export async function readSavedModel(file: ModelFile, context: LoadContext): Promise<StandardModel[]> {
  const { path, name: fileName } = file;
  const { metaGraphs } = await decodeFile(SavedModel, 'SavedModel', file);
  if (metaGraphs.length === 0) throw dataLoss(`${fileName} is truncated, or is not a model: it has no graph`);
  const selected = context.selectByTags(metaGraphs, (def) => def.metaInfoDef?.tags ?? [], fileName);
  for (const def of selected) if (def.objectGraphDef && context.needsVariables) nameAnonymousTables(def);
  return Promise.all(
    selected.map((def) =>
      importMetaGraph(
        {
          def,
          fileName,
          isSavedModel: true,
          variables: def.objectGraphDef ? objectVariables : undefined,
          readCheckpoint: () => readCheckpoint(def, context.files, path, VARIABLES_PREFIX),
        },
        context,
      ),
    ),
  );
}
