// Which constant evaluator a graph's shape inference uses.
import { invalidArgument, type Tensor } from '@tensorweave/tensor';
import type { BareGraph } from '../bare-graph.js';
import type { Operation } from '../operation.js';

/** Runs one stateless op on known inputs; undefined if it cannot. */
export type ConstantEvaluator = (op: Operation, inputs: Tensor[]) => readonly Tensor[] | undefined;

/** The runtime's kernels, for a graph that has met the runtime. */
const initialEvaluator: ConstantEvaluator = (op, inputs) => op.graph.plugins.evaluator?.(op, inputs);

let defaultEvaluator: ConstantEvaluator | undefined = initialEvaluator;

/** Sets the evaluator of all graphs that have no `evaluator` option, and returns the one that was set before. */
export function setConstantEvaluator(
  evaluator: ConstantEvaluator | undefined,
): ConstantEvaluator | undefined {
  checkEvaluator(evaluator);
  const previous = defaultEvaluator;
  defaultEvaluator = evaluator;
  return previous;
}

export function checkEvaluator(evaluator: unknown): void {
  if (evaluator != null && typeof evaluator !== 'function')
    throw invalidArgument(`a constant evaluator must be a function, got ${String(evaluator)}`);
}

export function evaluatorOf({ evaluator, plugins }: BareGraph): ConstantEvaluator | undefined {
  if (evaluator !== undefined) return evaluator ?? undefined;
  return defaultEvaluator === initialEvaluator ? plugins.evaluator : defaultEvaluator;
}
