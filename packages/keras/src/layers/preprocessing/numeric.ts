// The layers that scale and shift features.
import type { Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import type { Forward, LayerBuilder, LayerClass, LayerTable } from '../../layer.js';
import { isRecord } from '../../nest.js';
import { castTo } from '../../state.js';
import { axesOf } from '../operations/numpy.js';
import { type Operand, toDType } from '../operations/promotion.js';
import { rankOf, upTo } from '../support.js';

/** Keras's `epsilon()`. */
export const EPSILON = 1e-7;

/** A number, nested lists, or an array as Keras 3 saves one. */
function constantOf({ config, dtype }: LayerBuilder, key: string, fallback?: number): Tensor {
  const json = config.get(key) ?? fallback;
  return toDType((isRecord(json) ? Object(json.config).value : json) as Operand, dtype);
}

/** Only Keras 3 passes a mask through these layers. */
const mapping = ({ dialect, dtype }: LayerBuilder, map: (x: Tensor) => Tensor): Forward => ({
  call: ({ input }) => map(castTo(input, dtype)),
  mask: dialect === 'keras3' ? 'keep' : undefined,
});

const rescaling: LayerClass = (layer) =>
  mapping(layer, (x) => tf.add(tf.mul(x, constantOf(layer, 'scale')), constantOf(layer, 'offset', 0)));

/** The config has statistics that were given, and the weights those that `adapt` found. */
function statisticsOf(layer: LayerBuilder): () => Tensor[] {
  const names = ['mean', 'variance'];
  if (layer.config.has('mean')) return () => names.map((name) => constantOf(layer, name));
  const weights = names.map((name) => layer.weight(name, undefined, { trainable: false }));
  layer.weight('count', [], { trainable: false });
  return () => weights.map((weight) => weight.read());
}

const normalization: LayerClass = (layer) => {
  const { config } = layer;
  const statistics = statisticsOf(layer);
  const kept = config.json.axis === null ? [] : config.integers('axis', undefined, -1);
  return mapping(layer, (x) => {
    const axes = axesOf(x, kept).sort((a, b) => a - b);
    // A statistic has the last of the kept axes, if not all.
    const aligned = (value: Tensor): Tensor => {
      const own = axes.slice(axes.length - Math.min(axes.length, rankOf(value)));
      const dimAt = (axis: number) => value.shape.dim(own.indexOf(axis) - own.length);
      return tf.reshape(
        value,
        upTo(rankOf(x)).map((axis) => (own.includes(axis) ? dimAt(axis) : 1)),
      );
    };
    const [mean, variance] = statistics().map(aligned);
    const deviation = tf.maximum(tf.sqrt(variance), EPSILON);
    return config.boolean('invert') ? tf.add(mean, tf.mul(x, deviation)) : tf.div(tf.sub(x, mean), deviation);
  });
};

export const NUMERIC_LAYERS: LayerTable = { Normalization: normalization, Rescaling: rescaling };
