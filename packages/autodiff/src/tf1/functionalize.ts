// TensorFlow 1's control flow is differentiated as the While and If ops that it amounts to.
import {
  type Graph,
  type GraphFunction,
  type GraphTensor,
  type Operation,
  topologicalOrder,
} from '@tensorweave/graph-core';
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

/** Adds a While for each TensorFlow 1 loop that `targets` need. The loop's results keep their names, and now pass on the While's. */
export function replaceLoops(graph: Graph, targets: readonly GraphTensor[]): void {
  const roots = targets.map(({ op }) => op);
  const isExit = (op: Operation): boolean => roleOf(op) === 'Exit';
  if (!topologicalOrder(roots).some(isExit)) return;
  // A loop's other results come along, so that it runs once; but not what TensorFlow added for a gradient of its own.
  const exits = graph.operations.filter(
    (op) => isExit(op) && !topologicalOrder([op]).some(({ type }) => type === 'StackPushV2'),
  );
  graph.controlDependencies(null, () =>
    new Rewriter(graph, findRegions([...roots, ...exits]), true).copy(roots),
  );
}
