// Functions that bring their own gradient.
import { isGraphTensor } from '@tensorweave/graph-core';
import { invalidArgument, type Tensor } from '@tensorweave/tensor';
import {
  convertToTensor,
  type RecordedOp,
  type TensorHandle,
  type TensorLike,
  withRecorder,
} from '@tensorweave/unified-api';
import { carriesGradient, checkGradient } from './backpropagate.js';
import { withPullback } from './calls/custom.js';
import { type MaybeTensor, NOT_DIFFERENTIABLE } from './gradient.js';
import { standardGradients } from './standard.js';

export interface WithGradient<Value extends Tensor | readonly Tensor[]> {
  /** The function's result, or its results. */
  readonly value: Value;
  /** Takes the gradient of each result, and gives that of the argument, or an array with one (or null) for each. */
  gradient(...dys: Tensor[]): Tensor | null | readonly (Tensor | null)[];
}

/** The tensors and variables that `ys` depend on through `ops`, other than by way of `xs`. */
function closedOver(
  ops: readonly RecordedOp[],
  ys: readonly Tensor[],
  xs: readonly Tensor[],
): TensorHandle[] {
  const needed = new Set<TensorHandle>(ys);
  for (const { type, inputs, outputs } of ops.toReversed()) {
    const isNeeded = outputs.filter((y) => needed.delete(y)).length > 0;
    if (!isNeeded || standardGradients.get(type) === NOT_DIFFERENTIABLE) continue;
    for (const x of inputs) if (carriesGradient(x)) needed.add(x);
  }
  for (const x of xs) needed.delete(x);
  return [...needed].filter((x) => !isGraphTensor(x) || !x.op.is('Const'));
}

function checkedGradients(
  given: ReturnType<WithGradient<Tensor>['gradient']>,
  xs: readonly Tensor[],
): MaybeTensor[] {
  const dxs: MaybeTensor[] = Array.isArray(given) ? given : [given];
  if (dxs.length !== xs.length)
    throw invalidArgument(
      `a custom gradient must give a gradient or null for each of the ${xs.length} arguments, got ${dxs.length}`,
    );
  for (const [i, dx] of dxs.entries())
    if (dx !== null) checkGradient(dx, xs[i], `the custom gradient of argument ${i}`);
  return dxs;
}

/**
 * Makes a function whose gradient is the one that it gives, in place of that of the ops inside it. It works eagerly
 * and traced, and its gradient can be differentiated in turn. Arguments are converted to tensors.
 *
 * @example const roundThrough = customGradient((x) => ({ value: round(x), gradient: (dy) => dy }));
 */
export function customGradient<Args extends Tensor[], Value extends Tensor | readonly Tensor[]>(
  fn: (...args: Args) => WithGradient<Value>,
): (...args: { [Key in keyof Args]: TensorLike }) => Value {
  if (typeof fn !== 'function') throw invalidArgument(`customGradient takes a function, got ${String(fn)}`);
  return (...args) => {
    const xs = args.map((arg) => convertToTensor(arg));
    const ops: RecordedOp[] = [];
    const result = withRecorder({ record: (op) => ops.push(op) }, () => fn(...(xs as Args)));
    if (result?.value === undefined || typeof result.gradient !== 'function')
      throw invalidArgument(
        'a function with a custom gradient must return { value, gradient }, where gradient is a function',
      );
    const ys = [result.value].flat().map((y) => convertToTensor(y));
    const outputs = withPullback(ys, xs, closedOver(ops, ys, xs), (dys) =>
      checkedGradients(result.gradient(...(dys as Tensor[])), xs),
    );
    return (Array.isArray(result.value) ? outputs : outputs[0]) as Value;
  };
}
