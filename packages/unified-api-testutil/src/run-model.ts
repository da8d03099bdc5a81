// Runs a model in one context: op by op, or traced into a function.
import { invalidArgument, type Tensor } from '@tensorweave/tensor';
import {
  type ClosedFunction,
  callFunction,
  convertToTensor,
  currentContext,
  type ExecutionContext,
  ImmediateContext,
  type TensorLike,
  traceGraphFunction,
  withContext,
} from '@tensorweave/unified-api';
import { convertInputs } from './contexts.js';

/** Computes outputs from inputs with the ops of `ctx`, which is current. An output may be null, as a gradient may. */
export type Model = (ctx: ExecutionContext, inputs: Tensor[]) => readonly (Tensor | null)[];

export interface RunModelOptions {
  /** Whether to trace the model and run the function, and not its ops one by one. Default: false. */
  readonly useFunction?: boolean | undefined;
}

/**
 * Runs `model` with the context that it is handed as the current one. That is `ctx`, or with `useFunction` a
 * tracing context, whose function is then registered in `ctx`, called and removed.
 *
 * @example const [y] = runModel((_, [x]) => [square(x)], ctx, [tensor(3)], { useFunction: true });
 */
export function runModel(
  model: Model,
  ctx: ExecutionContext,
  inputs: readonly TensorLike[],
  { useFunction = false }: RunModelOptions = {},
): (Tensor | null)[] {
  if (typeof model !== 'function')
    throw invalidArgument(`the model must be a function, got ${String(model)}`);
  return withContext(ctx, () => {
    const args = convertInputs(inputs);
    if (!useFunction) return outputsOf(model, args);

    // A function cannot give null, so those outputs are left out of it, and put back among its results.
    let traced: (Tensor | null)[] = [];
    const fn = traceGraphFunction(model.name || 'model', args, (parameters) => {
      traced = outputsOf(model, parameters);
      return traced.filter((output) => output !== null);
    });
    const results = [...callOnce(ctx, fn, args)];
    return traced.map((output) => output && (results.shift() as Tensor));
  });
}

/** Calls the model in the current context. */
export function outputsOf(model: Model, inputs: readonly Tensor[]): (Tensor | null)[] {
  const ctx = currentContext();
  // The context is current already. Entering it again is what refuses an async model.
  const outputs = withContext(ctx, () => model(ctx, [...inputs]));
  if (!Array.isArray(outputs))
    throw invalidArgument(`a model must return an array of tensors and nulls, got ${String(outputs)}`);
  return Array.from(outputs, (output, i) => {
    if (output === undefined)
      throw invalidArgument(`output ${i} of the model is undefined; for none, give null`);
    return output === null ? null : convertToTensor(output);
  });
}

/** A tracing context has no registry: there the function becomes part of the graph. */
function callOnce(ctx: ExecutionContext, fn: ClosedFunction, args: readonly Tensor[]): readonly Tensor[] {
  if (!(ctx instanceof ImmediateContext)) return callFunction(fn, args);
  ctx.registerFunction(fn);
  try {
    return ctx.callFunction(fn.name, args);
  } finally {
    ctx.removeFunction(fn.name);
  }
}
