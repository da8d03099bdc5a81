// Scatters, stitches and partitions. As in TensorFlow, an update that another overwrites still gets a gradient.
import { div, equal, mul, neg, type TensorHandle } from '@tensorweave/unified-api';
import type { Gradient, GradientContext, GradientTable } from '../gradient.js';
import { castTo, dtypeOf, run, runAll } from '../support/ops.js';
import { rangeTo, reshapeLike, sizeOf, unbroadcast, variableShapeOf, zerosLike } from '../support/shapes.js';

type ScatterAttrs = { readonly bad_indices_policy: string };

/** The slices of `x` at the indices of a scatter, which are its second input. */
const atIndices = ({ inputs, attrs }: GradientContext<ScatterAttrs>, x: TensorHandle): TensorHandle =>
  run('GatherNd', [x, inputs[1]], { bad_indices_policy: attrs.bad_indices_policy });

const added: Gradient<ScatterAttrs> = (c) => [c.dy, null, () => atIndices(c, c.dy)];

/** The original element and the updates that tie with the result share its gradient equally. */
const extreme: Gradient<ScatterAttrs> = (c) => {
  const [[x, indices, updates], [y]] = [c.inputs, c.outputs];
  const keptOriginal = castTo(equal(x, y), dtypeOf(x));
  const keptUpdate = castTo(equal(updates, atIndices(c, y)), dtypeOf(x));
  const share = div(c.dy, run('TensorScatterAdd', [keptOriginal, indices, keptUpdate], c.attrs));
  return [() => mul(share, keptOriginal), null, () => mul(atIndices(c, share), keptUpdate)];
};

const stitch: Gradient<{ N: number }> = ({ dy, inputs, attrs: { N } }) =>
  inputs.map((_, i) => (i < N ? null : () => run('GatherV2', [dy, inputs[i - N], 0])));

export const scatterGradients: GradientTable = {
  ScatterNd: ({ dy, inputs: [indices], attrs: { bad_indices_policy } }) => [
    null,
    run('GatherNd', [dy, indices], { bad_indices_policy }),
  ],
  ResourceGatherNd: ({ dy, inputs: [handle, indices] }) =>
    run('ScatterNd', [indices, dy, variableShapeOf(handle, dtypeOf(indices))]),

  TensorScatterAdd: added,
  ScatterNdNonAliasingAdd: added,
  TensorScatterSub: (c) => [c.dy, null, () => neg(atIndices(c, c.dy))],
  TensorScatterMax: extreme,
  TensorScatterMin: extreme,

  TensorScatterUpdate(c) {
    const [, indices, updates] = c.inputs;
    const ofOriginal = (): TensorHandle =>
      run('TensorScatterUpdate', [c.dy, indices, zerosLike(updates)], c.attrs);
    return [ofOriginal, null, () => atIndices(c, c.dy)];
  },

  TensorStridedSliceUpdate({ dy, inputs: [, begin, end, strides, value], attrs }) {
    const slice = run('StridedSlice', [dy, begin, end, strides], attrs);
    const ofOriginal = (): TensorHandle =>
      run('TensorStridedSliceUpdate', [dy, begin, end, strides, zerosLike(slice)], attrs);
    return [ofOriginal, null, null, null, () => unbroadcast(slice, value)];
  },

  DynamicStitch: stitch,
  ParallelDynamicStitch: stitch,

  DynamicPartition({ filledDys, inputs: [x, partitions], attrs: { num_partitions } }) {
    const positions = reshapeLike(rangeTo(sizeOf(partitions)), partitions);
    const sources = runAll('DynamicPartition', [positions, partitions], { num_partitions });
    return reshapeLike(run('DynamicStitch', [...sources, ...filledDys]), x);
  },
};
