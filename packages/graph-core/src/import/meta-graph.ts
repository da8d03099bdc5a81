// Imports the graph of a MetaGraphDef, with its collections.
import {
  type CollectionDef,
  decodeMessage,
  encodeMessage,
  GraphDef,
  type MetaGraphDef,
  MetaGraphOutline,
  VariableDef,
} from '@tensorweave/protos';
import { errorAt, invalidArgument } from '@tensorweave/tensor';
import type { BareGraph } from '../bare-graph.js';
import { intFromProto } from '../proto/attr.js';
import { type BinarySource, readMessage } from '../proto/bytes.js';
import { type ImportIntoOptions, type PendingImport, prepareImport } from './graph-def.js';

/** The collections whose items are serialized VariableDefs. */
const VARIABLE_COLLECTION = /(^|_)variables$|^global_step$/;

/** `importMetaGraph` for a graph that exists. It uses the graph's registries, and so bundles no standard table. */
export function importMetaGraphInto(
  graph: BareGraph,
  source: BinarySource<MetaGraphDef>,
  options: ImportIntoOptions = {},
): BareGraph {
  const { graphDef, collectionDef = {} } = isDecoded(source)
    ? source
    : readMessage(MetaGraphOutline, 'MetaGraphDef', source);
  if (!graphDef) throw invalidArgument('the MetaGraphDef has no graph');
  const pending = prepareImport(graph, graphDef, options);
  const collections = Object.entries(collectionDef).map(([name, def]) => ({
    name,
    items: readCollection(name, def, pending),
  }));
  pending.commit();
  for (const { name, items } of collections) for (const item of items) graph.addToCollection(name, item);
  return graph;
}

function isDecoded(source: BinarySource<MetaGraphDef>): source is MetaGraphDef {
  return (source as Partial<MetaGraphDef> | undefined)?.graphDef instanceof GraphDef;
}

function readCollection(name: string, def: CollectionDef, pending: PendingImport): readonly unknown[] {
  const where = `collection "${name}"`;
  if (def.nodeList) {
    // A graph that was pruned or frozen keeps collections that name the nodes which it lost.
    return def.nodeList.value.filter(pending.has).map((item) => pending.element(item, where));
  }
  if (def.int64List) return def.int64List.value.map(intFromProto);
  if (!def.bytesList) return (def.floatList ?? def.anyList)?.value ?? [];
  const needsPrefix = pending.prefix && VARIABLE_COLLECTION.test(name);
  try {
    return def.bytesList.value.map((bytes) =>
      needsPrefix ? prefixVariable(bytes, pending.prefix) : new Uint8Array(bytes),
    );
  } catch (cause) {
    throw errorAt(where, cause, { fallback: 'INVALID_ARGUMENT' });
  }
}

function prefixVariable(bytes: Uint8Array, prefix: string): Uint8Array {
  const variable = decodeMessage(VariableDef, bytes);
  for (const field of ['variableName', 'initializerName', 'snapshotName', 'initialValueName'] as const) {
    variable[field] &&= prefix + variable[field];
  }
  return encodeMessage(VariableDef, variable);
}
