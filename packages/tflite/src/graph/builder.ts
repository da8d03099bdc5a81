// Adds TensorFlow ops to a graph or to the body of a function.
import {
  type BareGraph,
  type GraphTensor,
  isGraphTensor,
  type Operation,
  validName,
} from '@tensorweave/graph-core';
import type { OpAttrsLike, OpName } from '@tensorweave/op-defs';
import { type DType, isTensor, type ShapeLike, type Tensor, tensor } from '@tensorweave/tensor';

/** A number takes the dtype of the op's first input, and an array is int32. */
export type Input = GraphTensor | Tensor | number | readonly number[] | readonly (readonly number[])[];

/** A scalar for an axis or a count. */
export const int = (value: number): Tensor => tensor(value, { dtype: 'int32' });

const MAX_NAME_LENGTH = 160;

/** The converter joins the names of the ops that it fuses with semicolons. */
export const opNameFor = (name: string): string =>
  validName(name.slice(0, MAX_NAME_LENGTH).split(';')[0].replace(/\/+$/, '')) || 'tensor';

export class Builder {
  /** What the names of new ops start with. */
  scope = '';
  /** Stateful ops run in the order in which they are added, as TFLite's operators do. */
  lastEffect: Operation | undefined;
  /** The parameter that stands for each tensor of `outer` that the body uses. */
  readonly captures = new Map<GraphTensor, GraphTensor>();

  constructor(
    readonly graph: BareGraph,
    readonly createGraph: () => BareGraph,
    private readonly outer?: Builder,
  ) {}

  /** For a function that an op of this graph calls. It may use this graph's tensors. */
  body(): Builder {
    return new Builder(this.createGraph(), this.createGraph, this);
  }

  /** Adds an op, and gives its first output. */
  op<Op extends OpName>(type: Op, inputs: readonly Input[], attrs?: OpAttrsLike<Op>): GraphTensor {
    return this.ops(type, inputs, attrs)[0];
  }

  ops<Op extends OpName>(type: Op, given: readonly Input[], attrs?: OpAttrsLike<Op>): readonly GraphTensor[] {
    const like = given.find(isGraphTensor)?.dtype as DType | undefined;
    const inputs = given.map((input) => this.#tensorFor(input, like));
    const isStateful = this.graph.ops.get(type)?.isStateful;
    const controlInputs = isStateful ? this.effects() : [];
    const op = this.graph.createOp(type, inputs, { name: this.scope + type, attrs, controlInputs });
    if (isStateful) this.lastEffect = op;
    return op.outputs;
  }

  constant(value: Tensor, name = `${this.scope}Const`): GraphTensor {
    return this.graph.createOp('Const', [], { name, attrs: { value, dtype: value.dtype } }).outputs[0];
  }

  placeholder(name: string, dtype: DType, shape: ShapeLike): GraphTensor {
    return this.graph.createOp('Placeholder', [], { name, attrs: { dtype, shape } }).outputs[0];
  }

  /** A value that is there only once all the effects so far have happened. */
  output(name: string, value: GraphTensor): GraphTensor {
    return this.graph.createOp('Identity', [this.own(value)], { name, controlInputs: this.effects() })
      .outputs[0];
  }

  effects(): Operation[] {
    return this.lastEffect ? [this.lastEffect] : [];
  }

  /** The tensor itself, or the parameter that captures it from an enclosing graph. */
  own(value: GraphTensor): GraphTensor {
    if (value.graph === this.graph || !this.outer) return value;
    const outside = this.outer.own(value);
    const parameter = this.captures.get(outside) ?? this.parameterLike(outside);
    this.captures.set(outside, parameter);
    return parameter;
  }

  parameterLike(value: GraphTensor, shape: ShapeLike = null): GraphTensor {
    return this.placeholder(opNameFor(value.op.name), value.dtype as DType, shape);
  }

  #tensorFor(input: Input, like: DType | undefined): GraphTensor {
    if (isGraphTensor(input)) return this.own(input);
    if (isTensor(input)) return this.constant(input);
    return this.constant(tensor(input, { dtype: typeof input === 'number' ? like : 'int32' }));
  }
}
