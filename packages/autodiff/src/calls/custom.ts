// A custom gradient is an IdentityN of the results, with the arguments as further inputs for the gradient to reach.
// In a graph its attrs name the gradient's function, so it survives tracing and saving. TensorFlow ignores them.

import type { Operation } from '@tensorweave/graph-core';
import { type FunctionRef, GRADIENT_ATTRS } from '@tensorweave/op-defs';
import { invalidArgument, TensorweaveError } from '@tensorweave/tensor';
import {
  callFunction,
  currentContext,
  executeOp,
  GraphContext,
  type TensorHandle,
  traceGraphFunction,
} from '@tensorweave/unified-api';
import type { GradientContext, InputGradient, MaybeTensor } from '../gradient.js';
import { run } from '../support/ops.js';
import { dimOf, zerosLike } from '../support/shapes.js';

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
  const attrs = {
    [GRADIENT_ATTRS.function]: { name: fn.name, attrs: {} },
    [GRADIENT_ATTRS.resultCount]: count,
  };
  return executeOp('IdentityN', [...ys, ...flowing, ...fn.captures, ...others], attrs).slice(0, count);
}

/** The gradients of the first `count` outputs, with zeros where nothing flows. A handle has no zeros, and is not read. */
function resultGradients({ outputs, dys }: GradientContext<unknown>, count: number): TensorHandle[] {
  return outputs.slice(0, count).map((y, i) => dys[i] ?? (y.dtype === 'resource' ? y : zerosLike(y)));
}

/** The inputs from `start` on are what the function closed over. */
function checkNoneWanted({ wanted }: GradientContext<unknown>, start: number): void {
  if (!wanted.includes(true, start)) return;
  throw invalidArgument(
    'a function with a custom gradient uses a variable or tensor whose gradient is wanted, but is not one of its ' +
      'arguments; pass it as one, or use it through stopGradient()',
  );
}

/** The gradient of an IdentityN that ran eagerly, if it stands for a custom one. */
export function eagerCustomGradient(c: GradientContext<unknown>): MaybeTensor[] | undefined {
  const custom = eagerPullbacks.get(c.outputs[0]);
  if (!custom) return undefined;
  const dxs = [
    ...new Array<null>(custom.count).fill(null),
    ...custom.pullback(resultGradients(c, custom.count)),
  ];
  checkNoneWanted(c, dxs.length);
  return dxs;
}

/** The gradient of a node whose attrs name a function for it. */
export function functionGradient(c: GradientContext<unknown>): InputGradient[] {
  const op = c.step.origin as Operation;
  const { name } = op.getAttr(GRADIENT_ATTRS.function) as FunctionRef;
  const fn = op.graph.getFunction(name);
  if (!fn) throw new TensorweaveError('NOT_FOUND', `there is no function "${name}" for its custom gradient`);
  const count = op.getAttr(GRADIENT_ATTRS.resultCount) as number;
  const listed = op.getAttr(GRADIENT_ATTRS.targets) as number[] | undefined;
  const targets = listed ?? fn.outputs.map((_, i) => count + i);
  const end = listed ? c.inputs.length : fn.outputs.length + fn.inputs.length;
  checkNoneWanted(c, end);

  const captures = c.inputs.slice(end - (fn.inputs.length - count), end);
  const results = callFunction(fn, [...resultGradients(c, count), ...captures]);
  return c.inputs.map((x, input) => {
    const [values = null, indices] = results.filter((_, i) => targets[i] === input);
    if (!values || !indices) return values;
    return () => run('UnsortedSegmentSum', [values, indices, dimOf(x, 0)]);
  });
}
