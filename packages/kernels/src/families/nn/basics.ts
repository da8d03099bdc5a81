// Biases, softmax and losses.
import { broadcastDims, isChannelsFirst } from '@tensorweave/op-defs';
import { allocate, invalidArgument, isFloating, type NumberArray, sizeOf, Tensor } from '@tensorweave/tensor';
import type { KernelTable } from '../../kernel.js';
import { arithmeticOf } from '../../support/arithmetic.js';
import { broadcastTo } from '../../support/move.js';
import {
  indicesOf,
  numbersOf,
  requireDims,
  requireMinRank,
  requireRank,
  scalarOf,
} from '../../support/operands.js';
import { fromNumbers, resultsFor, scalar, vector } from '../../support/results.js';

/** Element `i` of a tensor is in channel `floor(i / run) % channels`. */
export interface ChannelLayout {
  readonly channels: number;
  readonly run: number;
}

export function channelLayout(x: Tensor, attrs: { readonly data_format?: string }): ChannelLayout {
  const axis = isChannelsFirst(attrs) ? 1 : x.rank - 1;
  return { channels: requireMinRank(x, 2)[axis], run: sizeOf(x.dims.slice(axis + 1)) };
}

export function biasAdd([x, bias]: readonly Tensor[], attrs: { readonly data_format?: string }): Tensor {
  const { channels, run } = channelLayout(x, attrs);
  requireDims(bias, [channels], 'the bias');
  if (isFloating(x.dtype) && run === 1) {
    const [input, offsets, output] = [numbersOf(x), numbersOf(bias), resultsFor(x)];
    for (let row = 0; row < input.length; row += channels) {
      for (let c = 0; c < channels; c++) output[row + c] = input[row + c] + offsets[c];
    }
    return fromNumbers(x.dtype, x.dims, output);
  }
  const { add, filled, read, toTensor, zero } = arithmeticOf(x.dtype);
  const [input, offsets, output] = [read(x), read(bias), filled(x.size, zero)];
  for (let i = 0, c = 0; i < x.size; c = (c + 1) % channels) {
    for (const end = i + run; i < end; i++) output[i] = add(input[i], offsets[c]);
  }
  return toTensor(x.dims, output);
}

/** Writes the softmax of one row. Gives its maximum, and the log of the sum of the exponentials of the row less that. */
function softmaxRow(
  logits: NumberArray,
  start: number,
  end: number,
  output: Float64Array,
): { max: number; logSum: number } {
  let max = logits[start];
  for (let i = start + 1; i < end; i++) if (logits[i] > max) max = logits[i];
  let sum = 0;
  for (let i = start; i < end; i++) {
    output[i] = Math.exp(logits[i] - max);
    sum += output[i];
  }
  for (let i = start; i < end; i++) output[i] /= sum;
  return { max, logSum: Math.log(sum) };
}

/** The log of the softmax of each row of logits, or with `exponentiate`, the softmax itself. */
function normalizeRows(logits: NumberArray, classes: number, exponentiate: boolean): Float64Array {
  const output = allocate('float64', logits.length);
  for (let row = 0; row < logits.length; row += classes) {
    const { max, logSum } = softmaxRow(logits, row, row + classes, output);
    if (!exponentiate) for (let i = row; i < row + classes; i++) output[i] = logits[i] - max - logSum;
  }
  return output;
}

function softmax(logits: Tensor, exponentiate: boolean): Tensor {
  const classes = requireMinRank(logits, 1, 'the logits')[logits.rank - 1];
  return fromNumbers(logits.dtype, logits.dims, normalizeRows(numbersOf(logits), classes, exponentiate));
}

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

export const nnBasicsKernels: KernelTable = {
  BiasAdd: biasAdd,
  BiasAddV1: (inputs) => biasAdd(inputs, {}),
  Softmax: ([logits]) => softmax(logits, true),
  LogSoftmax: ([logits]) => softmax(logits, false),
  InTopK: ([predictions, targets], { k }) => inTopK(predictions, targets, k),
  InTopKV2: ([predictions, targets, k]) => inTopK(predictions, targets, scalarOf(k, 'k')),

  BiasAddGrad([gradient], attrs) {
    const { channels, run } = channelLayout(gradient, attrs);
    const { add, filled, read, toTensor, zero } = arithmeticOf(gradient.dtype);
    const [input, sums] = [read(gradient), filled(channels, zero)];
    for (let i = 0, c = 0; i < gradient.size; c = (c + 1) % channels) {
      for (const end = i + run; i < end; i++) sums[c] = add(sums[c], input[i]);
    }
    return toTensor([channels], sums);
  },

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
