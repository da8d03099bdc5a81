// Gradients of any graph, built into that graph.

import { type GraphTensor, isGraphTensor, topologicalOrder } from '@tensorweave/graph-core';
import { invalidArgument } from '@tensorweave/tensor';
import {
  currentContext,
  type GraphContext,
  type TensorHandle,
  Variable,
  withGraph,
} from '@tensorweave/unified-api';
import { backpropagate, stepOf } from './backpropagate.js';
import { type GradientOptions, registryOf, seedsOf } from './seeds.js';
import { run } from './support/ops.js';
import { replaceLoops } from './tf1/functionalize.js';

const listOf = <T>(items: T | readonly T[]): readonly T[] => (Array.isArray(items) ? items : [items as T]);

function graphTensor(value: unknown, what: string): GraphTensor {
  if (isGraphTensor(value)) return value.op.outputs[value.index];
  throw invalidArgument(
    `gradients: ${what} must be a graph tensor, got ${String(value)}; for eager code use valueAndGrad or a GradientTape`,
  );
}

/** States the shape of `x` where inference has found less. */
function withShapeOf(x: GraphTensor, dx: TensorHandle): TensorHandle {
  const shape = x.dtype === 'resource' ? (x.handleData?.shapeAndType[0]?.shape ?? null) : x.shape;
  return dx.shape.isSubtypeOf(shape) ? dx : run('EnsureShape', [dx], { shape });
}

/**
 * Adds to a graph the gradient of the sum of `ys` with respect to each of `xs`, or gives null where nothing flows.
 * The gradient for a variable, or for its handle, is dense. A call or loop on the way may gain extra outputs,
 * and a TensorFlow 1 loop is replaced by a While.
 *
 * @example const [dx] = gradients([graph.getTensor('loss:0')], [graph.getTensor('x:0')]);
 */
export function gradients(
  ys: TensorHandle | readonly TensorHandle[],
  xs: TensorHandle | Variable | readonly (TensorHandle | Variable)[],
  options: GradientOptions = {},
): (GraphTensor | null)[] {
  const registry = registryOf(options);
  const targets = listOf(ys).map((y, i) => graphTensor(y, `ys[${i}]`));
  if (targets.length === 0) return listOf(xs).map(() => null);
  const [{ graph }] = targets;
  const stranger = targets.find((y) => y.graph !== graph);
  if (stranger)
    throw invalidArgument(`gradients: "${stranger.name}" is in another graph than "${targets[0].name}"`);

  return withGraph(graph, () =>
    graph.nameScope('gradients', () => {
      const context = currentContext() as GraphContext;
      // In a trace, a variable or a value that was closed over stands for what it was captured as.
      const sources = listOf(xs).map((given, i) => {
        const x = given instanceof Variable ? given.handle : given;
        const isCaptured = context.name !== undefined && typeof x?.dtype === 'string';
        return context.capture(isCaptured && !isGraphTensor(x) ? x : graphTensor(x, `xs[${i}]`));
      });
      const seeds = seedsOf(Array.isArray(ys) ? targets : targets[0], options);
      replaceLoops(graph, targets);
      const steps = topologicalOrder(targets.map(({ op }) => op)).map(stepOf);
      const dxs = backpropagate(steps, seeds, sources, registry);
      return dxs.map((dx, i) => dx && context.capture(withShapeOf(sources[i], dx)));
    }),
  );
}
