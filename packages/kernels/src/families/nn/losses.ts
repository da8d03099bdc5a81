// Losses, and the test of a prediction against its label.
import { broadcastDims } from '@tensorweave/op-defs';
import { allocate, invalidArgument, Tensor } from '@tensorweave/tensor';
import type { KernelTable } from '../../kernel.js';
import { broadcastTo } from '../../support/move.js';
import { indicesOf, numbersOf, requireDims, requireRank, scalarOf } from '../../support/operands.js';
import { fromNumbers, scalar, vector } from '../../support/results.js';
import { normalizeRows, softmaxRow } from './basics.js';

/** A target is in the top `k` if fewer than `k` classes beat it, and nothing in its row is NaN or infinite. */
function inTopK(predictions: Tensor, targets: Tensor, k: number): Tensor {
  const [batch, classes] = requireRank(predictions, 2, 'the predictions');
  requireDims(targets, [batch], 'the targets');
  const hits = Uint8Array.from(indicesOf(targets), (target, row) => {
    if (target < 0 || target >= classes) return 0;
    const scores = numbersOf(predictions).subarray(row * classes, (row + 1) * classes);
    let better = 0;
    for (let c = 0; c < classes; c++) {
      if (!Number.isFinite(scores[c])) return 0;
      if (scores[c] > scores[target]) better++;
    }
    return Number(better < k);
  });
  return new Tensor('bool', [batch], hits);
}

export const lossKernels: KernelTable = {
  InTopK: ([predictions, targets], { k }) => inTopK(predictions, targets, k),
  InTopKV2: ([predictions, targets, k]) => inTopK(predictions, targets, scalarOf(k, 'k')),

  L2Loss([x]) {
    const input = numbersOf(x);
    let sum = 0;
    for (let i = 0; i < input.length; i++) sum += input[i] * input[i];
    return scalar(x.dtype, sum / 2);
  },

  SoftmaxCrossEntropyWithLogits([features, labels]) {
    const dims = broadcastDims(features.dims, labels.dims);
    if (dims.length !== 2) {
      throw invalidArgument(
        `the logits and labels must broadcast to rank 2, got shapes ${features.shape} and ${labels.shape}`,
      );
    }
    const [batch, classes] = dims;
    const targets = numbersOf(broadcastTo(labels, dims));
    const values = normalizeRows(numbersOf(broadcastTo(features, dims)), classes, false);
    const losses = allocate('float64', batch);
    for (let row = 0, i = 0; row < batch; row++) {
      for (const end = i + classes; i < end; i++) {
        losses[row] -= targets[i] * values[i];
        values[i] = Math.exp(values[i]) - targets[i];
      }
    }
    return [vector(features.dtype, losses), fromNumbers(features.dtype, dims, values)];
  },

  SparseSoftmaxCrossEntropyWithLogits([features, labels]) {
    const [batch, classes] = requireRank(features, 2, 'the logits');
    requireDims(labels, [batch], 'the labels');
    if (classes === 0) throw invalidArgument(`the logits must have a class, got shape ${features.shape}`);
    const targets = indicesOf(labels);
    const logits = numbersOf(features);
    const [losses, values] = [allocate('float64', batch), allocate('float64', logits.length)];
    for (let row = 0; row < batch; row++) {
      if (targets[row] < 0 || targets[row] >= classes)
        throw invalidArgument(`a label must be in [0, ${classes}), got ${targets[row]} in row ${row}`);
      const start = row * classes;
      const { max, logSum } = softmaxRow(logits, start, start + classes, values);
      losses[row] = logSum - (logits[start + targets[row]] - max);
      values[start + targets[row]] -= 1;
    }
    return [vector(features.dtype, losses), fromNumbers(features.dtype, features.dims, values)];
  },
};
