// The `.meta` file of a TensorFlow 1 checkpoint: a MetaGraph, whose checkpoint has the same prefix.
import { MetaGraphDef } from '@tensorweave/protos';
import type { LoadContext } from '../formats/context.js';
import type { ModelFile } from '../formats/format.js';
import type { StandardModel } from '../formats/standard-format.js';
import { readCheckpoint } from './checkpoint.js';
import { decodeFile } from './decode.js';
import { importMetaGraph } from './meta-graph.js';

export async function readMetaFile(file: ModelFile, context: LoadContext): Promise<StandardModel> {
  const { path, name: fileName } = file;
  const def = await decodeFile(MetaGraphDef, 'MetaGraphDef', file);
  const prefix = path.replace(/\.meta$/, '');
  return importMetaGraph(
    { def, fileName, readCheckpoint: () => readCheckpoint(def, context.files, path, prefix) },
    context,
  );
}
