// Hands ops and functions to a context. A context of one's own only computes, so recorders are told from here.
import type { GraphFunction } from '@tensorweave/graph-core';
import { type AttrsLike, resolveAttrs, standardOps } from '@tensorweave/op-defs';
import { describe, invalidArgument, type Tensor } from '@tensorweave/tensor';
import { isPromiseLike } from '../synchronous.js';
import type { TensorHandle } from '../values.js';
import type { ExecutionContext } from './context.js';
import { callOpOf, takesFunctions } from './graph-functions.js';
import { recorded, substituteFor, withoutRecording } from './recording.js';
import { scope } from './scope.js';

export function executeIn(
  context: ExecutionContext,
  type: string,
  inputs: readonly TensorHandle[],
  attrs?: AttrsLike,
): readonly TensorHandle[] {
  if (context.recordsItsOps) return context.execute(type, inputs, attrs);
  const run = (): readonly Tensor[] => checkOutputs(type, context.execute(type, inputs, attrs));
  if (scope.recorders.length === 0) return run();
  const def = (context.graphOptions?.ops ?? standardOps).get(type);
  if (takesFunctions(def)) return run();
  const outputs = withoutRecording(run);
  const dtypes = inputs.map(({ dtype }) => dtype);
  const resolved = def ? resolveAttrs(def, dtypes, attrs) : { ...(attrs as object) };
  return recorded(type, resolved, inputs as readonly Tensor[], outputs);
}

/** Runs a function at once. Recorders see it as one call op. */
export function runIn(
  context: ExecutionContext,
  fn: GraphFunction,
  inputs: readonly Tensor[],
): readonly Tensor[] {
  if (scope.recorders.length === 0) return checkOutputs(fn.name, context.runFunction(fn, inputs));
  const { type } = callOpOf(fn);
  const substituted = substituteFor({ type, inputs, functions: { f: fn } });
  if (substituted) return substituted;
  const outputs = withoutRecording(() => runIn(context, fn, inputs));
  const [Tin, Tout] = [inputs, outputs].map((tensors) => tensors.map(({ dtype }) => dtype));
  return recorded(type, { f: { name: fn.name, attrs: {} }, Tin, Tout }, inputs, outputs, () => fn);
}

export function checkOutputs(what: string, outputs: unknown): readonly Tensor[] {
  if (Array.isArray(outputs)) return outputs;
  if (!isPromiseLike(outputs))
    throw invalidArgument(`${what}: the context must give an array of tensors, got ${describe(outputs)}`);
  Promise.resolve(outputs).catch(() => {});
  throw invalidArgument(
    `${what}: the context gave a promise, but ops are synchronous. Trace the code, and await runOpByOp. ` +
      'The test utilities do that for a context whose execute is declared async, or with useFunction',
  );
}
