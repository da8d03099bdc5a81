// What a shape function may ask about the node that it is given.
import type { HandleData } from '@tensorweave/handle-data';
import type { Attrs, FunctionRef } from '@tensorweave/op-defs';
import {
  type Dim,
  formatDims,
  type GraphDType,
  invalidArgument,
  type Tensor,
  TensorShape,
  type TypedArray,
} from '@tensorweave/tensor';
import { withRank } from './vocabulary.js';

/** What inference knows about one tensor. */
export interface TensorFacts {
  readonly shape: TensorShape;
  /** For a resource or variant: what the handle points at. */
  readonly handleData?: HandleData | undefined;
}

/** What is known about an input. Values are asked for only by the shape functions that need them. */
export interface InputFacts extends TensorFacts {
  readonly dtype: GraphDType;
  value?(): Tensor | undefined;
  /** The elements of an integer scalar or vector, with null for each that is unknown. */
  partialValue?(): readonly (number | null)[] | undefined;
}

/** A node, as far as inference is concerned. It need not be in a graph. */
export interface InferenceNode<A = Attrs> {
  readonly op: string;
  readonly attrs: A;
  readonly inputs: readonly InputFacts[];
  /** Undefined for an op with no signature, whose shape function then decides. */
  readonly outputCount: number | undefined;
  /** Asks only for what is certain. By default a function may make the few assumptions that TensorFlow's does. */
  readonly certain?: boolean;
  /** What a function's body says of its results, given its arguments; undefined if the body is absent. */
  inferFunction?(fn: FunctionRef, inputs: readonly TensorFacts[]): readonly TensorFacts[] | undefined;
}

/** Longer vectors are data, not shapes or axes; an unknown one is not spelled out. */
const MAX_PARTIAL_LENGTH = 256;

/** The argument of a shape function. A negative input index counts from the end. */
export class InferenceContext<A = Attrs> {
  readonly op: string;
  readonly attrs: A;

  constructor(private readonly node: InferenceNode<A>) {
    this.op = node.op;
    this.attrs = node.attrs;
  }

  /** The shapes of all inputs. */
  get inputs(): TensorShape[] {
    return this.node.inputs.map((input) => input.shape);
  }

  get outputCount(): number {
    return this.node.outputCount ?? 1;
  }

  /** Whether to take for granted what TensorFlow does, which is usual but not certain. */
  get mayAssume(): boolean {
    return !this.node.certain;
  }

  input(index: number): TensorShape {
    return this.at(index).shape;
  }

  dtype(index: number): GraphDType {
    return this.at(index).dtype;
  }

  handleData(index: number): HandleData | undefined {
    return this.at(index).handleData;
  }

  /** An input's shape and handle data, to be returned for an output that passes it on. */
  facts(index: number): TensorFacts {
    const { shape, handleData } = this.at(index);
    return { shape, handleData };
  }

  /** The inputs from `start` on, as arguments for `inferFunction`, whose body can then see their values too. */
  arguments(start = 0): readonly InputFacts[] {
    return this.node.inputs.slice(start);
  }

  /** An input's value, if it is known before the graph runs. */
  constant(index: number): Tensor | undefined {
    return this.at(index).value?.();
  }

  /** The elements of an integer input, in row-major order, if all are known. */
  ints(index: number): number[] | undefined {
    const value = this.constant(index);
    if (value) return Array.from<number | bigint, number>(value.values as TypedArray, Number);
    const partial = this.at(index).partialValue?.();
    return partial?.every((item) => item !== null) ? [...partial] : undefined;
  }

  /** The one element of an integer input, if it is known. */
  int(index: number): number | undefined {
    const { size } = this.input(index);
    if (size !== null && size !== 1)
      throw invalidArgument(`input ${index} must have one element, got shape ${this.input(index)}`);
    return this.ints(index)?.[0];
  }

  /** The elements of an integer input, with null for each that is unknown; undefined if even their count is. */
  partialInts(index: number): readonly (number | null)[] | undefined {
    const known = this.ints(index) ?? this.at(index).partialValue?.();
    const { size } = this.input(index);
    return (
      known ?? (size === null || size > MAX_PARTIAL_LENGTH ? undefined : new Array<Dim>(size).fill(null))
    );
  }

  /** The shape that an integer vector input holds, as for `Fill`. -1 stands for an unknown dim. */
  inputAsShape(index: number): TensorShape {
    withRank(this.input(index), 1, 'a shape');
    const dims = this.partialInts(index) ?? null;
    if (dims?.some((dim) => dim !== null && dim < -1))
      throw invalidArgument(`a shape cannot be ${formatDims(dims)}`);
    return new TensorShape(dims);
  }

  /** What a function's body says of its results, given its arguments; undefined if the body is absent. */
  inferFunction(fn: FunctionRef, inputs: readonly TensorFacts[]): readonly TensorFacts[] | undefined {
    return this.node.inferFunction?.(fn, inputs);
  }

  private at(index: number): InputFacts {
    const input = this.node.inputs.at(index);
    if (!input) throw invalidArgument(`there is no input ${index}: the node has ${this.node.inputs.length}`);
    return input;
  }
}
