// The backward function of a call. It rematerializes (replays) the body's pure ops and backpropagates through them.
// Where both are inlined, common subexpression elimination merges the replay with the forward pass.
import {
  type GraphFunction,
  type GraphTensor,
  type Operation,
  topologicalOrder,
} from '@tensorweave/graph-core';
import { type DType, TensorShape, TensorweaveError } from '@tensorweave/tensor';
import { callFunction, type TensorHandle } from '@tensorweave/unified-api';
import { backpropagate, type Seed, stepOf } from '../backpropagate.js';
import type { MaybeTensor, Step } from '../gradient.js';
import type { GradientRegistry } from '../registry.js';
import { dtypeOf } from '../support/ops.js';
import { Draft, type Facts } from './draft.js';
import { isLoop } from './forward.js';
import { FunctionMemo } from './memo.js';
import { functionsOf, hasState } from './state.js';

/** What is asked of a function's gradient. */
export interface Request {
  /** For each input, whether its gradient is wanted. */
  readonly wanted: readonly boolean[];
  /** For each output, the dtype of the gradient that reaches it, or null. */
  readonly dyTypes: readonly (DType | null)[];
  readonly registry: GradientRegistry;
}

export interface Backward {
  readonly fn: GraphFunction;
  /** For each parameter, its place among the forward function's inputs, then its outputs, then their gradients. */
  readonly takes: readonly number[];
  /** For each input of the forward function, the result of `fn` that is its gradient, if one flows. */
  readonly results: readonly (GraphTensor | null)[];
}

/** The dtypes of the gradients of the first `count` outputs. */
export function dyTypesOf(dys: readonly MaybeTensor[], count: number): (DType | null)[] {
  return Array.from({ length: count }, (_, i) => (dys[i] ? dtypeOf(dys[i]) : null));
}

/** What is known of the gradient of `x`. That of a handle has its variable's shape. */
export function gradientFacts(x: Facts, dtype: DType): Facts {
  return { dtype, shape: x.dtype === 'resource' ? TensorShape.UNKNOWN : x.shape };
}

/** The body's ops over again in `draft`, with what `given` has in place of parameters and residuals. */
function replay(fn: GraphFunction, draft: Draft, given: Map<GraphTensor, GraphTensor>): Step[] {
  const replayed = (tensor: GraphTensor): GraphTensor => given.get(tensor) as GraphTensor;
  const parameters = new Set(fn.inputs.map(({ op }) => op));

  function replayStateful(op: Operation, inputs: GraphTensor[]): Step {
    const outputs = op.outputs.map((y) => given.get(y) ?? draft.placeholder(y));
    for (const [i, y] of op.outputs.entries())
      given.set(y, y.dtype === 'resource' && isLoop(op.type) ? inputs[i] : outputs[i]);
    return {
      type: stepOf(op).type,
      attrs: op.attrs,
      inputs,
      outputs,
      origin: op,
      functions: functionsOf(op),
    };
  }

  const steps: Step[] = [];
  for (const op of topologicalOrder(fn.outputs.map((y) => y.op))) {
    if (parameters.has(op) || op.outputCount === 0) continue;
    const inputs = op.inputs.map(replayed);
    if (hasState(op)) {
      steps.push(replayStateful(op, inputs));
      continue;
    }
    const copy = draft.graph.copyOp(op, inputs);
    for (const [i, y] of op.outputs.entries()) given.set(y, copy.outputs[i]);
    steps.push(stepOf(copy));
  }
  return steps;
}

function makeBackward(fn: GraphFunction, { wanted, dyTypes, registry }: Request): Backward {
  const draft = new Draft(fn, 'replay');
  const inputs = fn.inputs.map((x) => draft.addParameter(x));
  const outputs = fn.outputs.map((y) => draft.addParameter(y));
  const dys = fn.outputs.map((y, i) => draft.addParameter(dyTypes[i] ? gradientFacts(y, dyTypes[i]) : y));

  // Of equal outputs the last counts, since a loop keeps only those after its own variables.
  const given = new Map(fn.outputs.map((y, i) => [y, outputs[i]]));
  for (const [i, x] of fn.inputs.entries()) given.set(x, inputs[i]);
  const steps = replay(fn, draft, given);
  const seeds = fn.outputs.flatMap((y, i): Seed[] =>
    dyTypes[i] ? [[given.get(y) as GraphTensor, dys[i]]] : [],
  );

  let flows: boolean[] = [];
  draft.addOutputs(() => {
    const sources = inputs.filter((_, i) => wanted[i]);
    const dxs = backpropagate(steps, seeds, sources, registry);
    flows = inputs.map((x) => Boolean(dxs[sources.indexOf(x)]));
    return dxs.filter((dx) => dx !== null);
  });

  const roots = [...draft.outputs.map(({ op }) => op), ...draft.graph.operations.filter(hasState)];
  const pruned = Draft.copyOf({ ...draft, name: fn.name }, 'backward', roots);
  if (pruned.graph.operations.filter((op) => op.is('Placeholder')).length > pruned.inputs.length) {
    throw new TensorweaveError(
      'UNIMPLEMENTED',
      `the gradient of function "${fn.name}" needs a variable that the function chooses or creates; pass it as an argument`,
    );
  }
  let next = 0;
  return {
    fn: pruned.finish(),
    takes: draft.inputs.flatMap(({ op }, place) => (pruned.hasCopied(op) ? [place] : [])),
    results: flows.map((flow) => (flow ? pruned.outputs[next++] : null)),
  };
}

const backwards = new WeakMap<GradientRegistry, FunctionMemo<Backward>>();

/** The gradient of a function that is replayable. */
export function backwardOf(fn: GraphFunction, request: Request): Backward {
  const { wanted, dyTypes, registry } = request;
  const memo = backwards.get(registry) ?? new FunctionMemo<Backward>();
  backwards.set(registry, memo);
  return memo.get(fn, `${registry.version} ${wanted.map(Number).join('')} ${dyTypes}`, () =>
    makeBackward(fn, request),
  );
}

/** Calls a gradient in the current context. `valueAt` gives the tensor for each place that it takes. */
export function callBackward(
  { fn, takes, results }: Backward,
  valueAt: (place: number) => TensorHandle,
): MaybeTensor[] {
  const dxs = fn.outputs.length > 0 ? callFunction(fn, takes.map(valueAt)) : [];
  let next = 0;
  return results.map((result) => result && dxs[next++]);
}

/** The values that a gradient's places stand for. */
export function placesOf(
  inputs: readonly TensorHandle[],
  outputs: readonly TensorHandle[],
  dys: readonly MaybeTensor[],
): TensorHandle[] {
  return [...inputs, ...outputs, ...dys] as TensorHandle[];
}
