// Exports a graph as a GraphDef. The same graph always gives the same bytes.
import {
  binaryToText,
  decodeMessage,
  encodeMessage,
  type FunctionDefLibrary,
  GraphDef,
  type MessageInit,
} from '@tensorweave/protos';
import { checkNotNull, errorAt, invalidArgument } from '@tensorweave/tensor';
import { BareGraph } from '../bare-graph.js';
import { withCallees } from '../function-library.js';
import type { Operation } from '../operation.js';
import { topologicalOrder } from '../order.js';
import { protobufPlugin } from '../proto/plugin.js';
import { LAST_VERSION_WITHOUT_SCALAR_PLACEHOLDERS, NO_VERSIONS } from '../versions.js';
import { entryToProto } from './function.js';
import { type NodeStyle, nodeToProto } from './node.js';

export interface ExportOptions {
  /** Records the inferred shape of every tensor in `_output_shapes`. By default only declared shapes are recorded. */
  addShapes?: boolean;
}

/** The graph as a binary GraphDef. What an import did not understand is written back as it was read. */
export function exportGraphDef(graph: BareGraph, options?: ExportOptions): Uint8Array {
  const graphDef = graphToProto(graph, options);
  try {
    return encodeMessage(GraphDef, graphDef);
  } catch (cause) {
    throw errorAt('cannot encode the GraphDef', cause, { fallback: 'INVALID_ARGUMENT' });
  }
}

/** The graph in the text format (`.pbtxt`). Unknown ops and attrs are kept; unknown protobuf fields have no text. */
export function exportGraphDefText(graph: BareGraph, options?: ExportOptions): string {
  const bytes = exportGraphDef(graph, options);
  try {
    return binaryToText('GraphDef', bytes);
  } catch (cause) {
    throw errorAt('cannot write the GraphDef as text', cause, { fallback: 'RESOURCE_EXHAUSTED' });
  }
}

/** The graph as a decoded GraphDef, which shares nothing with it. */
export function toGraphDef(graph: BareGraph, options?: ExportOptions): GraphDef {
  return decodeMessage(GraphDef, exportGraphDef(graph, options));
}

/** The fields of the GraphDef, for encoding at once: they share memory with the graph. */
export function graphToProto(graph: BareGraph, options: ExportOptions = {}): MessageInit<GraphDef> {
  if (!(graph instanceof BareGraph)) throw invalidArgument(`expected a Graph, got ${String(graph)}`);
  const { addShapes = false } = checkNotNull(options);
  // Only an edit can close a cycle.
  if (graph.edits > 0) topologicalOrder(graph.operations);
  const { versions, unknownFields } = graph.fileInfo;
  // Under an old version, only a recorded shape can say that a Placeholder is a scalar.
  const isOld = versions.producer <= LAST_VERSION_WITHOUT_SCALAR_PLACEHOLDERS;
  const needsShape = (op: Operation): boolean => isOld && op.is('Placeholder') && op.attrs.shape.rank === 0;
  const style: NodeStyle = {
    nameOfTensor: (tensor) => (tensor.index === 0 ? tensor.op.name : tensor.name),
    nameOfOp: (op) => op.name,
    shapesOf: (op) => (addShapes || needsShape(op) ? op.tensors.map(({ shape }) => shape) : undefined),
  };
  return {
    node: graph.operations.map((op) => nodeToProto(op, style)),
    library: libraryToProto(graph),
    versions: versions === NO_VERSIONS ? undefined : versions,
    $unknowns: unknownFields,
  };
}

function libraryToProto({ library, ops }: BareGraph): MessageInit<FunctionDefLibrary> | undefined {
  const { entries, size, others } = library;
  if (size === 0 && others.length === 0) return undefined;
  // A body may have gained calls since its function was added.
  const latecomers = library.newAmong(
    withCallees([...library.entries].filter((entry) => entry.edits > 0)),
    ops,
    protobufPlugin,
  );
  const distinct = <Item>(items: Item[]): Item[] => [
    ...new Map(items.map((item) => [JSON.stringify(item), item])).values(),
  ];
  const all = [...entries, ...latecomers.values()];
  const declared = distinct(others.flatMap((other) => other.gradient));
  // A function that came from another graph brings its gradient.
  const copied = all.flatMap(({ name, gradientName }) =>
    gradientName && !declared.some(({ functionName }) => functionName === name)
      ? { functionName: name, gradientFunc: gradientName }
      : [],
  );
  return {
    function: all.map(entryToProto),
    gradient: [...declared, ...copied],
    registeredGradients: distinct(others.flatMap((other) => other.registeredGradients)),
    $unknowns: others.flatMap((other) => other.$unknowns ?? []),
  };
}
