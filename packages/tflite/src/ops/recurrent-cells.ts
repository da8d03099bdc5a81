// One step of each recurrent operator, on real values.
import type { GraphTensor } from '@tensorweave/graph-core';
import type { Operands } from '../convert/operands.js';
import { activate } from '../graph/activation.js';
import { type Builder, int } from '../graph/builder.js';
import type { ScanStep } from '../graph/control-flow.js';
import { gridOf, quantize, scaled } from '../graph/quantization.js';

export interface Cell {
  /** The indices of the inputs that are its state. */
  readonly state: readonly number[];
  readonly hasAuxiliaryWeights: boolean;
  /** The part of a step that does not depend on the state. */
  project(input: GraphTensor, auxiliary?: GraphTensor): GraphTensor;
  readonly step: ScanStep;
}

export const LSTM_OPS = ['BatchMatMulV2', 'MatMul', 'Mean', 'Rsqrt', 'Sigmoid', 'Square'] as const;

const LAYER_NORM_EPSILON = 1e-8;

/** A real value, rounded as the state that is this input would keep it. */
export function keptAs(b: Builder, x: Operands, input: number, real: GraphTensor): GraphTensor {
  const info = x.info(input);
  return gridOf(info) ? scaled(b, quantize(b, real, info), x.scale(input)) : real;
}

const product = (b: Builder, rows: GraphTensor, weights: GraphTensor): GraphTensor =>
  b.op('MatMul', [rows, weights], { transpose_b: true });

function projection(
  b: Builder,
  weights: GraphTensor,
  bias?: GraphTensor,
  auxiliaryWeights?: GraphTensor,
): Cell['project'] {
  const times = (input: GraphTensor, matrix: GraphTensor): GraphTensor =>
    b.op('BatchMatMulV2', [input, matrix], { adj_y: true });
  return (input, auxiliary) => {
    const sum = bias ? b.op('AddV2', [times(input, weights), bias]) : times(input, weights);
    return auxiliary && auxiliaryWeights ? b.op('AddV2', [sum, times(auxiliary, auxiliaryWeights)]) : sum;
  };
}

/** From input `first` on come the weights, the recurrent weights, the bias and the state. */
export function rnnCell(b: Builder, x: Operands, first: number, activation: number, auxiliary = -1): Cell {
  const recurrent = x.weights(first + 1);
  return {
    state: [first + 3],
    hasAuxiliaryWeights: x.has(auxiliary),
    project: projection(
      b,
      x.weights(first),
      x.weights(first + 2),
      x.has(auxiliary) ? x.weights(auxiliary) : undefined,
    ),
    step: (inner, item, [hidden]) => [
      activate(inner, inner.op('AddV2', [product(inner, hidden, recurrent), item]), activation),
    ],
  };
}

/** Where each run of an LSTM's inputs starts. */
interface LstmInputs {
  /** Weights of the input (4 gates), recurrent weights (4), peepholes (3), biases (4), projection and its bias. */
  readonly weights: number;
  /** The output, then the cell. */
  readonly state: number;
  readonly norms?: number;
  readonly auxiliary?: number;
}

interface LstmOptions {
  readonly activation: number;
  readonly cellClip: number;
  readonly projectionClip: number;
}

const [INPUT_GATE, FORGET_GATE, CELL_GATE, OUTPUT_GATE] = [0, 1, 2, 3];

function normalized(b: Builder, value: GraphTensor): GraphTensor {
  const mean = (of: GraphTensor): GraphTensor => b.op('Mean', [of, [-1]], { keep_dims: true });
  const centred = b.op('Sub', [value, mean(value)]);
  return b.op('Mul', [
    centred,
    b.op('Rsqrt', [b.op('AddV2', [mean(b.op('Square', [centred])), LAYER_NORM_EPSILON])]),
  ]);
}

const clipped = (b: Builder, value: GraphTensor, limit: number): GraphTensor =>
  limit > 0 ? b.op('ClipByValue', [value, -limit, limit]) : value;

export function lstmCell(b: Builder, x: Operands, at: LstmInputs, options: LstmOptions): Cell {
  const optional = (input: number): GraphTensor | undefined => (x.has(input) ? x.weights(input) : undefined);
  const [recurrentAt, peepholesAt, biasesAt, projectionAt] = [4, 8, 11, 15].map(
    (offset) => at.weights + offset,
  );
  // With no input gate, its place is taken by one less the forget gate (CIFG).
  const gates = [INPUT_GATE, FORGET_GATE, CELL_GATE, OUTPUT_GATE].slice(x.has(at.weights) ? 0 : 1);
  const joined = (first: number): GraphTensor =>
    b.op('ConcatV2', [...gates.map((gate) => x.weights(first + gate)), int(0)]);
  const hasAll = (first?: number): first is number => first !== undefined && x.has(first + FORGET_GATE);

  const recurrent = joined(recurrentAt);
  const isDiagonal = x.dims(recurrentAt + FORGET_GATE).length === 1;
  const peepholes = [optional(peepholesAt), optional(peepholesAt + 1), undefined, optional(peepholesAt + 2)];
  const { norms: normsAt, auxiliary } = at;
  const norms = hasAll(normsAt)
    ? gates.map((gate) => [x.weights(normsAt + gate), x.weights(biasesAt + gate)])
    : undefined;
  const [projectionWeights, projectionBias] = [optional(projectionAt), optional(projectionAt + 1)];

  const step: ScanStep = (inner, item, [output, cell]) => {
    const fedBack = isDiagonal
      ? inner.op('Mul', [inner.op('ConcatV2', [...gates.map(() => output), int(1)]), recurrent])
      : product(inner, output, recurrent);
    const sums = inner.ops('Split', [int(1), inner.op('AddV2', [fedBack, item])], {
      num_split: gates.length,
    });

    function gate(which: number, peeped: GraphTensor): GraphTensor {
      const [index, peephole] = [gates.indexOf(which), peepholes[which]];
      let sum = peephole
        ? inner.op('AddV2', [sums[index], inner.op('Mul', [peeped, peephole])])
        : sums[index];
      if (norms)
        sum = inner.op('AddV2', [
          inner.op('Mul', [normalized(inner, sum), norms[index][0]]),
          norms[index][1],
        ]);
      return which === CELL_GATE ? activate(inner, sum, options.activation) : inner.op('Sigmoid', [sum]);
    }

    const forget = gate(FORGET_GATE, cell);
    const admit = gates.includes(INPUT_GATE) ? gate(INPUT_GATE, cell) : inner.op('Sub', [1, forget]);
    const mixed = inner.op('AddV2', [
      inner.op('Mul', [forget, cell]),
      inner.op('Mul', [admit, gate(CELL_GATE, cell)]),
    ]);
    const nextCell = keptAs(inner, x, at.state + 1, clipped(inner, mixed, options.cellClip));
    let next = inner.op('Mul', [gate(OUTPUT_GATE, nextCell), activate(inner, nextCell, options.activation)]);
    if (projectionWeights) {
      next = product(inner, next, projectionWeights);
      next = clipped(
        inner,
        projectionBias ? inner.op('BiasAdd', [next, projectionBias]) : next,
        options.projectionClip,
      );
    }
    return [keptAs(inner, x, at.state, next), nextCell];
  };

  const auxiliaryWeights = hasAll(auxiliary) ? joined(auxiliary) : undefined;
  return {
    state: [at.state, at.state + 1],
    hasAuxiliaryWeights: auxiliaryWeights !== undefined,
    // With layer normalization, the bias comes after it.
    project: projection(b, joined(at.weights), norms ? undefined : joined(biasesAt), auxiliaryWeights),
    step,
  };
}

/** TensorFlow 1's `BasicLSTMCell`, whose inputs are the input, the last output, weights, a bias and the last cell. */
export function basicLstm(b: Builder, x: Operands): [output: GraphTensor, cell: GraphTensor] {
  const joined = b.op('ConcatV2', [x.real(0), x.real(1), int(1)]);
  const sums = b.op('BiasAdd', [product(b, joined, x.weights(2)), x.weights(3)]);
  const [admit, update, forget, emit] = b.ops('Split', [int(1), sums], { num_split: 4 });
  const gated = (gate: GraphTensor, value: GraphTensor): GraphTensor =>
    b.op('Mul', [b.op('Sigmoid', [gate]), value]);
  const cell = b.op('AddV2', [gated(admit, b.op('Tanh', [update])), gated(forget, x.real(4))]);
  return [gated(emit, b.op('Tanh', [cell])), cell];
}
