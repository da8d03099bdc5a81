// Constant folding with the plain kernels, so that a graph's shape functions see more values.
import type { BareGraph, Operation } from '@tensorweave/graph-core';
import { invalidArgument, type Tensor } from '@tensorweave/tensor';
import { Environment } from './environment.js';

let environment: Environment | undefined;

/** The outputs of a stateless op for constant inputs; undefined if it has no kernel or its kernel refuses them. */
export function evaluateConstantOp(op: Operation, inputs: readonly Tensor[]): Tensor[] | undefined {
  environment ??= new Environment({ backend: 'reference' });
  const kernel = environment.kernels.get(op.type);
  if (!kernel || !op.def || op.def.isStateful) return undefined;
  try {
    return [kernel(inputs, op.attrs, environment.kernelContext(op.name, op))].flat();
  } catch {
    return undefined;
  }
}

/** Makes `evaluateConstantOp` a graph's evaluator, unless its `evaluator` option or `setConstantEvaluator` gives one. */
export function foldWithKernels<Graph extends BareGraph>(graph: Graph): Graph {
  if (!graph?.plugins) throw invalidArgument(`expected a Graph, got ${String(graph)}`);
  graph.plugins.evaluator = evaluateConstantOp;
  return graph;
}
