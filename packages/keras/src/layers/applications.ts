// The layers that the models of `keras.applications` define for themselves.
import * as tf from '@tensorweave/unified-api';
import type { LayerClass, LayerTable } from '../layer.js';
import { dimOf, rankOf, upTo } from './support.js';

/** An HDF5 file does not say whose class it is. One of the user's own would hardly have the same key in its config. */
const withKey = (key: string, name: string, layerClass: LayerClass): LayerTable => ({
  [name]: (layer) => (layer.config.has(key) ? layerClass(layer) : layer.unsupported(name)),
});

export const APPLICATION_LAYERS: LayerTable = {
  ...withKey('scale', 'CustomScaleLayer', ({ config }) => {
    const scale = config.number('scale');
    return { call: ({ inputs: [x, residual] }) => tf.add(x, tf.mul(residual, scale)) };
  }),
  ...withKey('projection_dim', 'LayerScale', (layer) => {
    const gamma = layer.weight('gamma', [layer.config.integer('projection_dim')]);
    return { call: ({ input }) => tf.mul(input, gamma.read()) };
  }),
  ...withKey('drop_path_rate', 'StochasticDepth', ({ config }) => {
    const rate = config.number('drop_path_rate');
    return {
      call: ({ input, training }) =>
        training
          ? tf.dropout(
              input,
              rate,
              upTo(rankOf(input)).map((axis) => (axis === 0 ? dimOf(input, 0) : 1)),
            )
          : input,
    };
  }),
};
