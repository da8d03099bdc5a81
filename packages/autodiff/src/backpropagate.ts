// Reverse-mode automatic differentiation over a Wengert list of steps. The tape, graph gradients and function bodies all use it.

import type { Operation } from '@tensorweave/graph-core';
import {
  baseDType,
  errorAt,
  type GraphDType,
  invalidArgument,
  isComplex,
  isFloating,
  TensorweaveError,
} from '@tensorweave/tensor';
import type { TensorHandle } from '@tensorweave/unified-api';
import {
  GradientContext,
  type InputGradient,
  type MaybeTensor,
  NOT_DIFFERENTIABLE,
  type Step,
} from './gradient.js';
import { gradientOf } from './gradient-of.js';
import type { GradientRegistry } from './registry.js';
import { addAll, dtypeOf } from './support/ops.js';

/** A tensor, and its initial cotangent (`grad_ys`). */
export type Seed = readonly [y: TensorHandle, dy: TensorHandle];

let passCount = 0;

const carriers = new Map<GraphDType, boolean>();

/** Integers, bools and strings carry no gradient. A handle may, as may the result of an op that we do not know. */
export function carriesGradient({ dtype }: TensorHandle): boolean {
  let carries = carriers.get(dtype);
  if (carries === undefined) {
    const base = baseDType(dtype);
    carries =
      base === 'unknown' || base === 'resource' || base === 'variant' || isFloating(base) || isComplex(base);
    carriers.set(dtype, carries);
  }
  return carries;
}

/** The op as it is now. One whose type is a function's name counts as a call. */
export function stepOf(operation: Operation): Step {
  const { type, inputs, attrs, graph, outputCount } = operation;
  const isDirectCall = operation.def !== undefined && !graph.ops.has(type);
  const outputs = outputCount > 0 ? operation.outputs : [];
  return {
    type: isDirectCall ? 'StatefulPartitionedCall' : type,
    inputs,
    outputs,
    attrs,
    operation,
    origin: operation,
  };
}

/** Activity analysis: the sources, and every tensor that depends on them differentiably. */
export function dependentsOf(
  sources: readonly TensorHandle[],
  steps: readonly Step[],
  registry: GradientRegistry,
): Set<TensorHandle> {
  const dependents = new Set(sources.filter(carriesGradient));
  const depends = (x: TensorHandle): boolean => dependents.has(x);
  // Iterates to a fixed point, for the back edges of TF1 loops.
  for (let hasLooped = true; hasLooped; ) {
    hasLooped = false;
    for (const step of steps) {
      const { type, inputs, outputs } = step;
      if (!inputs.some(depends) || gradientOf(step, registry) === NOT_DIFFERENTIABLE) continue;
      hasLooped ||= type.endsWith('NextIteration') && !depends(outputs[0]) && carriesGradient(outputs[0]);
      for (const y of outputs) if (carriesGradient(y)) dependents.add(y);
    }
  }
  return dependents;
}

/** Throws unless `dy` could be the gradient of `y`. */
export function checkGradient(dy: TensorHandle, y: TensorHandle, what: string): void {
  if (typeof dy?.dtype !== 'string')
    throw invalidArgument(`${what} must be a tensor or null, got ${String(dy)}`);
  if (y.dtype === 'resource' || (dtypeOf(dy) === dtypeOf(y) && dy.shape.isCompatibleWith(y.shape))) return;
  throw invalidArgument(`${what} must be ${dtypeOf(y)}${y.shape}, got ${dtypeOf(dy)}${dy.shape}`);
}

function inputGradients(c: GradientContext): MaybeTensor[] {
  const gradient = gradientOf(c.step, c.registry);
  if (typeof gradient !== 'function') {
    throw new TensorweaveError(
      'NOT_FOUND',
      `op "${c.type}" has no gradient; pass its result through stopGradient(), or add one with standardGradients.register()`,
    );
  }
  const result = gradient(c);
  const entries: readonly InputGradient[] = Array.isArray(result) ? result : [result];
  if (entries.length > c.inputs.length)
    throw invalidArgument(
      `expected at most ${c.inputs.length} gradients, one per input, got ${entries.length}`,
    );
  return entries.map((entry, i) => {
    const dx = !c.wanted[i] ? null : typeof entry === 'function' ? entry() : entry;
    if (dx !== null) checkGradient(dx, c.inputs[i], `the gradient of input ${i}`);
    return dx;
  });
}

function located({ type, operation }: Step, cause: unknown): Error {
  const details = operation?.createdAt ? `\n  the op was created at ${operation.createdAt}` : '';
  return errorAt(`gradient of ${operation ?? type}`, cause, { details });
}

/** The gradient of each source, or null where nothing flows. `steps` are in running order. Ops go to the current context. */
export function backpropagate(
  steps: readonly Step[],
  seeds: readonly Seed[],
  sources: readonly TensorHandle[],
  registry: GradientRegistry,
): MaybeTensor[] {
  const dependents = dependentsOf(sources, steps, registry);
  const pass = `backward_pass_${passCount++}`;
  const kept = new Set(sources);
  const terms = new Map<TensorHandle, TensorHandle[]>();

  function contribute(x: TensorHandle, dx: TensorHandle): void {
    const others = terms.get(x);
    if (others) others.push(dx);
    else terms.set(x, [dx]);
  }

  function total(x: TensorHandle): MaybeTensor {
    const parts = terms.get(x);
    if (!parts) return null;
    const sum = addAll(parts);
    if (kept.has(x)) terms.set(x, [sum]);
    else terms.delete(x);
    return sum;
  }

  for (const [y, dy] of seeds) if (dependents.has(y)) contribute(y, dy);
  for (let position = steps.length - 1; position >= 0; position--) {
    const step = steps[position];
    if (!step.outputs.some((y) => terms.has(y))) continue;
    const wanted = step.inputs.map((x) => dependents.has(x));
    if (!wanted.includes(true) || gradientOf(step, registry) === NOT_DIFFERENTIABLE) continue;
    try {
      const dxs = inputGradients(new GradientContext(step, step.outputs.map(total), wanted, registry, pass));
      for (const [i, dx] of dxs.entries()) if (dx) contribute(step.inputs[i], dx);
    } catch (cause) {
      throw located(step, cause);
    }
  }
  return sources.map(total);
}
