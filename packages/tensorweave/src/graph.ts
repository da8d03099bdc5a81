// graph-core's names that make or evaluate graphs, with the runtime's kernels for constant folding.
import {
  BareGraph,
  Graph as CoreGraph,
  type GraphElements,
  type GraphOptions,
  type GraphTensor,
  type ImportOptions,
  importGraphDef as importCoreGraphDef,
  importMetaGraph as importCoreMetaGraph,
  isGraphTensor,
  type Operation,
  tryEvaluateConstant as tryEvaluateInGraph,
} from '@tensorweave/graph-core';
import { foldWithKernels } from '@tensorweave/runtime';
import type { Tensor } from '@tensorweave/tensor';

/** A TensorFlow graph: operations joined by tensors, and a library of the functions that they call. */
export class Graph extends CoreGraph {
  /** @internal A bundler renames it, since its base has the same name. */
  static override readonly name = 'Graph';

  constructor(options?: GraphOptions) {
    super(options);
    foldWithKernels(this);
  }

  /** @internal A graph from graph-core is a `Graph` here too. A subclass keeps the ordinary test. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: subclasses inherit this method
    return Function.prototype[Symbol.hasInstance].call(this === Graph ? BareGraph : this, value);
  }
}

type GraphDefSource = Parameters<typeof importCoreGraphDef>[0];
type MetaGraphSource = Parameters<typeof importCoreMetaGraph>[0];

/**
 * Imports a GraphDef given as binary, as text or as a message, and returns the graph, or with `returnElements`
 * the tensors and ops of those names in the file. No shape function runs. A failed import changes nothing.
 */
export function importGraphDef<const Names extends readonly string[]>(
  graphDef: GraphDefSource,
  options: ImportOptions & { returnElements: Names },
): GraphElements<Names>;
export function importGraphDef(graphDef: GraphDefSource, options?: ImportOptions): Graph;
export function importGraphDef(
  graphDef: GraphDefSource,
  options?: ImportOptions,
): Graph | (GraphTensor | Operation)[] {
  const graph = targetOf(options);
  const imported = importCoreGraphDef(graphDef, { ...options, graph });
  foldWithKernels(graph);
  return imported;
}

/** Like `importGraphDef`, for the MetaGraphDef of a SavedModel or a `.meta` file, with its collections. */
export function importMetaGraph(source: MetaGraphSource, options?: ImportOptions): Graph {
  return foldWithKernels(importCoreMetaGraph(source, { ...options, graph: targetOf(options) }));
}

function targetOf(options: ImportOptions | undefined): Graph {
  return options?.graph === undefined ? new Graph(options) : options.graph;
}

/** A tensor's value, if it follows from constants and known shapes through stateless ops. */
export function tryEvaluateConstant(tensor: GraphTensor): Tensor | undefined {
  if (isGraphTensor(tensor)) foldWithKernels(tensor.graph);
  return tryEvaluateInGraph(tensor);
}
