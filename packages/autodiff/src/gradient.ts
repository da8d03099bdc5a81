// The contract of an op's gradient, which is its vector-Jacobian product (VJP).
import type { GraphFunction, Operation } from '@tensorweave/graph-core';
import type { Attrs, OpAttrs, OpName } from '@tensorweave/op-defs';
import type { TensorHandle } from '@tensorweave/unified-api';
import type { GradientRegistry } from './registry.js';
import { zerosLike } from './support/shapes.js';

export type MaybeTensor = TensorHandle | null;

/** An op that has run, or that is in a graph. */
export interface Step<A = Attrs> {
  readonly type: string;
  readonly inputs: readonly TensorHandle[];
  readonly outputs: readonly TensorHandle[];
  readonly attrs: A;
  /** The op in its graph. Absent if it has run already, or is only being replayed. */
  readonly operation?: Operation | undefined;
  /** The node whose attrs may name a gradient: `operation`, or the op that is being replayed. */
  readonly origin?: Operation | undefined;
  /** The functions that a call, branch or loop runs, for a step with no `operation`. */
  readonly functions?: readonly GraphFunction[] | undefined;
}

/** What a gradient is told: the forward op, and the gradients that have reached its outputs. */
export class GradientContext<A = Attrs> implements Step<A> {
  readonly type: string;
  readonly inputs: readonly TensorHandle[];
  readonly outputs: readonly TensorHandle[];
  readonly attrs: A;

  /** @internal */
  constructor(
    /** @internal */
    readonly step: Step<A>,
    /** The gradient of each output; null where nothing flows. At least one is a tensor. */
    readonly dys: readonly (TensorHandle | null)[],
    /** For each input, whether its gradient is asked for. */
    readonly wanted: readonly boolean[],
    /** The gradients in use, for an op that has others inside it. */
    readonly registry: GradientRegistry,
    /** @internal A name that all steps of one backward pass share, and no other pass has. */
    readonly pass: string,
  ) {
    this.type = step.type;
    this.inputs = step.inputs;
    this.outputs = step.outputs;
    this.attrs = step.attrs;
  }

  /** The gradient of the first output. */
  get dy(): TensorHandle {
    return this.dys[0] ?? zerosLike(this.outputs[0]);
  }

  /** `dys`, with zeros where nothing flows. */
  get filledDys(): TensorHandle[] {
    return this.outputs.map((y, i) => this.dys[i] ?? zerosLike(y));
  }
}

/** The gradient of one input. A function is called only if that input's gradient is wanted; null means none. */
export type InputGradient = TensorHandle | (() => TensorHandle | null) | null;

/**
 * Gives the gradients of an op's inputs in order, each with its input's dtype and shape. Inputs left off the end get
 * none, and one gradient needs no array. It is written with op functions, so it serves eager and traced code alike.
 *
 * @example const exp: Gradient = ({ dy, outputs: [y] }) => mul(dy, y);
 */
export type Gradient<A = Attrs> = (c: GradientContext<A>) => TensorHandle | readonly InputGradient[];

/** The entry of an op that gradients stop at, such as `Floor`. Reaching an op with no entry at all is an error. */
export const NOT_DIFFERENTIABLE = 'not differentiable';

export type GradientEntry<A = Attrs> = Gradient<A> | typeof NOT_DIFFERENTIABLE;

/** The gradients of a family of ops. Each sees its own op's attrs, typed. */
export type GradientTable = { readonly [Op in OpName]?: GradientEntry<OpAttrs[Op]> };
