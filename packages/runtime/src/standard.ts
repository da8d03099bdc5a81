// The runtime with every kernel and the default back end. No other module of this package names a back end.
import type { BareGraph, Graph, Operation } from '@tensorweave/graph-core';
import { type KernelRegistry, standardKernels } from '@tensorweave/kernels';
import { invalidArgument, type Tensor } from '@tensorweave/tensor';
import { wasm } from '@tensorweave/wasm';
import { BareSession } from './bare-session.js';
import type { RuntimeOptions } from './configuration.js';
import { evaluatorWith } from './constant-evaluator.js';
import type { RuntimeDefaults } from './environment.js';
import { type CallableSpec, findMissingKernels } from './request.js';

export const STANDARD_DEFAULTS: RuntimeDefaults = { kernels: standardKernels, engine: wasm };

/** The graph may grow or be edited between runs. A session needs no closing: it is collected like any object. */
export class Session extends BareSession {
  constructor(graph: Graph, options: RuntimeOptions = {}) {
    super(graph, options, STANDARD_DEFAULTS);
    foldWithKernels(graph);
  }
}

/** The ops that running `spec` would need and that have no kernel, sorted. It looks inside functions too. */
export function findMissingOps(
  graph: Graph,
  spec: CallableSpec,
  kernels: KernelRegistry = standardKernels,
): string[] {
  return findMissingKernels(graph, spec, kernels);
}

const evaluate = /* @__PURE__ */ evaluatorWith(standardKernels);

/** The outputs of a stateless op for constant inputs; undefined if it has no kernel or its kernel refuses them. */
export function evaluateConstantOp(op: Operation, inputs: readonly Tensor[]): Tensor[] | undefined {
  return evaluate(op, inputs);
}

/** Makes `evaluateConstantOp` a graph's evaluator, unless its `evaluator` option or `setConstantEvaluator` gives one. */
export function foldWithKernels<Graph extends BareGraph>(graph: Graph): Graph {
  if (!graph?.plugins) throw invalidArgument(`expected a Graph, got ${String(graph)}`);
  graph.plugins.evaluator = evaluateConstantOp;
  return graph;
}
