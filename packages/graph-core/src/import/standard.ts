// Imports into a new `Graph`, with the standard registries, unless a graph is given.

import type { GraphDef, MetaGraphDef } from '@tensorweave/protos';
import { checkNotNull } from '@tensorweave/tensor';
import { Graph, type GraphOptions } from '../graph.js';
import type { GraphTensor } from '../graph-tensor.js';
import type { Operation } from '../operation.js';
import { type MessageSource, parseIfText } from '../proto/text.js';
import { type GraphElements, type ImportIntoOptions, importGraphDefInto } from './graph-def.js';
import { importMetaGraphInto } from './meta-graph.js';

/** The `GraphOptions` are for the new graph that is made when `graph` is left out. */
export interface ImportOptions extends GraphOptions, ImportIntoOptions {
  /** The graph to import into. Its name, device and control dependency scopes apply. */
  graph?: Graph;
}

/**
 * Imports a GraphDef given as binary, as text or as a message, and returns the graph, or with `returnElements`
 * the tensors and ops of those names in the file. No shape function runs. A failed import changes nothing.
 * The graph keeps parts of a decoded message, which must not be changed afterwards.
 */
export function importGraphDef<const Names extends readonly string[]>(
  graphDef: MessageSource<GraphDef>,
  options: ImportOptions & { returnElements: Names },
): GraphElements<Names>;
export function importGraphDef(graphDef: MessageSource<GraphDef>, options?: ImportOptions): Graph;
export function importGraphDef(
  graphDef: MessageSource<GraphDef>,
  options: ImportOptions = {},
): Graph | (GraphTensor | Operation)[] {
  return importGraphDefInto(targetOf(options), parseIfText<GraphDef>('GraphDef', graphDef), options);
}

/**
 * Like `importGraphDef`, for the MetaGraphDef of a SavedModel or a `.meta` file. Attrs that were stripped for
 * having their default value get it back. Collections hold ops and tensors, numbers, bytes or `Any` messages.
 */
export function importMetaGraph(source: MessageSource<MetaGraphDef>, options: ImportOptions = {}): Graph {
  return importMetaGraphInto(targetOf(options), parseIfText<MetaGraphDef>('MetaGraphDef', source), options);
}

function targetOf(options: ImportOptions): Graph {
  const { graph = new Graph(options) } = checkNotNull(options);
  return graph;
}
