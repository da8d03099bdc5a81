// Biases and softmax.
import { isChannelsFirst } from '@tensorweave/op-defs';
import { allocate, isFloating, type NumberArray, sizeOf, type Tensor } from '@tensorweave/tensor';
import type { KernelTable } from '../../kernel.js';
import { arithmeticOf } from '../../support/arithmetic.js';
import { numbersOf, requireDims, requireMinRank } from '../../support/operands.js';
import { fromNumbers, resultsFor } from '../../support/results.js';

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
export function softmaxRow(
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
export function normalizeRows(logits: NumberArray, classes: number, exponentiate: boolean): Float64Array {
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

export const nnBasicsKernels: KernelTable = {
  BiasAdd: biasAdd,
  BiasAddV1: (inputs) => biasAdd(inputs, {}),
  Softmax: ([logits]) => softmax(logits, true),
  LogSoftmax: ([logits]) => softmax(logits, false),
};
