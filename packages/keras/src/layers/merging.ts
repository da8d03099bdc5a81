// Layers that make one tensor of several.
import { invalidArgument, type Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import type { Call, Dialect, LayerClass, LayerTable, Mask } from '../layer.js';
import { axisOf, dimsOf, rankOf, upTo } from './support.js';

type Binary = (a: Tensor, b: Tensor) => Tensor;

const fold = (tensors: readonly Tensor[], combine: Binary): Tensor => tensors.reduce((a, b) => combine(a, b));

const isMask = (mask: Mask): mask is Tensor => mask !== undefined;

/** Keras 3 keeps a step that any input has, and the others one that all have. */
function mergedMask(masks: readonly Mask[], dialect: Dialect): Mask {
  const present = masks.filter(isMask);
  if (present.length === 0) return undefined;
  if (dialect !== 'keras3') return fold(present, tf.logicalAnd);
  return present.length === masks.length ? fold(present, tf.logicalOr) : undefined;
}

/** An input of lower rank gets its new axes after the batch's. */
function aligned({ inputs, input }: Call): Tensor[] {
  const rank = Math.max(input.shape.rank ?? 0, ...inputs.map(({ shape }) => shape.rank ?? 0));
  return inputs.map((x) => upTo(rank - (x.shape.rank ?? rank)).reduce((y) => tf.expandDims(y, 1), x));
}

const perElement = (mask: Tensor): Tensor => tf.expandDims(mask, -1);

/** `masked` is what Keras 3 does instead, where inputs have masks. */
const elementwise =
  (
    merge: (inputs: readonly Tensor[]) => Tensor,
    masked?: (inputs: readonly Tensor[], masks: readonly Mask[]) => Tensor,
  ): LayerClass =>
  ({ dialect }) => ({
    call(call) {
      const inputs = aligned(call);
      const masks = inputs.map(call.maskOf);
      return masked && dialect === 'keras3' && masks.some(isMask) ? masked(inputs, masks) : merge(inputs);
    },
    mask: ({ masks }) => mergedMask(masks, dialect),
  });

/** A step that is masked out counts as 1, and as 0 where all are. */
function maskedProduct(inputs: readonly Tensor[], masks: readonly Mask[]): Tensor {
  const product = fold(
    inputs.map((x, i) => (masks[i] ? tf.where(perElement(masks[i]), x, 1) : x)),
    tf.mul,
  );
  const kept = mergedMask(masks, 'keras3');
  return kept ? tf.where(perElement(kept), product, 0) : product;
}

/** A step that is masked out in one operand takes the other's value. */
const extreme = (pick: Binary): LayerClass =>
  elementwise(
    (inputs) => fold(inputs, pick),
    (inputs, masks) =>
      inputs.reduce((result, next, i) => {
        const [own, earlier] = [masks[i], mergedMask(masks.slice(0, i), 'keras3')];
        const x = own ? tf.where(perElement(own), next, result) : next;
        return pick(earlier ? tf.where(perElement(earlier), result, x) : result, x);
      }),
  );

const concatenate: LayerClass = ({ config, dialect }) => {
  const axis = config.integer('axis', -1);
  const [reduce, combine] = dialect === 'keras3' ? [tf.any, tf.logicalOr] : [tf.all, tf.logicalAnd];
  return {
    call: ({ inputs, input }) => (inputs.length === 1 ? input : tf.concat(inputs, axis)),
    mask({ inputs, input, masks }) {
      if (!masks.some(isMask)) return undefined;
      const perStep = inputs.map((x, i) => {
        const mask = masks[i] ?? tf.ones(dimsOf(x).slice(0, -1), 'bool');
        return rankOf(mask) === rankOf(x) ? reduce(mask, -1) : mask;
      });
      const along = axisOf(input, axis);
      return along >= rankOf(perStep[0]) ? fold(perStep, combine) : tf.concat(perStep, along);
    },
  };
};

function pair({ inputs }: Pick<Call, 'inputs'>): readonly Tensor[] {
  if (inputs.length === 2) return inputs;
  throw invalidArgument(`it takes 2 inputs, got ${inputs.length}`);
}

/** Keras's `batch_dot`: the other axes of the first input, and then those of the second. */
const dot: LayerClass = ({ config, dialect }) => {
  const givenAxes = config.integers('axes', 2);
  const normalizes = config.boolean('normalize');
  return {
    call(call) {
      const operands = pair(call).map((x, i) => {
        const axis = axisOf(x, givenAxes[i]);
        const letters = [...(i === 0 ? 'bcdefghij' : 'bklmnopqr').slice(0, rankOf(x))]
          .with(axis, 'z')
          .join('');
        return { letters, x: normalizes ? tf.l2Normalize(x, axis, dialect === 'keras3' ? 1e-14 : 1e-12) : x };
      });
      const [left, right] = operands.map(({ letters }) => letters);
      const result = (left + right.slice(1)).replaceAll('z', '');
      const product = tf.einsum(`${left},${right}->${result}`, ...operands.map(({ x }) => x));
      return result.length === 1 ? tf.expandDims(product, 1) : product;
    },
  };
};

export const MERGING_LAYERS: LayerTable = {
  Add: elementwise((inputs) => fold(inputs, tf.add)),
  Average: elementwise((inputs) => tf.div(fold(inputs, tf.add), inputs.length)),
  Concatenate: concatenate,
  Dot: dot,
  Maximum: extreme(tf.maximum),
  Minimum: extreme(tf.minimum),
  Multiply: elementwise((inputs) => fold(inputs, tf.mul), maskedProduct),
  Subtract: elementwise((inputs) => fold(pair({ inputs }), tf.sub)),
};
