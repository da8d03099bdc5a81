// Biases, softmaxes and losses.
import { add, exp, mul, neg, sub, type TensorHandle } from '@tensorweave/unified-api';
import type { GradientContext, GradientTable } from '../gradient.js';
import { run } from '../support/ops.js';
import { broadcastLike, joinDims, shapeOf, sliceDims, unbroadcast } from '../support/shapes.js';

const sumOfClasses = (x: TensorHandle): TensorHandle => run('Sum', [x, -1], { keep_dims: true });
const asColumn = (x: TensorHandle): TensorHandle => run('ExpandDims', [x, -1]);

const softmaxGradient = (dy: TensorHandle, y: TensorHandle): TensorHandle =>
  mul(sub(dy, sumOfClasses(mul(dy, y))), y);

/** The op's second output is softmax(logits) - labels, the loss's own derivative. It gets a gradient in second order. */
function logitsGradient({ dy, dys, inputs: [logits], outputs }: GradientContext<unknown>): TensorHandle {
  const ofLoss = mul(asColumn(dy), outputs[1]);
  return dys[1] ? add(ofLoss, softmaxGradient(dys[1], run('Softmax', [logits]))) : ofLoss;
}

export const nnGradients: GradientTable = {
  BiasAddV1: ({ dy }) => [dy, () => run('BiasAddGrad', [dy])],
  BiasAdd: ({ dy, attrs }) => [dy, () => run('BiasAddGrad', [dy], attrs)],

  BiasAddGrad({ dy, inputs: [x], attrs }) {
    if (attrs.data_format === 'NHWC') return broadcastLike(dy, x);
    const ones = run('OnesLike', [sliceDims(shapeOf(x), 2)]);
    return broadcastLike(run('Reshape', [dy, joinDims(shapeOf(dy), ones)]), x);
  },

  Softmax: ({ dy, outputs: [y] }) => softmaxGradient(dy, y),
  LogSoftmax: ({ dy, outputs: [y] }) => sub(dy, mul(sumOfClasses(dy), exp(y))),
  L2Loss: ({ dy, inputs: [x] }) => mul(x, dy),

  SparseSoftmaxCrossEntropyWithLogits: logitsGradient,
  SoftmaxCrossEntropyWithLogits(c) {
    const [logits, labels] = c.inputs;
    return [
      () => unbroadcast(logitsGradient(c), logits),
      () => unbroadcast(mul(asColumn(c.dy), neg(run('LogSoftmax', [logits]))), labels),
    ];
  },
};
