// Fused LSTMs, RNNs and SVDF. Their state is a variable, which carries on from call to call.
import type { GraphTensor } from '@tensorweave/graph-core';
import type { Operands } from '../convert/operands.js';
import { type Output, type Rules, rule } from '../convert/rule.js';
import { bool, float32, int32, uint8, withDefault } from '../file/flatbuffer.js';
import { Activation, activate } from '../graph/activation.js';
import { type Builder, int } from '../graph/builder.js';
import { SCAN_OPS, scan } from '../graph/control-flow.js';
import { gridOf, scaled } from '../graph/quantization.js';
import { basicLstm, type Cell, keptAs, LSTM_OPS, lstmCell, rnnCell } from './recurrent-cells.js';

const LSTM = { activation: uint8, cellClip: float32, projectionClip: float32 };
const LSTM_INPUTS = { weights: 1, state: 18, norms: 20 };
const SEQUENCE_OPS = [...SCAN_OPS, 'ReverseV2'] as const;

const startOf = (x: Operands, cell: Cell): GraphTensor[] => cell.state.map((input) => x.real(input));

function keep(b: Builder, x: Operands, input: number, real: GraphTensor): void {
  x.values.setState(x.info(input), scaled(b, real, 1 / x.scale(input)));
}

function oneStep(b: Builder, x: Operands, cell: Cell): GraphTensor {
  const state = cell.step(b, cell.project(x.real(0)), startOf(x, cell));
  for (const [i, input] of cell.state.entries()) keep(b, x, input, state[i]);
  return state[0];
}

interface Sequence {
  readonly isTimeMajor: boolean;
  readonly isBackward?: boolean;
  /** The index of the input, and that of a second one which has weights of its own. */
  readonly input?: number;
  readonly auxiliary?: number | undefined;
}

/** The inputs of all steps are projected in one product, so that a step has only the recurrent one. */
function overTime(b: Builder, x: Operands, cell: Cell, sequence: Sequence): GraphTensor {
  const { isTimeMajor, isBackward, input = 0, auxiliary } = sequence;
  const swapped = (value: GraphTensor): GraphTensor =>
    isTimeMajor ? value : b.op('Transpose', [value, [1, 0, 2]]);
  const ordered = (value: GraphTensor): GraphTensor => (isBackward ? b.op('ReverseV2', [value, [0]]) : value);
  const projected = cell.project(x.real(input), auxiliary === undefined ? undefined : x.real(auxiliary));
  const length = x.dims(input)[isTimeMajor ? 0 : 1] ?? null;
  const { outputs, state } = scan(b, ordered(swapped(projected)), length, startOf(x, cell), cell.step);
  for (const [i, index] of cell.state.entries()) keep(b, x, index, state[i]);
  return swapped(ordered(outputs));
}

interface BothWays {
  readonly isTimeMajor: boolean;
  readonly mergesOutputs: boolean;
}

/** An auxiliary input that has no weights is the input of the backward layer. */
function bothWays(b: Builder, x: Operands, cells: Cell[], auxiliary: number, options: BothWays): Output[] {
  const outputs = cells.map((cell, direction) =>
    overTime(b, x, cell, {
      isTimeMajor: options.isTimeMajor,
      isBackward: direction === 1,
      input: direction === 1 && x.has(auxiliary) && !cell.hasAuxiliaryWeights ? auxiliary : 0,
      auxiliary: cell.hasAuxiliaryWeights ? auxiliary : undefined,
    }),
  );
  return options.mergesOutputs ? [b.op('ConcatV2', [...outputs, int(2)])] : outputs;
}

/** Each filter keeps its latest responses, oldest first, and weighs them over time. */
function svdf(b: Builder, x: Operands): Output {
  const { rank, activation } = x.options({ rank: int32, activation: uint8 });
  const [filters, memory] = x.fixedDims(2, 2);
  const latest = keptAs(b, x, 4, b.op('MatMul', [x.real(0), x.weights(1)], { transpose_b: true }));
  const past = b.op('Slice', [b.op('Reshape', [x.real(4), [-1, filters, memory]]), [0, 0, 1], [-1, -1, -1]]);
  const responses = b.op('ConcatV2', [past, b.op('ExpandDims', [latest, int(2)]), int(2)]);
  keep(b, x, 4, b.op('Reshape', [responses, [-1, filters * memory]]));
  const weighed = b.op('Reshape', [
    b.op('Mul', [responses, x.weights(2)]),
    [-1, filters / rank, rank * memory],
  ]);
  const sums = b.op('Sum', [weighed, [2]]);
  // TFLite's integer kernel leaves the activation to the output's range.
  return activate(
    b,
    x.has(3) ? b.op('BiasAdd', [sums, x.weights(3)]) : sums,
    gridOf(x.outputInfo()) ? Activation.NONE : activation,
  );
}

export const RECURRENT: Rules = {
  BIDIRECTIONAL_SEQUENCE_LSTM: rule([...LSTM_OPS, ...SEQUENCE_OPS], (b, x) => {
    const options = x.options({ ...LSTM, mergesOutputs: bool, isTimeMajor: withDefault(bool, true) });
    const cells = [
      lstmCell(b, x, { weights: 1, state: 35, auxiliary: 40 }, options),
      lstmCell(b, x, { weights: 18, state: 37, auxiliary: 44 }, options),
    ];
    return bothWays(b, x, cells, 39, options);
  }),
  BIDIRECTIONAL_SEQUENCE_RNN: rule(['BatchMatMulV2', 'MatMul', ...SEQUENCE_OPS], (b, x) => {
    const options = x.options({ isTimeMajor: bool, activation: uint8, mergesOutputs: bool });
    const cells = [rnnCell(b, x, 1, options.activation, 10), rnnCell(b, x, 5, options.activation, 11)];
    return bothWays(b, x, cells, 9, options);
  }),
  LSTM: rule(LSTM_OPS, (b, x) => {
    const options = x.options({ ...LSTM, isBasic: bool });
    if (!options.isBasic) return oneStep(b, x, lstmCell(b, x, LSTM_INPUTS, options));
    const [output, cell] = basicLstm(b, x);
    keep(b, x, 1, output);
    keep(b, x, 4, cell);
    return [output, cell];
  }),
  RNN: rule(['BatchMatMulV2', 'MatMul'], (b, x) =>
    oneStep(b, x, rnnCell(b, x, 1, x.options({ activation: uint8 }).activation)),
  ),
  SVDF: rule(['MatMul', 'Slice', 'Sum'], svdf),
  UNIDIRECTIONAL_SEQUENCE_LSTM: rule([...LSTM_OPS, ...SCAN_OPS], (b, x) => {
    const options = x.options({ ...LSTM, isTimeMajor: bool });
    return overTime(b, x, lstmCell(b, x, LSTM_INPUTS, options), options);
  }),
  UNIDIRECTIONAL_SEQUENCE_RNN: rule(['BatchMatMulV2', 'MatMul', ...SCAN_OPS], (b, x) => {
    const options = x.options({ isTimeMajor: bool, activation: uint8 });
    return overTime(b, x, rnnCell(b, x, 1, options.activation), options);
  }),
};
