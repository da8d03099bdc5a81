// A custom gradient is an IdentityN of the results, with the arguments as further inputs for the gradient to reach.
// In a graph its attrs name the gradient's function, so it survives tracing and saving. TensorFlow ignores them.
import type { GraphFunction } from '@tensorweave/graph-core';
import type { FunctionRef } from '@tensorweave/op-defs';
import { invalidArgument, TensorweaveError } from '@tensorweave/tensor';
import {
  callFunction,
  currentContext,
  executeOp,
  GraphContext,
  type TensorHandle,
  traceGraphFunction,
} from '@tensorweave/unified-api';
import type { MaybeTensor } from '../backpropagate.js';
import type { GradientContext } from '../gradient.js';
import { zerosLike } from '../support/shapes.js';

const FUNCTION_ATTR = '_custom_gradient';
const RESULT_COUNT_ATTR = '_custom_gradient_results';

/** From the gradients of the results to those of the arguments. */
type Pullback = (dys: TensorHandle[]) => MaybeTensor[];

/** By the first output of an IdentityN that ran eagerly. */
const eagerPullbacks = new WeakMap<TensorHandle, { count: number; pullback: Pullback }>();

/** `ys` again, with `pullback` as their gradient. Asking for the gradient of one of `others` will be an error. */
export function withPullback(
  ys: readonly TensorHandle[],
  xs: readonly TensorHandle[],
  others: readonly TensorHandle[],
  pullback: Pullback,
): TensorHandle[] {
  const [context, count] = [currentContext(), ys.length];
  if (!(context instanceof GraphContext)) {
    const outputs = executeOp('IdentityN', [...ys, ...xs, ...others]);
    eagerPullbacks.set(outputs[0], { count, pullback });
    return outputs.slice(0, count);
  }
  let flowing = xs;
  const fn = traceGraphFunction('custom_gradient', ys, (dys) => {
    const dxs = pullback(dys);
    flowing = xs.filter((_, i) => dxs[i]);
    return dxs.filter((dx) => dx !== null);
  });
  context.graph.addFunction(fn);
  const attrs = { [FUNCTION_ATTR]: { name: fn.name, attrs: {} }, [RESULT_COUNT_ATTR]: count };
  return executeOp('IdentityN', [...ys, ...flowing, ...fn.captures, ...others], attrs).slice(0, count);
}

/** `end` is where the inputs that the gradient only reads stop. */
function tracedPullback({
  step,
  inputs,
}: GradientContext<unknown>): { count: number; pullback: Pullback; end: number } | undefined {
  const op = step.operation;
  const ref = op?.getAttr(FUNCTION_ATTR) as FunctionRef | undefined;
  if (!op || !ref) return undefined;
  const fn: GraphFunction | undefined = op.graph.getFunction(ref.name);
  if (!fn)
    throw new TensorweaveError('NOT_FOUND', `there is no function "${ref.name}" for its custom gradient`);
  const count = op.getAttr(RESULT_COUNT_ATTR) as number;
  const end = fn.outputs.length + fn.inputs.length;
  const captures = inputs.slice(count + fn.outputs.length, end);
  return { count, end, pullback: (dys) => callFunction(fn, [...dys, ...captures]) };
}

/** The gradient of an IdentityN, if it stands for a custom one. */
export function customGradientOf(c: GradientContext<unknown>): MaybeTensor[] | undefined {
  const traced = tracedPullback(c);
  const custom = traced ?? eagerPullbacks.get(c.outputs[0]);
  if (!custom) return undefined;
  const ys = c.outputs.slice(0, custom.count);
  const dxs = [...ys.map(() => null), ...custom.pullback(ys.map((y, i) => c.dys[i] ?? zerosLike(y)))];
  if (!c.wanted.includes(true, traced?.end ?? dxs.length)) return dxs;
  throw invalidArgument(
    'a function with a custom gradient uses a variable or tensor whose gradient is wanted, but is not one of its ' +
      'arguments; pass it as one, or use it through stopGradient()',
  );
}
