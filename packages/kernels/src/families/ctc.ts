// Connectionist temporal classification, over logits of `[time, batch, classes]`, and the distance between labelings.
import {
  allocate,
  invalidArgument,
  type NumberArray,
  sizeOf,
  type Tensor,
  TensorweaveError,
} from '@tensorweave/tensor';
import { beamSearch, ctcLoss, logSoftmax } from '../algorithms/ctc.js';
import { defineFamily } from '../built-in.js';
import type { KernelContext, KernelTable } from '../kernel.js';
import { arithmeticOf } from '../support/arithmetic.js';
import { indicesBelow, slicePositions, takeAlong } from '../support/gather.js';
import { intsOf, numbersOf, requireDims, requireRank, stringsOf } from '../support/operands.js';
import { fromNumbers, vector } from '../support/results.js';
import { requireSparse } from '../support/sparse.js';
import { binaryText } from '../support/strings.js';

/** The logits of each step of each sequence. The decoders refuse wrong lengths with another code than the loss. */
function sequencesOf(
  logits: Tensor,
  lengths: Tensor,
  code: 'INVALID_ARGUMENT' | 'FAILED_PRECONDITION',
): NumberArray[][] {
  const [steps, batch, classes] = requireRank(logits, 3, 'the logits');
  if (steps === 0 || classes === 0)
    throw invalidArgument(`the logits must have steps and classes, got shape ${logits.shape}`);
  requireRank(lengths, 1, 'sequence_length');
  const counts = intsOf(lengths);
  if (counts.length !== batch || counts.some((count) => count < 0 || count > steps))
    throw new TensorweaveError(
      code,
      `sequence_length must be ${batch} numbers in [0, ${steps}], got ${lengths}`,
    );
  return counts.map((length, b) =>
    Array.from({ length }, (_, t) =>
      numbersOf(logits).subarray((t * batch + b) * classes, (t * batch + b + 1) * classes),
    ),
  );
}

const withoutRepeats = (labels: number[]): number[] => labels.filter((label, i) => label !== labels[i - 1]);

function sparseLabels(rows: readonly number[][]): Tensor[] {
  const values = vector('int64', rows.flat());
  const indices = rows.flatMap((row, i) => row.flatMap((_, j) => [i, j]));
  const longest = rows.reduce((most, { length }) => Math.max(most, length), 0);
  return [fromNumbers('int64', [values.size, 2], indices), values, vector('int64', [rows.length, longest])];
}

/** The values of a sparse tensor by their position along all axes but the last, which have `dims`. */
function rowsOf<Item>(
  indices: Tensor,
  values: ArrayLike<Item>,
  dims: readonly number[],
): Map<number, Item[]> {
  const rows = new Map<number, Item[]>();
  const leading = takeAlong(indices, 1, [...dims.keys()]);
  for (const [entry, position] of slicePositions(leading, indices.dims[0], dims).entries()) {
    if (!rows.has(position)) rows.set(position, []);
    rows.get(position)?.push(values[entry]);
  }
  return rows;
}

/** Elements that are equal when `===` says so. */
function comparable(x: Tensor): ArrayLike<unknown> {
  if (x.dtype === 'string') return stringsOf(x).map(binaryText);
  return x.values.length === x.size
    ? x.values
    : Array.from(arithmeticOf(x.dtype).read(x), (z) => JSON.stringify(z));
}

function levenshtein(a: readonly unknown[], b: readonly unknown[], context: KernelContext): number {
  const costs = Int32Array.from({ length: b.length + 1 }, (_, j) => j);
  for (const item of a) {
    context.checkDeadline();
    let diagonal = costs[0]++;
    for (let j = 1; j <= b.length; j++) {
      const replaced = diagonal + Number(item !== b[j - 1]);
      diagonal = costs[j];
      costs[j] = Math.min(replaced, diagonal + 1, costs[j - 1] + 1);
    }
  }
  return costs[b.length];
}

export const ctcKernels: KernelTable = defineFamily({
  CTCLoss([logits, indices, values, lengths], attrs, context) {
    const sequences = sequencesOf(logits, lengths, 'INVALID_ARGUMENT');
    const [, batch, classes] = logits.dims;
    requireDims(indices, [requireRank(values, 1, 'labels_values')[0], 2], 'labels_indices');
    if (batch === 0) throw invalidArgument('the batch must not be empty');
    const rows = rowsOf(indices, indicesBelow(values, Number.POSITIVE_INFINITY, 'labels_values'), [batch]);
    const [losses, gradients] = [allocate('float64', batch), allocate('float64', logits.size)];
    for (const [b, steps] of sequences.entries()) {
      const given = rows.get(b) ?? [];
      // Blanks may pad the end of a labeling.
      const labels = given.filter((label) => label < classes - 1);
      if (labels.some((label, i) => label !== given[i]))
        throw invalidArgument(`sequence ${b} has a label after the blank, ${classes - 1}`);
      if (given.length === 0) throw invalidArgument(`sequence ${b} has no labels`);
      if (given.length > steps.length && attrs.ignore_longer_outputs_than_inputs) continue;
      if (given.length > steps.length)
        throw invalidArgument(`sequence ${b} has ${given.length} labels, but only ${steps.length} steps`);
      const target = attrs.preprocess_collapse_repeated ? withoutRepeats(labels) : labels;
      const { loss, gradient } = ctcLoss(steps.map(logSoftmax), target, attrs.ctc_merge_repeated, context);
      losses[b] = loss;
      for (const [t, slopes] of gradient.entries()) gradients.set(slopes, (t * batch + b) * classes);
    }
    return [vector(logits.dtype, losses), fromNumbers(logits.dtype, logits.dims, gradients)];
  },

  /** What it calls the log probability is minus the sum of the best logits. */
  CTCGreedyDecoder([logits, lengths], { merge_repeated, blank_index }) {
    const sequences = sequencesOf(logits, lengths, 'FAILED_PRECONDITION');
    const classes = logits.dims[2];
    if (blank_index < -classes || blank_index >= classes)
      throw invalidArgument(`blank_index must be in [${-classes}, ${classes}), got ${blank_index}`);
    const costs = allocate('float64', sequences.length);
    const rows = sequences.map((steps, b) => {
      const path = steps.map((step) => {
        let best = 0;
        for (let label = 1; label < classes; label++) if (step[label] > step[best]) best = label;
        costs[b] -= step[best];
        return best;
      });
      return (merge_repeated ? withoutRepeats(path) : path).filter(
        (label) => label !== (blank_index + classes) % classes,
      );
    });
    return [...sparseLabels(rows), fromNumbers(logits.dtype, [rows.length, 1], costs)];
  },

  CTCBeamSearchDecoder([logits, lengths], { beam_width, top_paths, merge_repeated }, context) {
    const beams = sequencesOf(logits, lengths, 'FAILED_PRECONDITION').map((steps, b) => {
      const beam = beamSearch(steps.map(logSoftmax), beam_width, context);
      if (beam.length >= top_paths) return beam.slice(0, top_paths);
      throw invalidArgument(`top_paths is ${top_paths}, but the beam of sequence ${b} holds ${beam.length}`);
    });
    const paths = Array.from({ length: top_paths }, (_, k) =>
      sparseLabels(beams.map((beam) => (merge_repeated ? withoutRepeats(beam[k].labels) : beam[k].labels))),
    );
    const scores = beams.flat().map(({ logProbability }) => logProbability);
    return [
      ...[0, 1, 2].flatMap((part) => paths.map((path) => path[part])),
      fromNumbers(logits.dtype, [beams.length, top_paths], scores),
    ];
  },

  EditDistance(inputs, { normalize }, context) {
    const [hypothesis, truth] = [inputs.slice(0, 3), inputs.slice(3)];
    const ranks = [hypothesis, truth].map(
      ([indices, values, shape]) => requireSparse(indices, values, shape)[1],
    );
    if (ranks[0] < 2 || ranks[0] !== ranks[1])
      throw invalidArgument(
        `the hypothesis and the truth must have one rank of 2 or more, got ${ranks.join(' and ')}`,
      );
    const dims = intsOf(truth[2])
      .slice(0, -1)
      .map((dim, axis) => Math.max(dim, intsOf(hypothesis[2])[axis]));
    const distances = allocate('float32', sizeOf(dims));
    const [guesses, answers] = [hypothesis, truth].map(([indices, values]) =>
      rowsOf(indices, comparable(values), dims),
    );
    for (const position of new Set([...guesses.keys(), ...answers.keys()])) {
      const answer = answers.get(position) ?? [];
      distances[position] =
        levenshtein(guesses.get(position) ?? [], answer, context) / (normalize ? answer.length : 1);
    }
    return fromNumbers('float32', dims, distances);
  },
});
