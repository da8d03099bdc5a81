// What a rule sees of the operator that it converts.
import { type GraphTensor, knownShape } from '@tensorweave/graph-core';
import { type Dim, isFloating, type Tensor } from '@tensorweave/tensor';
import { corrupt, unsupported } from '../errors.js';
import { storedConstant } from '../file/constants.js';
import type { Union } from '../file/flatbuffer.js';
import type { Operator } from '../file/model.js';
import type { TensorInfo } from '../file/tensor-info.js';
import { Activation, activate, boundsOf } from '../graph/activation.js';
import type { Builder } from '../graph/builder.js';
import type { Body } from '../graph/control-flow.js';
import { fromStored, gridOf, quantize, scaled, scaleOf, toStored } from '../graph/quantization.js';
import type { Values } from './values.js';

/** An output that is already in the form in which its tensor is held. */
export interface Held {
  readonly held: GraphTensor;
}

export const held = (value: GraphTensor): Held => ({ held: value });

/** Converts the subgraphs that an operator names. Their inputs and outputs are as TFLite stores them. */
export interface Callees {
  /** As the body of a function. */
  body(index: number): Body;
  /** In place of the operator. */
  inline(index: number, args: readonly GraphTensor[]): readonly GraphTensor[];
  /** As what runs once, when the model is loaded. */
  initializer(index: number): void;
  /** Whether the operator itself is part of such a subgraph. */
  readonly isInitializing: boolean;
}

export class Operands {
  readonly options: Union;

  constructor(
    readonly operator: Operator,
    readonly values: Values,
    readonly callees: Callees,
  ) {
    this.options = operator.options;
  }

  /** The index of each input. */
  get all(): number[] {
    return [...this.operator.inputs.keys()];
  }

  has(input: number): boolean {
    return this.operator.inputs[input] !== undefined;
  }

  info(input: number): TensorInfo {
    const info = this.operator.inputs[input];
    if (!info) throw corrupt(`it lacks input ${input}`);
    return info;
  }

  outputInfo(output = 0): TensorInfo {
    const info = this.operator.outputs[output];
    if (!info) throw corrupt(`it lacks output ${output}`);
    return info;
  }

  /** The numbers that an input stands for. */
  real(input: number): GraphTensor {
    return this.values.real(this.info(input));
  }

  /** The same in float32, also for a bias of 32 or 64 bits. */
  weights(input: number): GraphTensor {
    return this.values.weights(this.info(input));
  }

  /** `real(input)` divided by `scale(input)`, which costs nothing. */
  steps(input: number): GraphTensor {
    return this.values.held(this.info(input));
  }

  scale(input: number): number {
    return scaleOf(this.info(input));
  }

  /** An input as TFLite stores it. */
  stored(input: number): GraphTensor {
    return toStored(this.#b, this.steps(input), this.info(input));
  }

  /** An input whose stored elements are copied to the first output, in the form in which that is held. */
  copied(input: number): GraphTensor {
    const [from, to] = [this.info(input), this.outputInfo()];
    if (isFloating(to.dtype)) return this.real(input);
    if (gridOf(from)?.zeroPoint === gridOf(to)?.zeroPoint) return this.steps(input);
    return fromStored(this.#b, toStored(this.#b, this.steps(input), from, 'float32'), to);
  }

  /** An input of one element, which TFLite takes in any rank. */
  scalar(input: number, value = this.real(input)): GraphTensor {
    return knownShape(value).rank === 0 ? value : this.#b.op('Reshape', [value, []]);
  }

  /** Undefined unless the input is a constant. */
  constant(input: number): Tensor | undefined {
    const source = this.values.sourceOf(this.info(input));
    return source && storedConstant(source);
  }

  /** From inference. The file gives only the rank, since old ones do not mark each dim that is dynamic. */
  dims(input: number): readonly Dim[] {
    const info = this.info(input);
    if (this.values.sourceOf(info) || info.isVariable) return info.dims;
    return knownShape(this.steps(input)).dims ?? info.dims.map(() => null);
  }

  /** For a dim that weights fix, such as the channels, on which the file can be trusted. */
  fixedDim(input: number, axis: number): number {
    const dim = this.dims(input)[axis] ?? this.info(input).signature?.[axis];
    if (typeof dim === 'number') return dim;
    throw unsupported(`an unknown size for axis ${axis} of input ${input}`);
  }

  fixedDims(input: number, rank: number): number[] {
    const dims = this.dims(input);
    if (dims.length !== rank) throw corrupt(`input ${input} has rank ${dims.length}, not ${rank}`);
    return dims.map((_, axis) => this.fixedDim(input, axis));
  }

  /** The output whose real value is `activation(x * scale)`. */
  result(x: GraphTensor, { scale = 1, activation = Activation.NONE as number, output = 0 } = {}): Held {
    const info = this.outputInfo(output);
    const bounds = boundsOf(activation);
    const isQuantized = info.quantization.length > 0 && x.dtype === 'float32';
    if (isQuantized && bounds) return held(quantize(this.#b, x, info, scale, bounds));
    const real = activate(this.#b, scaled(this.#b, x, scale), activation);
    if (isQuantized) return held(quantize(this.#b, real, info));
    return gridOf(info) ? this.fromStored(real, output) : held(real);
  }

  /** The output that TFLite would store as `x`. */
  fromStored(x: GraphTensor, output = 0): Held {
    return held(fromStored(this.#b, x, this.outputInfo(output)));
  }

  get #b(): Builder {
    return this.values.b;
  }
}
