// Keras 2's convolutions without shared weights. Each `implementation` stores its kernel in another way.
import { allocate, invalidArgument, sizeOf, Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import type { Forward, LayerBuilder, LayerTable } from '../layer.js';
import { activationOf } from './activation-functions.js';
import { type Window, windowOf } from './convolve.js';
import { forRanks, isChannelsFirst, knownSpatialDims, toChannelsLast } from './spatial.js';
import { upTo } from './support.js';

const int32 = (values: readonly number[]): Tensor =>
  new Tensor('int32', [values.length], Int32Array.from(values));

/** Which inputs each place of the output sees. Indices are into a flattened example, in the layer's own layout. */
class Wiring {
  readonly outputDims: number[];
  readonly places: number;
  readonly inputSize: number;

  constructor(
    private readonly window: Window,
    private readonly dims: readonly number[],
    private readonly channels: number,
    private readonly isFirst: boolean,
  ) {
    const { size, strides, padding } = window;
    this.outputDims = dims.map((dim, i) =>
      Math.ceil((padding === 'same' ? dim : dim - size[i] + 1) / strides[i]),
    );
    this.places = sizeOf(this.outputDims);
    this.inputSize = sizeOf(dims) * channels;
  }

  /** In rising order. */
  inputsOf(place: number): number[] {
    const { size, strides, padding } = this.window;
    let spots = [0];
    this.dims.forEach((dim, i) => {
      const at = Math.floor(place / sizeOf(this.outputDims.slice(i + 1))) % this.outputDims[i];
      const start = at * strides[i] - (padding === 'same' ? size[i] >> 1 : 0);
      const [from, to] = [Math.max(start, 0), Math.min(start + size[i], dim)];
      spots = spots.flatMap((spot) => upTo(to - from).map((step) => spot * dim + from + step));
    });
    const channels = upTo(this.channels);
    return this.isFirst
      ? channels.flatMap((channel) => spots.map((spot) => channel * sizeOf(this.dims) + spot))
      : spots.flatMap((spot) => channels.map((channel) => spot * this.channels + channel));
  }

  /** Each output's index and each of its inputs', in rising order. There must be at most `most` such pairs. */
  connections(filters: number, most: number): { outputs: number[]; inputs: number[] } {
    const [outputs, inputs]: number[][] = [[], []];
    for (let output = 0; output < this.places * filters && outputs.length <= most; output++) {
      for (const input of this.inputsOf(this.isFirst ? output % this.places : Math.floor(output / filters))) {
        outputs.push(output);
        inputs.push(input);
      }
    }
    return { outputs, inputs };
  }
}

function locallyConnected(layer: LayerBuilder, rank: number): Forward {
  const { config } = layer;
  const window = windowOf(config, rank);
  const filters = config.integer('filters');
  const implementation = config.integer('implementation', 1);
  const isFirst = isChannelsFirst(config);
  const kernel = layer.weight('kernel');
  const bias = config.boolean('use_bias', true) ? layer.weight('bias') : undefined;
  const activation = activationOf(layer);

  function product(rows: Tensor, wiring: Wiring, windowSize: number): Tensor {
    const { size } = kernel.value;
    const { places, inputSize } = wiring;
    const full = places * filters * (implementation === 2 ? inputSize : windowSize);
    // With 'same' padding, the third implementation leaves out the weights of the padding.
    if (!(size > 0 && (implementation === 3 ? size <= full && full <= size * 4 ** rank : size === full)))
      throw invalidArgument(`its kernel of shape ${kernel.value.shape} does not fit its input`);
    if (implementation === 1) {
      const indices = int32(upTo(places).flatMap((place) => wiring.inputsOf(place)));
      const patches = tf.reshape(tf.gather(rows, indices, 1), [-1, places, windowSize]);
      return tf.einsum(isFirst ? 'bpi,pio->bop' : 'bpi,pio->bpo', patches, kernel.read());
    }
    const { outputs, inputs } = wiring.connections(filters, size);
    if (implementation === 3) {
      const terms = tf.mul(tf.gather(tf.transpose(rows), int32(inputs)), tf.expandDims(kernel.read(), 1));
      return tf.transpose(tf.unsortedSegmentSum(terms, int32(outputs), places * filters));
    }
    const isConnected = allocate('bool', size);
    for (const [i, output] of outputs.entries()) isConnected[inputs[i] * places * filters + output] = 1;
    const dims = [inputSize, places * filters];
    return tf.matMul(
      rows,
      tf.where(new Tensor('bool', dims, isConnected), tf.reshape(kernel.read(), dims), 0),
    );
  }

  return {
    call({ input }) {
      const last = isFirst ? toChannelsLast(input) : input;
      const channels = last.shape.dim(-1) ?? 0;
      const wiring = new Wiring(window, knownSpatialDims(last), channels, isFirst);
      const dims = isFirst ? [filters, ...wiring.outputDims] : [...wiring.outputDims, filters];
      const rows = tf.reshape(input, [-1, wiring.inputSize]);
      const y = tf.reshape(product(rows, wiring, sizeOf(window.size) * channels), [-1, ...dims]);
      // With channels first, Keras reshapes the bias where it might have transposed it.
      return activation(bias ? tf.add(y, tf.reshape(bias.read(), dims)) : y);
    },
  };
}

export const LOCALLY_CONNECTED_LAYERS: LayerTable = forRanks('LocallyConnected#D', locallyConnected, [1, 2]);
