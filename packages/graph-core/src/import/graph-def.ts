// Imports a GraphDef into a graph, wholly or not at all.
import { AttrValue, GraphDef, NodeDef } from '@tensorweave/protos';
import { baseDType, checkNotNull, errorAt, invalidArgument } from '@tensorweave/tensor';
import { BareGraph } from '../bare-graph.js';
import type { GraphTensor } from '../graph-tensor.js';
import { checkName, splitReference } from '../names.js';
import type { Operation } from '../operation.js';
import { type BinarySource, readMessage } from '../proto/bytes.js';
import { protobufPlugin } from '../proto/plugin.js';
import { combineVersions, readVersions } from '../versions.js';
import { ImportedFunction } from './function.js';
import { NodeImporter } from './nodes.js';
import { OutputBudget } from './output-budget.js';

export interface ImportIntoOptions {
  /** A name scope for the imported ops, made unique if need be. Without one, a name that is taken is an error. */
  prefix?: string;
  /** What the imported ops read in place of the file's tensors (`'x:0'`), or wait for in place of its ops (`'^x'`). */
  inputMap?: Readonly<Record<string, GraphTensor | Operation>> | ReadonlyMap<string, GraphTensor | Operation>;
  /** Whether the shapes recorded in `_output_shapes` count as declared. Default: true. They are exported either way. */
  useOutputShapes?: boolean;
}

/** Tensors for names such as `'y:0'`, and ops for names such as `'y'`. */
export type GraphElements<Names extends readonly string[]> = {
  -readonly [I in keyof Names]: string extends Names[I]
    ? GraphTensor | Operation
    : Names[I] extends `${string}:${string}`
      ? GraphTensor
      : Operation;
};

/** `importGraphDef` for a graph that exists. It uses the graph's registries, and so bundles no standard table. */
export function importGraphDefInto<const Names extends readonly string[]>(
  graph: BareGraph,
  graphDef: BinarySource<GraphDef>,
  options: ImportIntoOptions & { returnElements: Names },
): GraphElements<Names>;
export function importGraphDefInto(
  graph: BareGraph,
  graphDef: BinarySource<GraphDef>,
  options?: ImportIntoOptions,
): BareGraph;
export function importGraphDefInto(
  graph: BareGraph,
  graphDef: BinarySource<GraphDef>,
  options: ImportIntoOptions & { returnElements?: readonly string[] } = {},
): BareGraph | (GraphTensor | Operation)[] {
  const { returnElements } = checkNotNull(options);
  if (returnElements && !Array.isArray(returnElements))
    throw invalidArgument('returnElements must be an array of names');
  const pending = prepareImport(graph, graphDef, options);
  const elements = returnElements?.map((name) => pending.element(name, 'returnElements'));
  pending.commit();
  return elements ?? graph;
}

/** An import that has been checked, and has not yet changed its graph. */
export interface PendingImport {
  readonly prefix: string;
  /** Whether the file has the node that this name of an op or a tensor refers to. */
  has(name: string): boolean;
  /** What a name in the file became. `where` says who asks, for the error. */
  element(name: string, where: string): GraphTensor | Operation;
  commit(): void;
}

export function prepareImport(
  graph: BareGraph,
  source: BinarySource<GraphDef>,
  options: ImportIntoOptions,
): PendingImport {
  const { useOutputShapes = true } = checkNotNull(options);
  if (!(graph instanceof BareGraph)) throw invalidArgument(`"graph" must be a Graph, got ${String(graph)}`);
  graph.checkEditable();
  const graphDef = readGraphDef(source);
  const versions = readVersions(graphDef);
  const { library, plugins, ops, shapes, requireShapeInferenceFns, evaluator } = graph;
  const origin = {
    library,
    plugins,
    graphOptions: { ops, shapes, requireShapeInferenceFns, evaluator },
    producer: versions.producer,
    budget: new OutputBudget(),
    useOutputShapes,
  };
  const gradientNames = new Map(
    graphDef.library?.gradient.map((def) => [def.functionName, def.gradientFunc]),
  );
  const functions = library.newAmong(
    graphDef.library?.function.map(
      (def) => new ImportedFunction(def, origin, gradientNames.get(def.signature?.name ?? '')),
    ) ?? [],
    ops,
    protobufPlugin,
  );
  const prefix = choosePrefix(graph, graphDef.node, options.prefix);
  const outside = readInputMap(graph, options.inputMap);
  const nodes = new NodeImporter({
    ...origin,
    graph,
    nodes: graphDef.node,
    inFunction: false,
    prefix,
    outside,
    signatureOf: (type) => graph.signatureOf(type) ?? functions.get(type)?.signature,
  });
  checkInputMap(outside, nodes, graphDef);

  return {
    prefix,
    has: (name) => nodes.has(splitReference(name)[0]),
    element(name, where) {
      try {
        return name.includes(':') ? nodes.tensors(name)[0] : nodes.operation(name);
      } catch (cause) {
        throw errorAt(`${where}: "${name}"`, cause, { fallback: 'INVALID_ARGUMENT' });
      }
    },
    commit() {
      const isFirst = graph.operationCount === 0 && library.size === 0;
      graph.fileInfo = isFirst
        ? { versions, unknownFields: graphDef.$unknowns }
        : { ...graph.fileInfo, versions: combineVersions(graph.fileInfo.versions, versions) };
      plugins.protobuf = protobufPlugin;
      library.add(functions.values(), ops, protobufPlugin);
      if (graphDef.library) {
        const { gradient, registeredGradients, $unknowns } = graphDef.library;
        library.others.push({ gradient, registeredGradients, $unknowns });
      }
      if (prefix) graph.names.reserve(prefix.slice(0, -1));
      for (const op of nodes.operations) graph.attach(op);
    },
  };
}

function readGraphDef(source: BinarySource<GraphDef>): GraphDef {
  const isDecoded = (node: NodeDef): boolean =>
    node instanceof NodeDef && Object.values(node.attr).every((value) => value instanceof AttrValue);
  // Plain objects put into a decoded message lack the defaults of absent fields, which decoding again gives them.
  const isMixed = source instanceof GraphDef && !source.node.every(isDecoded);
  return readMessage(GraphDef, 'GraphDef', isMixed ? { ...source, $unknowns: source.$unknowns } : source);
}

function choosePrefix(graph: BareGraph, nodes: readonly NodeDef[], wanted: string | undefined): string {
  if (wanted === undefined || wanted === '') return graph.scope.prefix;
  const scope = graph.scope.prefix + checkName(wanted, 'a prefix').replace(/\/$/, '');
  return `${graph.names.find(scope, (prefix) => !nodes.some(({ name }) => graph.findOperation(`${prefix}/${name}`)))}/`;
}

type InputMap = Map<string, readonly GraphTensor[] | Operation>;

/** The input map under each way that a file may write its keys. */
function readInputMap(graph: BareGraph, inputMap: ImportIntoOptions['inputMap'] = {}): InputMap {
  if (typeof inputMap !== 'object' || inputMap === null)
    throw invalidArgument(`inputMap must be an object or a Map, got ${String(inputMap)}`);
  const outside: InputMap = new Map();
  for (const [key, value] of inputMap instanceof Map ? inputMap : Object.entries(inputMap)) {
    try {
      const [name, port = '0'] = splitReference(key);
      const target = key[0] === '^' ? graph.ownOperation(value) : [graph.ownTensor(value)];
      outside.set(key, target);
      if (key[0] !== '^' && port === '0') outside.set(name, target).set(`${name}:0`, target);
    } catch (cause) {
      throw errorAt(`inputMap: "${key}"`, cause, { fallback: 'INVALID_ARGUMENT' });
    }
  }
  return outside;
}

/** A key must name something in the file, or something that the file reads and lacks. */
function checkInputMap(outside: InputMap, nodes: NodeImporter, graphDef: GraphDef): void {
  for (const [key, target] of outside) {
    const [name] = splitReference(key.replace(/^\^/, ''));
    try {
      if (!nodes.has(name)) {
        const isRead = graphDef.node.some(({ input }) =>
          input.some((reference) => outside.get(reference) === target),
        );
        if (!isRead) throw invalidArgument(`there is no node "${name}"`);
      } else if (Array.isArray(target)) {
        const [expected, actual] = [nodes.outputs(key), target].map(([{ dtype }]: readonly GraphTensor[]) =>
          baseDType(dtype),
        );
        if (expected !== actual && expected !== 'unknown' && actual !== 'unknown') {
          throw invalidArgument(`the tensor must be ${expected}, got ${actual}`);
        }
      }
    } catch (cause) {
      throw errorAt(`inputMap: "${key}"`, cause);
    }
  }
}
