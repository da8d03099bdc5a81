// Batch normalization. As in TensorFlow, only the normalized output carries a gradient.
import type { OpName } from '@tensorweave/op-defs';
import { add, mul, square, sub, type TensorHandle } from '@tensorweave/unified-api';
import type { Gradient, GradientTable } from '../gradient.js';
import { throughFormula } from '../recording.js';
import { castTo, dtypeOf, run, runAll } from '../support/ops.js';

interface BatchNormAttrs {
  readonly epsilon: number;
  readonly data_format: string;
  readonly is_training: boolean;
}

/** What a FusedBatchNormGrad computes, in plain ops: the gradients of x, the scale and the offset. */
function backpropFormula(inputs: readonly TensorHandle[], attrs: BatchNormAttrs): TensorHandle[] {
  const layout = [...attrs.data_format];
  const axes = [...layout.keys()].filter((axis) => layout[axis] !== 'C');
  const perChannel = (x: TensorHandle): TensorHandle =>
    run('Reshape', [x, layout.map((name) => (name === 'C' ? -1 : 1))]);
  const average = (x: TensorHandle): TensorHandle => run('Mean', [x, axes], { keep_dims: true });

  const [dy, x, scale, givenMean, givenVariance] = inputs.map((input) => castTo(input, 'float32'));
  const centred = sub(x, attrs.is_training ? average(x) : perChannel(givenMean));
  const variance = attrs.is_training ? average(square(centred)) : perChannel(givenVariance);
  const inverseDeviation = run('Rsqrt', [add(variance, attrs.epsilon)]);
  const normalized = mul(centred, inverseDeviation);
  const aligned = mul(dy, normalized);
  const free = attrs.is_training ? sub(sub(dy, average(dy)), mul(normalized, average(aligned))) : dy;
  const dx = mul(mul(perChannel(scale), inverseDeviation), free);
  return [castTo(dx, dtypeOf(inputs[1])), run('Sum', [aligned, axes]), run('Sum', [dy, axes])];
}

function batchNormGradient(backprop: OpName): Gradient<BatchNormAttrs> {
  return ({ dy, inputs, outputs, attrs: { epsilon, data_format, is_training } }) => {
    const [x, scale] = inputs;
    const statistics = (is_training ? outputs : inputs).slice(3, 5);
    const attrs = { epsilon, data_format, is_training };
    return runAll(backprop, [dy, x, scale, ...statistics, ...outputs.slice(5)], attrs).slice(0, 3);
  };
}

const ofBackprop: Gradient<BatchNormAttrs> = (c) =>
  throughFormula(c, (inputs) => backpropFormula(inputs, c.attrs)).slice(0, 3);

export const nnNormalizationGradients: GradientTable = {
  FusedBatchNorm: batchNormGradient('FusedBatchNormGrad'),
  FusedBatchNormV2: batchNormGradient('FusedBatchNormGradV2'),
  FusedBatchNormV3: batchNormGradient('FusedBatchNormGradV3'),
  FusedBatchNormGrad: ofBackprop,
  FusedBatchNormGradV2: ofBackprop,
  FusedBatchNormGradV3: ofBackprop,

  BatchNormWithGlobalNormalization: (c) =>
    throughFormula(c, ([x, mean, variance, offset, scale]) => {
      const normalized = mul(sub(x, mean), run('Rsqrt', [add(variance, c.attrs.variance_epsilon)]));
      return [add(c.attrs.scale_after_normalization ? mul(normalized, scale) : normalized, offset)];
    }),

  LRN: ({ dy, inputs: [x], outputs: [y], attrs }) => run('LRNGrad', [dy, x, y], attrs),
};
