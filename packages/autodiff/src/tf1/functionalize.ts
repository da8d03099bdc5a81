// TensorFlow 1's control flow is differentiated as the While and If ops that it amounts to.
import { type Graph, type GraphFunction, type GraphTensor, topologicalOrder } from '@tensorweave/graph-core';
import { Draft } from '../calls/draft.js';
import { arrayOf } from './arrays.js';
import { findRegions, roleOf } from './regions.js';
import { Rewriter } from './rewriter.js';

/** `fn`, or if it has such loops, conditionals or tensor arrays, a function that does the same without. */
export function functionalized(fn: GraphFunction): GraphFunction {
  if (!fn.graph.operations.some((op) => roleOf(op) || arrayOf(op))) return fn;
  const roots = [...fn.outputs.map(({ op }) => op), ...fn.controlOutputs];
  const needed = topologicalOrder(roots);
  const regions = findRegions(needed);
  if (regions.size === 0 && !needed.some(arrayOf)) return fn;
  const draft = new Draft(fn, 'functional');
  const rewriter = new Rewriter(draft.graph, regions);
  for (const x of fn.inputs) rewriter.give(x, draft.addParameter(x));
  rewriter.copy(roots);
  draft.controlOutputs = rewriter.copiesOf(fn.controlOutputs);
  return draft.addOutputs(() => fn.outputs.map((y) => rewriter.copyOf(y))).finish();
}

/**
 * Adds a While for each TensorFlow 1 loop that `targets` need, and has the loop's readers read that instead, so that
 * it still runs once. Gives what now stands for a tensor.
 */
export function replaceLoops(graph: Graph, targets: readonly GraphTensor[]): (x: GraphTensor) => GraphTensor {
  const roots = targets.map(({ op }) => op);
  if (!topologicalOrder(roots).some((op) => roleOf(op) === 'Exit')) return (x) => x;
  const rewriter = new Rewriter(graph, findRegions(graph.operations), true);
  graph.controlDependencies(null, () => rewriter.copy(roots));
  const moved = new Map<GraphTensor, GraphTensor>();
  for (const [old, copy] of rewriter.tensors) {
    if (old === copy || old.dtype !== copy.dtype) continue;
    if (old.op.type === 'Exit') {
      old.op.updateInput(0, copy);
      old.op.extend('Identity', [], {});
      continue;
    }
    moved.set(old, copy);
  }
  for (const op of graph.operations)
    for (const [i, x] of op.inputs.entries())
      if (moved.has(x)) op.updateInput(i, moved.get(x) as GraphTensor);
  return (x) => moved.get(x) ?? x;
}
