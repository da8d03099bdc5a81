// An LSTM over a whole sequence, with optional peepholes, and its backpropagation through time.
import { allocate, invalidArgument, type Tensor } from '@tensorweave/tensor';
import { defineFamily } from '../built-in.js';
import type { Kernel, KernelTable } from '../kernel.js';
import { numbersOf, requireDims, requireRank, scalarOf } from '../support/operands.js';
import { fromNumbers } from '../support/results.js';

/** Which quarter of the weights' columns belongs to the forget gate, and which to the cell input. */
type GateOrder = readonly [forget: number, cellInput: number];

const sigmoid = (x: number): number => 1 / (1 + Math.exp(-x));

/** Checks the nine inputs that both directions take. */
function readLayer([stepCount, ...inputs]: readonly Tensor[], usesPeepholes: boolean) {
  const [time, batch, features] = requireRank(inputs[0], 3, 'x');
  const [, cells] = requireRank(inputs[1], 2, 'cs_prev');
  const shapes = {
    cs_prev: [batch, cells],
    h_prev: [batch, cells],
    w: [features + cells, 4 * cells],
    wci: [cells],
    wcf: [cells],
    wco: [cells],
    b: [4 * cells],
  };
  for (const [i, [name, dims]] of Object.entries(shapes).entries())
    if (usesPeepholes || !name.startsWith('wc')) requireDims(inputs[i + 1], dims, name);
  const steps = scalarOf(stepCount, 'seq_len_max');
  if (steps < 0 || steps > time) throw invalidArgument(`seq_len_max must be in [0, ${time}], got ${steps}`);
  const [x, firstCs, firstH, w, , , , bias] = inputs.map(numbersOf);
  const peepholes = inputs
    .slice(4, 7)
    .map((weights) => (usesPeepholes ? numbersOf(weights) : new Float32Array(cells)));
  /** The state that a row, which is one step of one sequence, starts from. */
  const before = (row: number, first: typeof x, all: typeof x) =>
    row < batch
      ? first.subarray(row * cells, (row + 1) * cells)
      : all.subarray((row - batch) * cells, (row - batch + 1) * cells);
  return {
    dims: [time, batch, cells],
    rows: steps * batch,
    features,
    w,
    bias,
    peepholes,
    previousCs: (row: number, cs: typeof x) => before(row, firstCs, cs),
    /** What multiplies `w`. */
    joinedInput(row: number, h: typeof x): Float32Array {
      const joined = new Float32Array(features + cells);
      joined.set(x.subarray(row * features, (row + 1) * features));
      joined.set(before(row, firstH, h), features);
      return joined;
    },
  };
}

const forward =
  ([forget, cellInput]: GateOrder): Kernel<{
    use_peephole: boolean;
    cell_clip: number;
    forget_bias?: number;
  }> =>
  (inputs, { use_peephole, cell_clip, forget_bias = 0 }, context) => {
    const {
      dims,
      rows,
      w,
      bias,
      peepholes: [wci, wcf, wco],
      previousCs,
      joinedInput,
    } = readLayer(inputs, use_peephole);
    const [time, batch, cells] = dims;
    const outputs = Array.from({ length: 7 }, () => allocate('float32', time * batch * cells));
    const [i, cs, f, o, ci, co, h] = outputs;
    const limit = cell_clip > 0 ? cell_clip : Number.POSITIVE_INFINITY;
    for (let row = 0; row < rows; row++) {
      context.checkDeadline();
      const [gates, joined, state] = [Float64Array.from(bias), joinedInput(row, h), previousCs(row, cs)];
      for (let k = 0, at = 0; k < joined.length; k++)
        for (let j = 0; j < gates.length; j++) gates[j] += joined[k] * w[at++];
      for (let c = 0, at = row * cells; c < cells; c++, at++) {
        i[at] = sigmoid(gates[c] + state[c] * wci[c]);
        f[at] = sigmoid(gates[forget * cells + c] + forget_bias + state[c] * wcf[c]);
        ci[at] = Math.tanh(gates[cellInput * cells + c]);
        cs[at] = Math.max(-limit, Math.min(limit, ci[at] * i[at] + state[c] * f[at]));
        o[at] = sigmoid(gates[3 * cells + c] + cs[at] * wco[c]);
        co[at] = Math.tanh(cs[at]);
        h[at] = co[at] * o[at];
      }
    }
    return outputs.map((values) => fromNumbers(inputs[1].dtype, dims, values));
  };

/** As in TensorFlow, the gradient passes through a cell state that was clipped. */
const backward =
  ([forget, cellInput]: GateOrder): Kernel<{ use_peephole: boolean }> =>
  (inputs, { use_peephole }, context) => {
    const {
      dims,
      rows,
      features,
      w,
      peepholes: [wci, wcf, wco],
      previousCs,
      joinedInput,
    } = readLayer(inputs, use_peephole);
    const [, batch, cells] = dims;
    for (const x of inputs.slice(9)) requireDims(x, dims, 'each activation and gradient');
    const [i, cs, f, o, ci, co, h, ofCs, ofH] = inputs.slice(9).map(numbersOf);
    const operands = inputs.slice(1, 9);
    const gradients = operands.map(({ size }) => allocate('float64', size));
    const [dx, dState, dOutput, dw, dwci, dwcf, dwco, db] = gradients;
    const gates = new Float64Array(4 * cells);
    for (let row = rows - 1; row >= 0; row--) {
      context.checkDeadline();
      const [joined, state, carried] = [joinedInput(row, h), previousCs(row, cs), (row % batch) * cells];
      for (let c = 0, at = row * cells; c < cells; c++, at++) {
        const dh = ofH[at] + dOutput[carried + c];
        const dO = o[at] * (1 - o[at]) * dh * co[at];
        const dCs = (1 - co[at] ** 2) * dh * o[at] + ofCs[at] + dState[carried + c] + dO * wco[c];
        const dI = i[at] * (1 - i[at]) * dCs * ci[at];
        const dF = f[at] * (1 - f[at]) * dCs * state[c];
        gates[c] = dI;
        gates[forget * cells + c] = dF;
        gates[cellInput * cells + c] = (1 - ci[at] ** 2) * dCs * i[at];
        gates[3 * cells + c] = dO;
        dState[carried + c] = dCs * f[at] + dI * wci[c] + dF * wcf[c];
        if (!use_peephole) continue;
        dwci[c] += dI * state[c];
        dwcf[c] += dF * state[c];
        dwco[c] += dO * cs[at];
      }
      for (let j = 0; j < gates.length; j++) db[j] += gates[j];
      for (let k = 0, at = 0; k < joined.length; k++) {
        let sum = 0;
        for (let j = 0; j < gates.length; j++, at++) {
          sum += gates[j] * w[at];
          dw[at] += gates[j] * joined[k];
        }
        if (k < features) dx[row * features + k] = sum;
        else dOutput[carried + k - features] = sum;
      }
    }
    return operands.map(({ dtype, dims }, k) => fromNumbers(dtype, dims, gradients[k]));
  };

export const recurrentKernels: KernelTable = defineFamily({
  BlockLSTM: forward([2, 1]),
  BlockLSTMV2: forward([1, 2]),
  BlockLSTMGrad: backward([2, 1]),
  BlockLSTMGradV2: backward([1, 2]),
});
