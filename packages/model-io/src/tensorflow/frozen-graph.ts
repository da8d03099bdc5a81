// A frozen graph: a GraphDef whose weights are constants.
import { GraphDef, MetaGraphDef } from '@tensorweave/protos';
import type { LoadContext } from '../formats/context.js';
import type { ModelFile } from '../formats/format.js';
import type { StandardModel } from '../formats/standard-format.js';
import { notAModel } from '../formats/unknown.js';
import { decodeFile } from './decode.js';
import { importMetaGraph } from './meta-graph.js';

export async function readFrozenGraph(file: ModelFile, context: LoadContext): Promise<StandardModel> {
  const graphDef = await decodeFile(GraphDef, 'GraphDef', file);
  if (graphDef.node.length === 0) throw notAModel(file.name, 'it has no nodes');
  if (graphDef.node.every(({ op }) => op === '')) throw notAModel(file.name, 'it is another protocol buffer');
  return importMetaGraph(
    { def: new MetaGraphDef({ graphDef }), fileName: file.name, isFrozen: true },
    context,
  );
}
