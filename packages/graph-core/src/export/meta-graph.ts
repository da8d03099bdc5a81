// Exports a graph with its collections, as a MetaGraphDef.
import {
  Any,
  type CollectionDef,
  encodeMessage,
  type MessageInit,
  MetaGraphOutline,
  toInt64,
} from '@tensorweave/protos';
import { encodeUtf8, invalidArgument } from '@tensorweave/tensor';
import type { BareGraph } from '../bare-graph.js';
import { isGraphTensor } from '../graph-tensor.js';
import { Operation } from '../operation.js';
import { type ExportOptions, graphToProto } from './graph-def.js';

/** The graph and its collections as a binary MetaGraphDef. Strings in a collection are written as UTF-8 bytes. */
export function exportMetaGraph(graph: BareGraph, options?: ExportOptions): Uint8Array {
  const graphDef = graphToProto(graph, options);
  const collections = graph.collectionNames.map((name) => [
    name,
    collectionToProto(name, graph.getCollection(name)),
  ]);
  return encodeMessage(MetaGraphOutline, { graphDef, collectionDef: Object.fromEntries(collections) });
}

function collectionToProto(name: string, items: readonly unknown[]): MessageInit<CollectionDef> {
  if (items.every((item) => isGraphTensor(item) || item instanceof Operation)) {
    return { nodeList: { value: items.map((item) => item.name) } };
  }
  if (
    items.every((item): item is number | bigint => typeof item === 'bigint' || Number.isSafeInteger(item))
  ) {
    return { int64List: { value: items.map(toInt64) } };
  }
  if (items.every((item) => typeof item === 'number')) return { floatList: { value: items } };
  if (items.every((item) => typeof item === 'string' || item instanceof Uint8Array)) {
    return {
      bytesList: { value: items.map((item) => (typeof item === 'string' ? encodeUtf8(item) : item)) },
    };
  }
  if (items.every((item) => item instanceof Any)) return { anyList: { value: items } };
  throw invalidArgument(
    `collection "${name}" cannot be exported: it must hold only ops and tensors, numbers, strings and bytes, or Any messages`,
  );
}
