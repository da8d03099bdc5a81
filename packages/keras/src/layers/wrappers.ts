// Layers that hold another layer.
import type { Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import type { LayerClass, LayerTable } from '../layer.js';
import { dimsOf } from './support.js';

/** The steps join the batch. */
const timeDistributed: LayerClass = (layer) => {
  const inner = layer.sublayer(layer.config.get('layer'), { path: 'layer' });
  return {
    mask: 'keep',
    call({ input }) {
      const [batch, steps, ...rest] = dimsOf(input);
      const output = inner.apply([tf.reshape(input, [-1, ...rest])]) as Tensor;
      return tf.reshape(output, [batch, steps, ...dimsOf(output).slice(1)]);
    },
  };
};

export const WRAPPERS: LayerTable = { TimeDistributed: timeDistributed };
