// A TensorFlow.js graph model: a GraphDef as JSON, and the shards of its constants.
import { importGraphDefInto } from '@tensorweave/graph-core';
import type { GraphDef, SignatureDef } from '@tensorweave/protos';
import type { LoadContext } from '../formats/context.js';
import type { ModelFile } from '../formats/format.js';
import { lazy } from '../formats/lazy.js';
import { parsing } from '../formats/messages.js';
import type { StandardModel } from '../formats/standard-format.js';
import type { ResolveName } from '../model/aliases.js';
import { DEFAULT_SIGNATURE } from '../names.js';
import { graphDefOf, INITIALIZER_SCOPE } from './graph.js';
import type { TfjsModel } from './model-json.js';
import { type NodeNames, useValidNames } from './node-names.js';
import { signatureDefOf, type TfjsSpec, tfjsSignature } from './signature.js';
import { readWeights } from './weights.js';

/** The JSON is not yet checked, so anything in it may be missing. */
function opTypesOf({ modelTopology, modelInitializer }: TfjsModel): string[] {
  const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
  const nodes = [modelTopology, modelInitializer]
    .map(Object)
    .flatMap(({ node, library }) => [
      ...listOf(node),
      ...listOf(library?.function).flatMap((fn) => listOf(Object(fn).nodeDef ?? Object(fn).node_def)),
    ]);
  // The last two join the initializer to the graph.
  return [...nodes.map((node) => String(Object(node).op)), 'Identity', 'NoOp'];
}

/** As in TensorFlow.js, a name in the signature comes before a node's. A tensor's full name stays its own. */
function resolverFor(signatureOf: () => TfjsSpec | undefined, names: NodeNames): ResolveName {
  return (name, role) => {
    const values = /:\d+$/.test(name) ? undefined : signatureOf()?.[role === 'feed' ? 'inputs' : 'outputs'];
    const spec =
      values &&
      (Object.hasOwn(values, name)
        ? values[name]
        : Object.values(values).find(({ aliases }) => aliases?.includes(name)));
    return spec?.tensorNames[0] ?? names.inGraph(name);
  };
}

export async function readGraphModel(file: ModelFile, context: LoadContext): Promise<StandardModel> {
  const json = file.json as TfjsModel;
  const [weights] = await Promise.all([
    readWeights(json.weightsManifest, context.files, file.name),
    context.prepareOps(opTypesOf(json)),
  ]);
  const checked = <Result>(step: () => Result): Result => parsing(file.name, step, 'INVALID_ARGUMENT');
  const graphDef = checked(() => graphDefOf(json, weights));
  const names = useValidNames(graphDef);
  const def = checked(() => signatureDefOf(json, names));
  return importedModel(graphDef, def, names, json.userDefinedMetadata?.structuredOutputKeys, context);
}

/** A function of its own, so that the closures which the model keeps hold neither the files nor the JSON. */
function importedModel(
  graphDef: GraphDef,
  def: SignatureDef,
  names: NodeNames,
  structuredKeys: unknown,
  { createGraph, options: { useOutputShapes } }: LoadContext,
): StandardModel {
  const graphOf = lazy(() => importGraphDefInto(createGraph(), graphDef, { useOutputShapes }));
  const signatureOf = lazy(() => tfjsSignature(def, structuredKeys, graphOf(), names));
  return {
    graphDef,
    resolveName: resolverFor(signatureOf, names),
    get graph() {
      return graphOf();
    },
    get signatures() {
      const only = signatureOf();
      return only && { [DEFAULT_SIGNATURE]: only };
    },
    get initializers() {
      const op = graphOf().findOperation(INITIALIZER_SCOPE) ?? graphOf().findOperation('init_all_tables');
      return op ? [op] : [];
    },
  };
}
