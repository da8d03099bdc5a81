// The language of test cases. A case says what to compute; the oracle records what TensorFlow answers.
import { Graph, type GraphTensor, type Operation } from '@tensorweave/graph-core';
import type { AttrsLike } from '@tensorweave/op-defs';
import { evaluateConstantOp } from '@tensorweave/runtime';
import {
  type DType,
  dtypeKind,
  formatDims,
  isTensor,
  type Scalar,
  sizeOf,
  type Tensor,
  type TensorValue,
  tensor,
} from '@tensorweave/tensor';

/** An input that reaches the graph through a placeholder, so that nothing is known of its value. */
export class Fed {
  constructor(
    readonly label: string,
    readonly make: (seed: number) => Tensor,
  ) {}
}

/** A fed input, an earlier result, or a constant. Bare numbers are int32 constants, as axes and shapes are. */
export type Input = Fed | GraphTensor | Tensor | TensorValue;

/** Adds an op and gives its outputs. Stateful ops and those on TF1 variables run in the order of these calls. */
export type AddOp = (type: string, inputs?: readonly Input[], attrs?: AttrsLike) => readonly GraphTensor[];

export interface Case {
  /** Unique in its family: the key of the recorded answer. */
  readonly label: string;
  readonly build: (add: AddOp, graph: Graph) => readonly GraphTensor[];
}

const describe = (value: unknown): string =>
  JSON.stringify(value, (_, item) =>
    typeof item === 'bigint' || (typeof item === 'number' && !Number.isFinite(item)) ? String(item) : item,
  );

const labelOf = (input: Input): string =>
  input instanceof Fed
    ? input.label
    : isTensor(input)
      ? `${input.dtype}${formatDims(input.dims)} ${describe(input)}`
      : describe(input);

/** One op. @example op('Sum', [f32([2, 3]), -1], { keep_dims: true }) */
export function op(type: string, inputs: readonly Input[], attrs?: AttrsLike): Case {
  const label = `${type}(${inputs.map(labelOf).join(', ')})${attrs ? ` ${describe(attrs)}` : ''}`;
  return { label, build: (add) => add(type, inputs, attrs) };
}

/** Several ops; `build` gives the tensors to check. */
export function program(label: string, build: Case['build']): Case {
  return { label, build };
}

/** A constant of any dtype. */
export function constant(value: TensorValue, dtype: DType, shape?: number[]): Tensor {
  return tensor(value, { dtype, shape });
}

/** A fed input with these values. */
export function fed(value: TensorValue, dtype: DType = 'float32', shape?: number[]): Fed {
  const given = constant(value, dtype, shape);
  return new Fed(`fed ${labelOf(given)}`, () => given);
}

/** A fed input of repeatable, arbitrary numbers or bools in `[low, high)`: by default [-3, 3), or [0, 6) if unsigned. */
export function any(dtype: DType, dims: number[], range?: [low: number, high: number]): Fed {
  const kind = dtypeKind(dtype);
  const [low, high] = range ?? (kind === 'uint' ? [0, 6] : [-3, 3]);
  return new Fed(`${dtype}${formatDims(dims)}${range ? ` in ${describe(range)}` : ''}`, (seed) => {
    // Park and Miller's generator.
    let state = 123_456_789 + 7919 * seed;
    const next = (): number => {
      state = (state * 48_271) % 2_147_483_647;
      return low + (state / 2_147_483_647) * (high - low);
    };
    const element = (): Scalar =>
      kind === 'float'
        ? next()
        : kind === 'complex'
          ? { re: next(), im: next() }
          : kind === 'bool'
            ? next() > 0
            : Math.floor(next());
    return tensor(Array.from({ length: sizeOf(dims) }, element), { dtype, shape: dims });
  });
}

export const f32 = (dims: number[], range?: [number, number]): Fed => any('float32', dims, range);

/** How much of a fed input's shape its placeholder declares. */
export const KNOWLEDGE = {
  full: (dims: readonly number[]) => dims,
  partial: (dims: readonly number[]) => dims.map((dim, axis) => (axis === 0 ? null : dim)),
  rank: (dims: readonly number[]) => dims.map(() => null),
  none: () => null,
};

export type Knowledge = keyof typeof KNOWLEDGE;

export interface BuiltCase {
  readonly graph: Graph;
  readonly fetches: readonly GraphTensor[];
  readonly feeds: Record<string, Tensor>;
}

export function buildCase({ build }: Case, knowledge: Knowledge): BuiltCase {
  const graph = new Graph({ evaluator: evaluateConstantOp });
  const feeds: Record<string, Tensor> = {};
  let lastEffect: Operation[] = [];

  function toGraphTensor(input: Input): GraphTensor {
    if (input instanceof Fed) {
      const value = input.make(Object.keys(feeds).length);
      const attrs = { dtype: value.dtype, shape: KNOWLEDGE[knowledge](value.dims) };
      const [placeholder] = graph.createOp('Placeholder', [], { attrs }).outputs;
      feeds[placeholder.name] = value;
      return placeholder;
    }
    if (typeof input === 'object' && 'op' in input) return input;
    const isNumbers =
      !isTensor(input) && [input as unknown].flat(8).every((item) => typeof item === 'number');
    const value = tensor(input, isNumbers ? { dtype: 'int32' } : {});
    return graph.createOp('Const', [], { attrs: { value } }).outputs[0];
  }

  const add: AddOp = (type, inputs = [], attrs = {}) => {
    const operands = inputs.map(toGraphTensor);
    const isEffect = graph.ops.get(type)?.isStateful || operands.some(({ dtype }) => dtype.endsWith('_ref'));
    const added = graph.createOp(type, operands, { attrs, controlInputs: isEffect ? lastEffect : [] });
    if (isEffect) lastEffect = [added];
    // Asking for the outputs of an op that has none checks its shapes, and a case may be one that is refused.
    return added.def?.outputs.length === 0 ? [] : added.outputs;
  };
  return { graph, fetches: build(add, graph), feeds };
}
