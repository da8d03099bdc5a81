// Runs a model in one context: op by op, or traced into a function.
import { describe, invalidArgument, type Tensor } from '@tensorweave/tensor';
import {
  activeRecorders,
  type ClosedFunction,
  callFunction,
  convertToTensor,
  currentContext,
  ExecutionContext,
  ImmediateContext,
  runOpByOp,
  type TensorLike,
  traceGraphFunction,
  withContext,
} from '@tensorweave/unified-api';
import { type AsyncExecutionContext, convertInputs } from './contexts.js';
import { checkOptions } from './options.js';

/** Computes outputs from inputs with the ops of `ctx`, which is current. An output may be null, as a gradient may. */
export type Model = (ctx: ExecutionContext, inputs: Tensor[]) => readonly (Tensor | null)[];

export interface RunModelOptions {
  /** Whether to trace the model and run the function, and not its ops one by one. Default: false. */
  readonly useFunction?: boolean | undefined;
}

/**
 * Runs `model` with the context that it is handed as the current one. That is `ctx`, or with `useFunction` a
 * tracing context, whose function `ctx` then runs.
 *
 * @example const [y] = runModel((_, [x]) => [square(x)], ctx, [tensor(3)], { useFunction: true });
 */
export function runModel(
  model: Model,
  ctx: ExecutionContext,
  inputs: readonly TensorLike[],
  options?: RunModelOptions,
): (Tensor | null)[];
/** A model cannot wait, so for an asynchronous context it is always traced. The outputs come as a promise. */
export function runModel(
  model: Model,
  ctx: AsyncExecutionContext,
  inputs: readonly TensorLike[],
  options?: RunModelOptions,
): Promise<(Tensor | null)[]>;
export function runModel(
  model: Model,
  ctx: ExecutionContext | AsyncExecutionContext,
  inputs: readonly TensorLike[],
  options?: RunModelOptions,
): (Tensor | null)[] | Promise<(Tensor | null)[]>;
export function runModel(
  model: Model,
  ctx: ExecutionContext | AsyncExecutionContext,
  inputs: readonly TensorLike[],
  options: RunModelOptions = {},
): (Tensor | null)[] | Promise<(Tensor | null)[]> {
  checkOptions(options, 'runModel', ['useFunction']);
  if (typeof model !== 'function')
    throw invalidArgument(`the model must be a function, got ${String(model)}`);
  if (typeof ctx?.execute !== 'function')
    throw invalidArgument(`expected an execution context, got ${describe(ctx)}`);
  const { useFunction = false } = options;
  if (!isSynchronous(ctx)) return runAsynchronously(model, ctx, inputs, useFunction);
  if (!useFunction) return withContext(ctx, () => outputsOf(model, convertInputs(inputs)));

  // A plain function that gives promises shows itself only when it is called, so the inputs are not made by it.
  const { fn, args, withNulls } = trace(model, ctx.isTracing ? ctx : standInFor(ctx), inputs);
  const [results] = withContext(ctx, () => [callOnce(ctx, fn, args)]);
  return Array.isArray(results) ? withNulls(results) : Promise.resolve(results).then(withNulls);
}

function isSynchronous(ctx: ExecutionContext | AsyncExecutionContext): ctx is ExecutionContext {
  return ctx instanceof ExecutionContext && ctx.execute.constructor.name !== 'AsyncFunction';
}

/** A context with the same op set, to trace in. */
const standInFor = (ctx: ExecutionContext | AsyncExecutionContext): ExecutionContext =>
  ctx instanceof ImmediateContext && isSynchronous(ctx) ? ctx : new ImmediateContext(ctx.graphOptions);

async function runAsynchronously(
  model: Model,
  ctx: AsyncExecutionContext,
  inputs: readonly TensorLike[],
  useFunction: boolean,
): Promise<(Tensor | null)[]> {
  const { fn, args, withNulls } = trace(model, standInFor(ctx), inputs);
  return withNulls(await (useFunction ? runWhole(ctx, fn, args) : runOpByOp(ctx, fn, args)));
}

/** A function cannot give null, so those outputs are left out of it, and `withNulls` puts them back among its results. */
function trace(model: Model, ctx: ExecutionContext, inputs: readonly TensorLike[]) {
  return withContext(ctx, () => {
    const args = convertInputs(inputs);
    let traced: (Tensor | null)[] = [];
    const fn = traceGraphFunction(model.name || 'model', args, (parameters) => {
      traced = outputsOf(model, parameters);
      return traced.filter((output) => output !== null);
    });
    const withNulls = (results: readonly Tensor[]): (Tensor | null)[] => {
      if (results?.length !== fn.outputs.length)
        throw invalidArgument(
          `the context must give the function's ${fn.outputs.length} outputs, got ${describe(results)}`,
        );
      let next = 0;
      return traced.map((output) => output && results[next++]);
    };
    return { fn, args, withNulls };
  });
}

/** Calls the model in the current context. */
export function outputsOf(
  model: Model,
  inputs: readonly Tensor[],
  ctx = currentContext(),
): (Tensor | null)[] {
  // The context is current already. Entering it again is what refuses an async model.
  const outputs = withContext(currentContext(), () => model(ctx, [...inputs]));
  if (!Array.isArray(outputs))
    throw invalidArgument(`a model must return an array of tensors and nulls, got ${String(outputs)}`);
  return Array.from(outputs, (output, i) => {
    if (output === undefined)
      throw invalidArgument(`output ${i} of the model is undefined; for none, give null`);
    return output === null ? null : convertToTensor(output);
  });
}

type Results = readonly Tensor[] | PromiseLike<readonly Tensor[]>;

/** A tracing context has no registry: there the function becomes part of the graph. */
function callOnce(ctx: ExecutionContext, fn: ClosedFunction, args: readonly Tensor[]): Results {
  if (ctx.isTracing) return callFunction(fn, args);
  if (!(ctx instanceof ImmediateContext) || ctx.execute !== ImmediateContext.prototype.execute)
    return activeRecorders().length > 0 ? callFunction(fn, args) : runWhole(ctx, fn, args);
  ctx.registerFunction(fn);
  try {
    return ctx.callFunction(fn.name, args);
  } finally {
    ctx.removeFunction(fn.name);
  }
}

/** The plan that a subclass of `ImmediateContext` inherits would pass by the `execute` that is being tested. */
function runWhole(
  ctx: ExecutionContext | AsyncExecutionContext,
  fn: ClosedFunction,
  args: readonly Tensor[],
): Results {
  return ctx.runFunction && ctx.runFunction !== ImmediateContext.prototype.runFunction
    ? ctx.runFunction(fn, args.concat(fn.captures as Tensor[]))
    : runOpByOp(ctx, fn, args);
}
