// The cells of recurrent layers. Each is a projection of the inputs, which takes all steps at once, and a step.
import type { Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import type { LayerBuilder, Weight } from '../../layer.js';
import { activationOf } from '../activation-functions.js';
import { dimsOf, joinSteps, type Size, splitSteps, upTo } from '../support.js';

/** A cell at work on one batch of sequences. Its output is its first state. */
export interface Recurrence {
  /** What each step takes from its input, as `[steps, batch, ...]`. */
  readonly projected: Tensor;
  /** The shape of each state. */
  readonly stateDims: readonly Size[];
  step(projected: Tensor, states: readonly Tensor[]): Tensor[];
}

export interface Cell {
  readonly stateCount: number;
  /** `sequences` is `[steps, batch, ..., features]`. */
  begin(sequences: Tensor, training: boolean): Recurrence;
}

type Product = (x: Tensor, kernel: Tensor) => Tensor;

/** How a cell applies its kernels. */
export interface Connections {
  readonly units: number;
  /** The dims of a kernel before those of its inputs and outputs. */
  readonly window: readonly number[];
  readonly input: Product;
  readonly recurrent: Product;
}

export const fullyConnected = ({ config }: LayerBuilder): Connections => ({
  units: config.integer('units'),
  window: [],
  input: (x, kernel) => tf.matMul(x, kernel),
  recurrent: (x, kernel) => tf.matMul(x, kernel),
});

/** The product with a kernel of several gates, after dropout by no mask, by one, or by one for each gate. */
function gated(product: Product, kernel: Tensor, masks: readonly Tensor[]): (x: Tensor) => Tensor {
  if (masks.length === 0) return (x) => product(x, kernel);
  const kernels = tf.split(kernel, masks.length, -1);
  return (x) =>
    tf.concat(
      masks.map((mask, gate) => product(tf.mul(x, mask), kernels[gate])),
      -1,
    );
}

/** cuDNN has each gate's matrix transposed, under the shape that it would have otherwise. */
function fromCuDnn(kernel: Tensor, gates: number, units: number): Tensor {
  return tf.concat(
    tf.split(kernel, gates, 1).map((gate) => tf.transpose(tf.reshape(gate, [units, -1]))),
    1,
  );
}

/** The weights that every cell has, and its dropout. */
class Gates {
  readonly #kernel: Weight;
  readonly #recurrentKernel: Weight;
  readonly #bias: Weight | undefined;

  constructor(
    private readonly layer: LayerBuilder,
    private readonly connections: Connections,
    private readonly count: number,
    biasShape: readonly number[],
    private readonly isCuDnn = false,
  ) {
    const { units, window } = connections;
    this.#kernel = layer.weight('kernel', [...window, null, count * units]);
    this.#recurrentKernel = layer.weight('recurrent_kernel', [...window, units, count * units]);
    this.#bias = layer.config.boolean('use_bias', true) ? layer.weight('bias', biasShape) : undefined;
  }

  get bias(): Tensor | undefined {
    return this.#bias?.read();
  }

  begin(sequences: Tensor, training: boolean, bias: Tensor | undefined) {
    const { input, units } = this.connections;
    const project = gated(
      (x, kernel) => splitSteps(input(joinSteps(x), kernel), x),
      this.#read(this.#kernel),
      training ? this.#masks('dropout', dimsOf(sequences).slice(1)) : [],
    );
    const projected = bias ? tf.biasAdd(project(sequences), bias) : project(sequences);
    const stateDims = [...dimsOf(projected).slice(1, -1), units];
    const masks = training ? this.#masks('recurrent_dropout', stateDims) : [];
    return { projected, stateDims, kernel: this.#read(this.#recurrentKernel), masks };
  }

  #read(kernel: Weight): Tensor {
    return this.isCuDnn ? fromCuDnn(kernel.read(), this.count, this.connections.units) : kernel.read();
  }

  /** Variational dropout: a sequence loses the same units at every step. */
  #masks(key: string, dims: readonly Size[]): Tensor[] {
    const { config, dtype } = this.layer;
    const rate = config.number(key, 0);
    if (!(rate > 0 && rate < 1)) return [];
    const isPerGate =
      config.number('recurrent_dropout', 0) > 0 || config.get('implementation') === 1 || dims.length > 2;
    return upTo(isPerGate ? this.count : 1).map(() => tf.dropout(tf.ones(dims, dtype), rate));
  }
}

export function simpleCell(layer: LayerBuilder): Cell {
  const connections = fullyConnected(layer);
  const gates = new Gates(layer, connections, 1, [connections.units]);
  const activation = cellActivation(layer);
  return {
    stateCount: 1,
    begin(sequences, training) {
      const { kernel, masks, ...start } = gates.begin(sequences, training, gates.bias);
      const recur = gated(connections.recurrent, kernel, masks);
      return { ...start, step: (x, [h]) => [activation(tf.add(x, recur(h)))] };
    },
  };
}

/** cuDNN's layers name none, and TensorFlow.js writes null for the default. */
const cellActivation = (layer: LayerBuilder) => activationOf(layer, 'activation', 'tanh');

const gateActivation = (layer: LayerBuilder) =>
  activationOf(layer, 'recurrent_activation', layer.dialect === 'tfjs' ? 'hard_sigmoid' : 'sigmoid');

export function lstmCell(layer: LayerBuilder, connections: Connections, isCuDnn = false): Cell {
  // cuDNN has one bias for the input and one for the state.
  const gates = new Gates(layer, connections, 4, [(isCuDnn ? 8 : 4) * connections.units], isCuDnn);
  const activation = cellActivation(layer);
  const gate = isCuDnn ? tf.sigmoid : gateActivation(layer);
  return {
    stateCount: 2,
    begin(sequences, training) {
      const bias = isCuDnn && gates.bias ? tf.addN(tf.split(gates.bias, 2)) : gates.bias;
      const { kernel, masks, ...start } = gates.begin(sequences, training, bias);
      const recur = gated(connections.recurrent, kernel, masks);
      function step(x: Tensor, [h, carry]: readonly Tensor[]): Tensor[] {
        const [input, forget, candidate, output] = tf.split(tf.add(x, recur(h)), 4, -1);
        const next = tf.add(tf.mul(gate(forget), carry), tf.mul(gate(input), activation(candidate)));
        return [tf.mul(gate(output), activation(next)), next];
      }
      return { ...start, step };
    },
  };
}

export function gruCell(layer: LayerBuilder, isCuDnn = false): Cell {
  const connections = fullyConnected(layer);
  const { units, recurrent } = connections;
  // The reset gate applies after the recurrent product, which then has a bias of its own, or before it.
  const resetsAfter = isCuDnn || layer.config.boolean('reset_after');
  const biasShape = isCuDnn ? [6 * units] : resetsAfter ? [2, 3 * units] : [3 * units];
  const gates = new Gates(layer, connections, 3, biasShape, isCuDnn);
  const activation = cellActivation(layer);
  const gate = isCuDnn ? tf.sigmoid : gateActivation(layer);

  /** Gives what the state adds to the two gates, and a function of the reset gate for what it adds to the candidate. */
  function recurrence(kernel: Tensor, masks: readonly Tensor[], bias: Tensor | undefined) {
    if (resetsAfter) {
      const recur = gated(recurrent, kernel, masks);
      return (h: Tensor) => {
        const [update, reset, candidate] = tf.split(bias ? tf.biasAdd(recur(h), bias) : recur(h), 3, -1);
        return { update, reset, candidate: (kept: Tensor) => tf.mul(kept, candidate) };
      };
    }
    const [gateKernel, candidateKernel] = tf.split(kernel, [2 * units, units], -1);
    const toGates = gated(recurrent, gateKernel, masks.slice(0, 2));
    const toCandidate = gated(recurrent, candidateKernel, masks.slice(2));
    return (h: Tensor) => {
      const [update, reset] = tf.split(toGates(h), 2, -1);
      return { update, reset, candidate: (kept: Tensor) => toCandidate(tf.mul(kept, h)) };
    };
  }

  return {
    stateCount: 1,
    begin(sequences, training) {
      const { bias } = gates;
      const [inputBias, stateBias] = bias && resetsAfter ? tf.unstack(tf.reshape(bias, [2, -1])) : [bias];
      const { kernel, masks, ...start } = gates.begin(sequences, training, inputBias);
      const recur = recurrence(kernel, masks, stateBias);
      function step(x: Tensor, [h]: readonly Tensor[]): Tensor[] {
        const [update, reset, candidate] = tf.split(x, 3, -1);
        const inner = recur(h);
        const kept = gate(tf.add(update, inner.update));
        const fresh = activation(tf.add(candidate, inner.candidate(gate(tf.add(reset, inner.reset)))));
        return [tf.add(tf.mul(kept, h), tf.mul(tf.sub(1, kept), fresh))];
      }
      return { ...start, step };
    },
  };
}
