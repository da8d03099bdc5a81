// Normalization over the batch, or over parts of each example.
import { invalidArgument, type Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import { unimplemented } from '../errors.js';
import type { Call, LayerBuilder, LayerClass, LayerTable, Weight } from '../layer.js';
import { castTo } from '../state.js';
import { axisOf, dimsOf, keepingMask, rankOf, upTo } from './support.js';

const axesIn = (x: Tensor, axes: readonly number[]): number[] =>
  axes.map((axis) => axisOf(x, axis)).sort((a, b) => a - b);

/** A weight with an element for each index along `axes`, shaped to broadcast against `x`. */
function along(weight: Weight, x: Tensor, axes: readonly number[]): Tensor {
  const rank = rankOf(x);
  if (axes[0] === rank - axes.length && weight.value.rank === axes.length) return weight.read();
  const own = weight.value.rank === rank ? axes.map((axis) => weight.value.dims[axis]) : weight.value.dims;
  return tf.reshape(
    weight.read(),
    upTo(rank).map((axis) => own[axes.indexOf(axis)] ?? 1),
  );
}

function scaleAndOffset(
  layer: LayerBuilder,
  hasScale = layer.config.boolean('scale', true),
  hasOffset = layer.config.boolean('center', true),
) {
  const gamma = hasScale ? layer.weight('gamma') : undefined;
  const beta = hasOffset ? layer.weight('beta') : undefined;
  return { gamma, beta };
}

function batchMoments({ input, mask }: Call, axes: readonly number[]): { mean: Tensor; variance: Tensor } {
  if (!mask) return tf.moments(input, axes, true);
  const weights = tf.mul(tf.onesLike(input), tf.expandDims(tf.cast(mask, input.dtype), -1));
  const average = (x: Tensor): Tensor =>
    tf.divNoNan(tf.sum(tf.mul(x, weights), axes, true), tf.sum(weights, axes, true));
  const mean = average(input);
  return { mean, variance: average(tf.squaredDifference(input, mean)) };
}

const batchNormalization: LayerClass = (layer) => {
  const { config, dialect } = layer;
  const givenAxes = config.integers('axis', undefined, -1);
  const [epsilon, momentum] = [config.number('epsilon', 1e-3), config.number('momentum', 0.99)];
  const { gamma, beta } = scaleAndOffset(layer);
  const renorm = config.boolean('renorm') ? ['moving_stddev', 'renorm_mean', 'renorm_stddev'] : [];
  const [movingMean, movingVariance] = ['moving_mean', 'moving_variance', ...renorm].map((name) =>
    layer.weight(name, undefined, { trainable: false }),
  );

  function learn(call: Call, axes: readonly number[]): { mean: Tensor; variance: Tensor } {
    if (renorm.length > 0) throw unimplemented('it cannot be trained with "renorm"; freeze it');
    const rank = rankOf(call.input);
    const { mean, variance } = batchMoments(
      call,
      upTo(rank).filter((axis) => !axes.includes(axis)),
    );
    const update = (moving: Weight, value: Tensor): void =>
      moving.assign(
        tf.add(
          tf.mul(moving.read(), momentum),
          tf.mul(tf.reshape(tf.stopGradient(value), moving.value.dims), 1 - momentum),
        ),
      );
    update(movingMean, mean);
    // Keras 2 uses a fused op for images and volumes, which applies Bessel's correction.
    const isFused =
      dialect === 'keras2' && rank >= 4 && rank <= 5 && [1, rank - 1].includes(axes[0]) && axes.length === 1;
    const count = (): Tensor => tf.div(tf.cast(tf.size(call.input), variance.dtype), movingMean.value.size);
    update(
      movingVariance,
      isFused ? tf.mul(variance, tf.div(count(), tf.maximum(tf.sub(count(), 1), 1))) : variance,
    );
    return { mean, variance };
  }

  return {
    mask: 'keep',
    call(call) {
      const x = castTo(call.input, layer.dtype);
      const axes = axesIn(x, givenAxes);
      // A frozen layer stays in inference mode.
      const { mean, variance } =
        call.training && layer.isTrainable()
          ? learn(call, axes)
          : { mean: along(movingMean, x, axes), variance: along(movingVariance, x, axes) };
      // One product and one sum, which the compiler folds into the layer before.
      const unit = tf.rsqrt(tf.add(variance, epsilon));
      const factor = gamma ? tf.mul(unit, along(gamma, x, axes)) : unit;
      const shift = tf.mul(mean, factor);
      return tf.add(tf.mul(x, factor), beta ? tf.sub(along(beta, x, axes), shift) : tf.neg(shift));
    },
  };
};

function standardized(x: Tensor, axes: readonly number[], epsilon: number, isCentred = true): Tensor {
  const { mean, variance } = tf.moments(x, axes, true);
  return tf.mul(isCentred ? tf.sub(x, mean) : x, tf.rsqrt(tf.add(variance, epsilon)));
}

function affine(
  x: Tensor,
  axes: readonly number[],
  { gamma, beta }: { gamma?: Weight | undefined; beta?: Weight | undefined },
): Tensor {
  const scaled = gamma ? tf.mul(x, along(gamma, x, axes)) : x;
  return beta ? tf.add(scaled, along(beta, x, axes)) : scaled;
}

const layerNormalization: LayerClass = (layer) => {
  const { config } = layer;
  const givenAxes = config.integers('axis', undefined, -1);
  const epsilon = config.number('epsilon', 1e-3);
  const isRms = config.boolean('rms_scaling');
  const weights = isRms ? scaleAndOffset(layer, true, false) : scaleAndOffset(layer);
  return keepingMask((x) => {
    const axes = axesIn(x, givenAxes);
    return affine(standardized(x, axes, epsilon, !isRms), axes, weights);
  });
};

const groupNormalization: LayerClass = (layer) => {
  const { config } = layer;
  const [givenAxis, givenGroups] = [config.integer('axis', -1), config.integer('groups', 32)];
  const epsilon = config.number('epsilon', 1e-3);
  const weights = scaleAndOffset(layer);
  return keepingMask((x) => {
    const axis = axisOf(x, givenAxis);
    const channels = x.shape.dim(axis);
    if (channels === null)
      throw invalidArgument(`the channels of its input must be known, got the shape ${x.shape}`);
    const groups = givenGroups === -1 ? channels : givenGroups;
    const dims = dimsOf(x);
    const grouped = tf.reshape(x, dims.toSpliced(axis, 1, groups, channels / groups));
    const within = upTo(dims.length + 1).filter((other) => other > 0 && other !== axis);
    return affine(tf.reshape(standardized(grouped, within, epsilon), dims), [axis], weights);
  });
};

const rmsNormalization: LayerClass = (layer) => {
  const axes = layer.config.integers('axis', undefined, -1);
  const epsilon = layer.config.number('epsilon', 1e-6);
  const scale = layer.weight('scale');
  return {
    call: ({ input }) =>
      tf.mul(tf.mul(input, tf.rsqrt(tf.add(tf.mean(tf.square(input), axes, true), epsilon))), scale.read()),
  };
};

const unitNormalization: LayerClass = ({ config, dialect }) => {
  const axes = config.integers('axis', undefined, -1);
  return keepingMask((x) => tf.l2Normalize(x, axes, dialect === 'keras3' ? 1e-24 : 1e-12));
};

/** Training divides the kernel by its greatest singular value, found by power iteration. Inference finds that done. */
const spectralNormalization: LayerClass = (layer) => {
  const inner = layer.sublayer(layer.config.get('layer'), { path: 'layer' });
  const iterations = Math.min(layer.config.integer('power_iterations', 1), 100);
  const [kernel] = inner.weights;
  if (!kernel) return inner.forward;
  // A .keras file has the kernel among the wrapper's own weights too, before this one.
  const vector = layer.weight('vector_u', [1, null], { trainable: false, key: '1' });

  function normalize(): void {
    const matrix = tf.reshape(kernel.read(), [-1, vector.value.size]);
    let [u, v] = [vector.read(), vector.read()];
    for (let i = 0; i < iterations; i++) {
      v = tf.l2Normalize(tf.matMul(u, matrix, false, true));
      u = tf.l2Normalize(tf.matMul(v, matrix));
    }
    const sigma = tf.sum(tf.mul(tf.matMul(v, matrix), u));
    vector.assign(tf.stopGradient(tf.where(tf.equal(sigma, 0), vector.read(), u)));
    // The gradient is that of the new kernel, as if the variable had been assigned first.
    kernel.assign(
      tf.add(kernel.read(), tf.stopGradient(tf.sub(tf.divNoNan(kernel.read(), sigma), kernel.read()))),
    );
  }

  return {
    call({ input, training }) {
      if (training) normalize();
      return inner.apply([input]);
    },
  };
};

export const NORMALIZATION_LAYERS: LayerTable = {
  BatchNormalization: batchNormalization,
  BatchNormalizationV1: batchNormalization,
  GroupNormalization: groupNormalization,
  LayerNormalization: layerNormalization,
  RMSNormalization: rmsNormalization,
  SpectralNormalization: spectralNormalization,
  SyncBatchNormalization: batchNormalization,
  UnitNormalization: unitNormalization,
};
