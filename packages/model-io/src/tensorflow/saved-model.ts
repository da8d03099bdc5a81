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

export async function readSavedModel(file: ModelFile, context: LoadContext): Promise<StandardModel[]> {
  const { path, name: fileName } = file;
  const { metaGraphs } = await decodeFile(SavedModel, 'SavedModel', file);
  if (metaGraphs.length === 0) throw dataLoss(`${fileName} is truncated, or is not a model: it has no graph`);
  const selected = context.selectByTags(metaGraphs, (def) => def.metaInfoDef?.tags ?? [], fileName);
  return Promise.all(
    selected.map((def) =>
      importMetaGraph(
        {
          def,
          fileName,
          isSavedModel: true,
          readCheckpoint: () => readCheckpoint(def, context.files, path, VARIABLES_PREFIX),
        },
        context,
      ),
    ),
  );
}
