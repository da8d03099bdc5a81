// Attention layers, and the EinsumDense that their projections are.
import { invalidArgument, type Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import { isAnyTensor } from '../call.js';
import type { Call, Forward, LayerBuilder, LayerClass, LayerTable, Mask } from '../layer.js';
import { castTo, currentRun } from '../state.js';
import { activationOf } from './activation-functions.js';
import { kerasAdd } from './operations/keras-math.js';
import { expandAxes, gridOf, LETTERS, repeat, softmaxOver } from './operations/numpy.js';
import { type Operand, truth } from './operations/promotion.js';
import { dimOf, rankOf, upTo } from './support.js';

/** What Keras has for a masked score. It is finite, so a query with no key to see attends to all alike. */
const VERY_NEGATIVE = -1e9;

const allOf = (...masks: Mask[]): Mask =>
  masks.reduce((all, mask) => (all && mask ? tf.logicalAnd(all, mask) : (all ?? mask)), undefined);

const lowered = (scores: Tensor, mask: Mask): Tensor =>
  mask ? tf.where(mask, scores, tf.add(scores, VERY_NEGATIVE)) : scores;

/** How far each key is behind each query. */
const lags = (query: Tensor, key: Tensor, axis: number): Tensor =>
  tf.sub(...gridOf(dimOf(query, axis), dimOf(key, axis)));

const dropped = ({ config }: LayerBuilder, { training }: Call, weights: Tensor): Tensor =>
  training ? tf.dropout(weights, config.number('dropout', 0)) : weights;

const einsumDense: LayerClass = (layer) => {
  const equation = layer.config.string('equation');
  const kernel = layer.weight('kernel');
  const bias = layer.config.has('bias_axes') ? layer.weight('bias') : undefined;
  const activation = activationOf(layer);
  const add = layer.dialect === 'keras3' ? kerasAdd : tf.add;
  return {
    call({ input }) {
      const product = tf.einsum(equation, castTo(input, layer.dtype), kernel.read());
      return activation(bias ? add(product, bias.read()) : product);
    },
  };
};

/** An EinsumDense from the last axes of its input, which `from` labels, to those of `to`. */
function projection(layer: LayerBuilder, role: string, from: string, to: string, activation?: string) {
  const config = {
    name: role === 'output' ? 'attention_output' : role,
    equation: `...${from},${from}${to}->...${to}`,
    bias_axes: layer.config.boolean('use_bias', true) ? to : null,
    activation,
  };
  const path = [`${role}_dense`, `_${role}_dense`];
  const dense = layer.sublayer({ class_name: 'EinsumDense', config }, { path });
  return (x: Tensor): Tensor => dense.apply([x]) as Tensor;
}

/** For operands `[batch, ..., heads, size]`. The scores have the other axes, then those of the queries, then those of the keys. */
function equationsFor(rank: number, attended: readonly number[]): { score: string; combine: string } {
  const query = upTo(rank).map((axis) => LETTERS[axis]);
  const key = query.map((label, axis) => (attended.includes(axis) ? LETTERS[rank + axis] : label));
  const batch = query.slice(0, -1).filter((_, axis) => !attended.includes(axis));
  const scores = [batch, ...[query, key].map((labels) => attended.map((axis) => labels[axis]))].flat();
  const [q, k, s] = [query, key, scores].map((labels) => labels.join(''));
  return { score: `${q},${k}->${s}`, combine: `${s},${k}->${q}` };
}

/** Keras 3 takes them by position too, in this order. */
const MULTI_HEAD_PARAMETERS = [
  'query',
  'value',
  'key',
  'query_mask',
  'value_mask',
  'key_mask',
  'attention_mask',
  'return_attention_scores',
  'training',
  'use_causal_mask',
];

const argumentOf = (call: Call, name: string): unknown =>
  call.argument(MULTI_HEAD_PARAMETERS.indexOf(name), name);

function operandsOf(call: Call): Record<'query' | 'value' | 'key', Tensor> {
  const [query, value, key = value] = ['query', 'value', 'key'].map((name) => argumentOf(call, name));
  if (isAnyTensor(query) && isAnyTensor(value) && isAnyTensor(key)) return { query, value, key };
  throw invalidArgument('it must be called on a query and a value');
}

/** Which keys each query may see, as what broadcasts to `[batch, queries, keys]`. */
function visibility({ config }: LayerBuilder, call: Call): Mask {
  const operands = operandsOf(call);
  const given = (name: string, carried?: Mask): Mask => {
    const mask = (argumentOf(call, name) as Operand | undefined) ?? carried;
    return mask === undefined ? undefined : truth(mask);
  };
  const padding = (['query', 'value', 'key'] as const).map((role) => {
    const mask = given(`${role}_mask`, call.maskOf(operands[role]));
    return mask && tf.expandDims(mask, role === 'query' ? -1 : -2);
  });
  const lag = (): Tensor => tf.expandDims(lags(operands.query, operands.value, 1), 0);
  const causal = argumentOf(call, 'use_causal_mask') ? tf.greaterEqual(lag(), 0) : undefined;
  const near = config.has('sliding_window')
    ? tf.less(tf.abs(lag()), config.integer('sliding_window'))
    : undefined;
  return allOf(...padding, causal, near, given('attention_mask'));
}

/** `sharing` query heads have one key and value head. */
function multiHead(layer: LayerBuilder, keySize: number, sharing = 1): Forward {
  const { config, dialect } = layer;
  const toQueries = projection(layer, 'query', 'a', 'hk');
  const toKeys = projection(layer, 'key', 'a', 'hk');
  const toGates = config.boolean('use_gate') ? projection(layer, 'gate', 'a', 'hk', 'sigmoid') : undefined;
  const toValues = projection(layer, 'value', 'a', 'hk');
  const outputRank = config.has('output_shape') ? config.integers('output_shape').length : 1;
  const toOutput = projection(layer, 'output', 'HK', LETTERS.slice(0, outputRank));
  const shared = (heads: Tensor): Tensor => (sharing === 1 ? heads : repeat(heads, sharing, -2));

  function weightsOf(scores: Tensor, mask: Mask, axisCount: number, isFused: boolean): Tensor {
    const axes = upTo(axisCount).map((i) => i - axisCount);
    if (!mask) return softmaxOver(scores, axes);
    const missing = upTo(Math.max(0, rankOf(scores) - rankOf(mask)));
    const aligned = expandAxes(
      mask,
      missing.map((i) => -2 * axisCount - 1 - i),
    );
    if (dialect !== 'keras3') return softmaxOver(lowered(scores, aligned), axes);
    const weights = softmaxOver(tf.where(aligned, scores, VERY_NEGATIVE), axes);
    // Keras 3 gives a query with no key to see no weights, unless it takes its path for fused attention.
    return isFused ? weights : tf.where(aligned, weights, 0);
  }

  return {
    call(call) {
      const { query, key, value } = operandsOf(call);
      const rank = rankOf(query) + 1;
      // Keras 2 counts a negative axis in the projections, which have one more.
      const attended = config
        .integers('attention_axes', undefined, upTo(rank - 2).slice(1))
        .map((axis) => (axis < 0 ? axis + rank - (dialect === 'keras3' ? 1 : 0) : axis));
      const { score, combine } = equationsFor(rank, attended);
      const givesScores = Boolean(argumentOf(call, 'return_attention_scores'));
      const isFused = rank === 4 && !givesScores && config.number('dropout', 0) === 0;
      const scores = tf.einsum(score, tf.mul(toQueries(query), keySize ** -0.5), shared(toKeys(key)));
      const weights = weightsOf(scores, visibility(layer, call), attended.length, isFused);
      const heads = tf.einsum(combine, dropped(layer, call, weights), shared(toValues(value)));
      const output = toOutput(toGates ? tf.mul(heads, toGates(query)) : heads);
      return givesScores ? [output, weights] : output;
    },
    mask: (call) => [call.maskOf(operandsOf(call).query)],
  };
}

/** Luong's and Bahdanau's attention, over `[query, value]` or `[query, value, key]`. */
function singleHead(layer: LayerBuilder, score: (query: Tensor, key: Tensor) => Tensor): Forward {
  return {
    call(call) {
      const [query, value, key = value] = call.inputs;
      if (!value) throw invalidArgument('it must be called on a list of a query and a value');
      const [queryMask, valueMask] = call.masks.map((mask) => mask && truth(mask));
      const isCausal = layer.config.boolean('causal') || Boolean(call.argument(4, 'use_causal_mask'));
      const mask = allOf(
        valueMask && tf.expandDims(valueMask, -2),
        isCausal ? tf.greaterEqual(lags(query, key, -2), 0) : undefined,
      );
      const weights = dropped(layer, call, tf.softmax(lowered(score(query, key), mask)));
      const mixed = tf.matMul(weights, value);
      const output = queryMask ? tf.where(tf.expandDims(queryMask, -1), mixed, 0) : mixed;
      return call.argument(3, 'return_attention_scores') ? [output, weights] : output;
    },
    mask: ({ mask }) => [mask],
  };
}

const pairSums = (query: Tensor, key: Tensor): Tensor =>
  tf.add(tf.expandDims(query, -2), tf.expandDims(key, -3));

function scaling(layer: LayerBuilder, shape: readonly null[], byDefault: boolean): (x: Tensor) => Tensor {
  const scale = layer.config.boolean('use_scale', byDefault) ? layer.weight('scale', shape) : undefined;
  return (x) => (scale ? tf.mul(x, scale.read()) : x);
}

const attention: LayerClass = (layer) => {
  const scaled = scaling(layer, [], false);
  if (layer.config.choice('score_mode', ['dot', 'concat'], 'dot') === 'dot')
    return singleHead(layer, (query, key) => scaled(tf.matMul(query, key, false, true)));
  const weight = layer.weight('concat_score_weight', []);
  return singleHead(layer, (query, key) =>
    tf.mul(weight.read(), tf.sum(tf.tanh(scaled(pairSums(query, key))), -1)),
  );
};

const additiveAttention: LayerClass = (layer) => {
  const scaled = scaling(layer, [null], true);
  return singleHead(layer, (query, key) => tf.sum(scaled(tf.tanh(pairSums(query, key))), -1));
};

const multiHeadAttention: LayerClass = (layer) => {
  const forward = multiHead(layer, layer.config.integer('key_dim'));
  if (layer.dialect !== 'keras3') return forward;
  // Keras 3 heeds only the mask that the query carries, and strips all three operands of theirs. So after a residual
  // Add, the next block's queries are not masked.
  return {
    call: (call) =>
      forward.call({
        ...call,
        argument: (position, name) => (name === 'query_mask' ? undefined : call.argument(position, name)),
      }),
    mask(call) {
      const operands = operandsOf(call);
      const mask = call.maskOf(operands.query);
      for (const operand of Object.values(operands)) currentRun().masks.delete(operand);
      return [mask];
    },
  };
};

const groupedQueryAttention: LayerClass = (layer) => {
  const { config } = layer;
  const sharing = config.integer('num_query_heads') / config.integer('num_key_value_heads');
  return multiHead(layer, config.integer('head_dim'), sharing);
};

export const ATTENTION_LAYERS: LayerTable = {
  AdditiveAttention: additiveAttention,
  Attention: attention,
  EinsumDense: einsumDense,
  GroupedQueryAttention: groupedQueryAttention,
  MultiHeadAttention: multiHeadAttention,
};
