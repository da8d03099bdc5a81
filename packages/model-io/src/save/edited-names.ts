// A MetaGraphDef names ops in its signatures, saver, objects, assets and collections. After edits, they get their present names.
import { currentName, type Graph } from '@tensorweave/graph-core';
import {
  AssetFileDef,
  decodeMessage,
  encodeMessage,
  type GraphDef,
  MetaGraphDef,
  type TensorInfo,
  VariableDef,
} from '@tensorweave/protos';
import { TensorweaveError } from '@tensorweave/tensor';
import { ASSETS_COLLECTION } from '../names.js';

const VARIABLE_COLLECTION = /(^|_)variables$|^global_step$/;

/** Python's own records, which name ops in messages that we do not read. Running a model needs none of them. */
const PYTHON_RECORDS = ['cond_context', 'while_context', 'queue_runners', 'savers'];

function renameFields<Field extends string>(
  message: Partial<Record<Field, string | null>> | null | undefined,
  fields: readonly Field[],
  rename: (name: string) => string,
): void {
  for (const field of fields) if (message?.[field]) message[field] = rename(message[field]);
}

function renameTensor(info: TensorInfo | null | undefined, rename: (name: string) => string): void {
  renameFields(info, ['name'], rename);
  renameFields(info?.cooSparse, ['indicesTensorName', 'valuesTensorName', 'denseShapeTensorName'], rename);
  for (const part of info?.compositeTensor?.components ?? []) renameTensor(part, rename);
}

/** `def` without its graph. Throws if an edit has removed an op that loading the model would need. */
export function withCurrentNames(def: MetaGraphDef, graph: Graph): MetaGraphDef {
  const copy = decodeMessage(
    MetaGraphDef,
    encodeMessage(MetaGraphDef, { ...def, graphDef: undefined, $unknowns: def.$unknowns }),
  );
  const opOf = (name: string): string => name.replace(/:\d+$/, '');
  const original = new Set(def.graphDef?.node.map(({ name }) => name));
  const follow = (name: string): string => currentName(graph, name);
  const isLost = (name: string): boolean =>
    original.has(opOf(name)) && !graph.findOperation(opOf(follow(name)));
  const neededBy = (user: string) => (name: string) => {
    if (!isLost(name)) return follow(name);
    throw new TensorweaveError(
      'FAILED_PRECONDITION',
      `${user} needs "${name}", which has been removed from the model's graph`,
    );
  };
  for (const [name, { inputs, outputs }] of Object.entries(copy.signatureDef))
    for (const info of [...Object.values(inputs), ...Object.values(outputs)])
      renameTensor(info, neededBy(`signature "${name}"`));
  renameFields(
    copy.saverDef,
    ['filenameTensorName', 'saveTensorName', 'restoreOpName'],
    neededBy('the saver'),
  );
  for (const { constant } of copy.objectGraphDef?.nodes ?? [])
    renameFields(constant, ['operation'], neededBy('the object graph'));
  for (const { tensorInfo } of copy.assetFileDef) renameTensor(tensorInfo, neededBy('an asset'));
  for (const [name, { nodeList, bytesList, anyList }] of Object.entries(copy.collectionDef)) {
    if (nodeList) nodeList.value = nodeList.value.filter((item) => !isLost(item)).map(follow);
    if (bytesList && VARIABLE_COLLECTION.test(name)) {
      bytesList.value = bytesList.value.flatMap((bytes) => {
        const variable = decodeMessage(VariableDef, bytes);
        if (isLost(variable.variableName)) return [];
        const fields = ['variableName', 'initializerName', 'snapshotName', 'initialValueName'] as const;
        renameFields(variable, fields, neededBy(`variable "${variable.variableName}"`));
        return [encodeMessage(VariableDef, variable)];
      });
    }
    for (const packed of (name === ASSETS_COLLECTION && anyList?.value) || []) {
      const asset = decodeMessage(AssetFileDef, packed.value);
      renameTensor(asset.tensorInfo, neededBy('an asset'));
      packed.value = encodeMessage(AssetFileDef, asset);
    }
  }
  if ([...original].some((name) => isLost(name) || follow(name) !== name))
    for (const name of PYTHON_RECORDS) delete copy.collectionDef[name];
  return copy;
}

/** An object graph names functions that no op calls, which inlining and pruning drop. This puts them back. */
export function restoreFunctions(
  graphDef: GraphDef,
  { graphDef: original, objectGraphDef }: MetaGraphDef,
): GraphDef {
  if (!objectGraphDef || !original?.library) return graphDef;
  const present = graphDef.library?.function ?? [];
  const names = new Set(present.map(({ signature }) => signature?.name));
  const dropped = original.library.function.filter(({ signature }) => !names.has(signature?.name));
  graphDef.library = {
    ...(graphDef.library ?? original.library),
    function: [...present, ...dropped],
  } as GraphDef['library'];
  return graphDef;
}
