// Records the ops that depend on watched tensors, in either context, for backpropagation.
import { declaredGradientOf, isGraphTensor, type Operation } from '@tensorweave/graph-core';
import { type FunctionRef, traitsOf } from '@tensorweave/op-defs';
import type { Tensor } from '@tensorweave/tensor';
import {
  callFunction,
  type FunctionalOp,
  isTracing,
  type OpRecorder,
  type RecordedOp,
  type TensorHandle,
  Variable,
  withRecorder,
} from '@tensorweave/unified-api';
import { backpropagate, carriesGradient, type Seed, stepOf } from './backpropagate.js';
import { replayable } from './calls/forward.js';
import type { GradientContext, MaybeTensor, Step } from './gradient.js';
import type { GradientRegistry } from './registry.js';
import { run } from './support/ops.js';

export class Recording implements OpRecorder {
  readonly #watchesVariables: boolean;
  readonly #steps: Step[] = [];
  /** A traced op stands for all its outputs, since a call or loop may gain more. */
  readonly #tracked = new Set<TensorHandle | Operation>();
  /** One handle for each variable, of which there may be several. */
  readonly #handles = new Map<unknown, TensorHandle>();

  /** `watchesVariables`: whether a trainable variable is watched as soon as an op uses it. */
  constructor(watchesVariables = false) {
    this.#watchesVariables = watchesVariables;
  }

  /** The variables that are watched, in the order of their first use. */
  get variables(): Variable[] {
    return [...new Set(this.#handles.values())].flatMap(
      (handle) => (this.#tracked.has(handle) && Variable.ofHandle(handle)) || [],
    );
  }

  watch(x: TensorHandle): void {
    this.#tracked.add(this.#canonical(x));
  }

  record({ type, attrs, inputs, outputs, operation, getFunction }: RecordedOp): void {
    if (!outputs.some(carriesGradient) || !this.#tracksAny(inputs)) return;
    if (operation) this.#tracked.add(operation);
    else for (const y of outputs) this.#tracked.add(y);
    const callee =
      !operation && traitsOf(type).functional === 'call' ? getFunction(attrs.f as FunctionRef) : undefined;
    const canonical = inputs.map((x) => this.#canonical(x));
    this.#steps.push({ type, attrs, inputs: canonical, outputs, operation, functions: callee && [callee] });
  }

  /** A call that runs now must keep what its gradient will need. A traced one can be extended when that is asked for. */
  substitute({ inputs, functions: { f } }: FunctionalOp): readonly Tensor[] | undefined {
    if (isTracing() || !f || !this.#tracksAny(inputs) || declaredGradientOf(f)) return undefined;
    const forward = replayable(f);
    return forward === f ? undefined : callFunction(forward, inputs).slice(0, f.outputs.length);
  }

  /** The gradient of each source; null for one that was not watched. */
  gradients(
    seeds: readonly Seed[],
    sources: readonly TensorHandle[],
    registry: GradientRegistry,
  ): MaybeTensor[] {
    const steps = this.#steps.map((step) =>
      step.operation ? { ...stepOf(step.operation), inputs: step.inputs } : step,
    );
    const canonical = sources.map((x) => this.#canonical(x));
    const watched = canonical.filter((x) => this.#isTracked(x));
    const gradients = backpropagate(steps, seeds, watched, registry);
    const bySource = new Map(watched.map((x, i) => [x, gradients[i]]));
    return canonical.map((x) => bySource.get(x) ?? null);
  }

  #canonical(x: TensorHandle): TensorHandle {
    if (x.dtype !== 'resource') return x;
    const variable = isGraphTensor(x) ? x : x.values[0];
    if (!this.#handles.has(variable)) this.#handles.set(variable, this.#aliasOf(x) ?? x);
    return this.#handles.get(variable) as TensorHandle;
  }

  /**
   * The handle of a variable that a traced function both was passed and closes over. Asking ties the trace to the
   * variables of this call, so only two that could be the same are compared.
   */
  #aliasOf(handle: TensorHandle): TensorHandle | undefined {
    const variable = isTracing() ? Variable.ofHandle(handle) : undefined;
    if (!variable) return undefined;
    const graphOf = (x: TensorHandle): unknown => isGraphTensor(x) && x.graph;
    return [...this.#handles.values()].find((known) => {
      const other = graphOf(known) === graphOf(handle) ? undefined : Variable.ofHandle(known);
      return other?.spec.equals(variable.spec) && other.original === variable.original;
    });
  }

  #isTracked(x: TensorHandle): boolean {
    return this.#tracked.has(x) || (isGraphTensor(x) && this.#tracked.has(x.op));
  }

  #tracksAny(inputs: readonly TensorHandle[]): boolean {
    let found = false;
    for (const x of inputs) {
      if (this.#watchesVariables && x.dtype === 'resource' && Variable.ofHandle(x)?.trainable) this.watch(x);
      found ||= this.#isTracked(this.#canonical(x));
    }
    return found;
  }
}

/** The gradient of an op, taken through a `formula` that computes its first outputs with other ops. */
export function throughFormula(
  { inputs, dys, wanted, registry }: GradientContext<unknown>,
  formula: (inputs: TensorHandle[]) => readonly TensorHandle[],
): MaybeTensor[] {
  const recording = new Recording();
  // One tensor may be several of the inputs, each of which needs its own gradient.
  const xs = inputs.map((x) => run('Identity', [x]));
  for (const [i, x] of xs.entries()) if (wanted[i]) recording.watch(x);
  const ys = withRecorder(recording, () => formula(xs));
  const seeds = ys.flatMap((y, i): Seed[] => (dys[i] ? [[y, dys[i]]] : []));
  return recording.gradients(seeds, xs, registry);
}
