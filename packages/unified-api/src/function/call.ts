// Traces graph functions, and runs them and the ops that take them in the current context.
import type { GraphFunction } from '@tensorweave/graph-core';
import type { AttrsLike } from '@tensorweave/op-defs';
import { checkUsage } from '@tensorweave/should-use';
import { type Tensor, TensorweaveError } from '@tensorweave/tensor';
import { withUserLine } from '../call-site.js';
import { currentContext, enter } from '../context/current.js';
import { runIn } from '../context/dispatch.js';
import { withConstantsAsInputs } from '../context/embedded-constants.js';
import { GraphContext, type GraphContextOptions } from '../context/graph-context.js';
import { type ClosedFunction, callOpOf, withCaptures } from '../context/graph-functions.js';
import { structuralOp } from '../context/op-set.js';
import { substituteFor } from '../context/recording.js';
import { scope } from '../context/scope.js';
import { handleDataOf } from '../handle-data.js';
import { callSynchronous } from '../synchronous.js';
import { asTensor, dtypeOf, type TensorHandle } from '../values.js';

/** Differs between runs, so that the functions of a loaded model, which an earlier run named, do not clash with ours. */
let runId: string | undefined;
let functionCount = 0;

/** `name`, with a suffix that no other function has. */
export function uniqueFunctionName(name: string): string {
  runId ??= Math.floor(Math.random() * 36 ** 5).toString(36);
  return `${name.replace(/\W/g, '_')}_${runId}_${functionCount++}`;
}

/** A context for a new function inside the current one. */
export function beginFunction(name: string, options?: GraphContextOptions): GraphContext {
  return new GraphContext(uniqueFunctionName(name), { parent: currentContext(), ...options });
}

/** Runs a function's body in its context. A guarded result that the body dropped is reported when it returns. */
export function traceIn<Result>(context: GraphContext, body: () => Result): Result {
  try {
    return enter(context, () => checkUsage(body));
  } catch (cause) {
    if (!(cause instanceof RangeError && cause.message.includes('call stack'))) throw withUserLine(cause);
    const message = `tracing "${context.name}" overflowed the stack, which looks like endless recursion`;
    throw withUserLine(new TensorweaveError('RESOURCE_EXHAUSTED', message, { cause }));
  }
}

/** Adds a parameter with the dtype, shape and handle data of a tensor. */
export function parameterLike(context: GraphContext, like: TensorHandle, shape = like.shape): Tensor {
  return asTensor(context.addParameter(dtypeOf(like), shape, { handleData: handleDataOf(like) }));
}

/**
 * Traces `body` to a graph function, with a parameter like each of `examples`. It may use tensors of the current
 * context and of those around it, which become its captures. `name` gets a suffix that makes it unique.
 */
export function traceGraphFunction(
  name: string,
  examples: readonly TensorHandle[],
  body: (parameters: Tensor[]) => readonly TensorHandle[],
): ClosedFunction {
  const context = beginFunction(name, { capturesValues: true });
  const parameters = examples.map((example) => parameterLike(context, example));
  return context.finalize(
    traceIn(context, () => callSynchronous('traceGraphFunction', () => body(parameters))),
  );
}

/** Runs a call, `If` or `While`, unless a recorder computes it in its own way. */
export function executeFunctional(
  type: string,
  inputs: readonly TensorHandle[],
  functions: Readonly<Record<string, GraphFunction>>,
  attrs: AttrsLike,
): Tensor[] {
  const context = currentContext();
  const outputs =
    substituteFor({ type, inputs: inputs.map(asTensor), functions }) ??
    context.execute(structuralOp(context.graphOptions?.ops, type), inputs, { ...attrs, ...functions });
  return outputs.map(asTensor);
}

/**
 * Calls any graph function in the current context: at once, with a plan that is kept for the next call, or as a call
 * op in the graph being traced. What a traced function captured may be left out of `args`.
 */
export function callFunction(fn: GraphFunction, args: readonly TensorHandle[]): Tensor[] {
  const context = currentContext();
  const isObserved = context.isTracing || scope.recorders.length > 0;
  const open = isObserved ? withConstantsAsInputs(fn) : undefined;
  const given = withCaptures(fn, args);
  const inputs = open ? given.concat(open.captures.slice((fn as ClosedFunction).captures.length)) : given;
  if (context.isTracing) {
    const { type, attrs } = callOpOf(open ?? fn);
    if (!(context instanceof GraphContext) || context.graph.ops.has(structuralOp(context.graph.ops, type)))
      return executeFunctional(type, inputs, { f: open ?? fn }, attrs);
    // A hand-built graph of one's own ops has no call op, but a function's name serves as one.
    context.graph.addFunction(open ?? fn);
    return context.execute((open ?? fn).name, inputs).map(asTensor);
  }
  try {
    return runIn(context, open ?? fn, inputs as readonly Tensor[]) as Tensor[];
  } catch (error) {
    throw withUserLine(error);
  }
}
