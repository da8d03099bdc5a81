// Picks the best of boxes that overlap.
import { allocate, invalidArgument, type Tensor } from '@tensorweave/tensor';
import {
  type Candidate,
  intersectionOverUnion,
  type Suppression,
  suppress,
} from '../../algorithms/suppress.js';
import type { KernelContext, KernelTable } from '../../kernel.js';
import { numbersOf, requireDims, requireRank, scalarOf } from '../../support/operands.js';
import { fromNumbers, scalar, vector } from '../../support/results.js';

function iouThresholdOf(threshold: Tensor): number {
  const value = scalarOf(threshold, 'iou_threshold');
  if (value >= 0 && value <= 1) return value;
  throw invalidArgument(`iou_threshold must be in [0, 1], got ${value}`);
}

function atLeast(least: number, x: Tensor, what: string): number {
  const value = scalarOf(x, what);
  if (value >= least) return value;
  throw invalidArgument(`${what} must be at least ${least}, got ${value}`);
}

/** Each version of the op adds an input. */
function select(
  [boxes, scores, maxSize, iouThreshold, scoreThreshold, sigma]: readonly Tensor[],
  context: KernelContext,
): Candidate[] {
  const [count] = requireRank(boxes, 2, 'boxes');
  requireDims(boxes, [count, 4], 'boxes');
  requireDims(scores, [count], 'scores');
  const options: Suppression = {
    maxCount: atLeast(0, maxSize, 'max_output_size'),
    similarityThreshold: iouThresholdOf(iouThreshold),
    scoreThreshold: scoreThreshold ? scalarOf(scoreThreshold, 'score_threshold') : Number.NEGATIVE_INFINITY,
    softSigma: sigma ? atLeast(0, sigma, 'soft_nms_sigma') : 0,
  };
  const corners = numbersOf(boxes);
  return suppress(
    numbersOf(scores),
    (a, b) => intersectionOverUnion(corners, 4 * a, 4 * b),
    options,
    context,
  );
}

/** The indices, the scores and the count of the selected boxes. */
function selectBoxes(inputs: readonly Tensor[], isPadded: boolean, context: KernelContext): Tensor[] {
  const selected = select(inputs, context);
  const length = isPadded ? scalarOf(inputs[2], 'max_output_size') : selected.length;
  const [indices, scores] = [allocate('int32', length), allocate('float32', length)];
  indices.set(selected.map(({ index }) => index));
  scores.set(selected.map(({ score }) => score));
  return [vector('int32', indices), vector(inputs[1].dtype, scores), scalar('int32', selected.length)];
}

interface Detection {
  readonly score: number;
  readonly label: number;
  /** Where its four coordinates start. */
  readonly corner: number;
}

/** Suppresses each class of one image on its own, and gives what is left, best first. */
function detect(
  [boxes, scores]: readonly Tensor[],
  image: number,
  options: Suppression,
  context: KernelContext,
): Detection[] {
  const [, count, boxClasses] = boxes.dims;
  const classes = scores.dims[2];
  const [corners, allScores] = [numbersOf(boxes), numbersOf(scores)];
  const classScores = new Float32Array(count);
  const detections: Detection[] = [];
  for (let label = 0; label < classes; label++) {
    for (let box = 0; box < count; box++)
      classScores[box] = allScores[(image * count + box) * classes + label];
    const cornerOf = (box: number): number => 4 * ((image * count + box) * boxClasses + (label % boxClasses));
    const similarity = (a: number, b: number): number =>
      intersectionOverUnion(corners, cornerOf(a), cornerOf(b));
    for (const { index, score } of suppress(classScores, similarity, options, context))
      detections.push({ score, label, corner: cornerOf(index) });
  }
  return detections.sort((a, b) => b.score - a.score);
}

export const imageBoxKernels: KernelTable = {
  NonMaxSuppression: (inputs, { iou_threshold }, context) =>
    selectBoxes([...inputs, scalar('float32', iou_threshold)], false, context)[0],
  NonMaxSuppressionV2: (inputs, _, context) => selectBoxes(inputs, false, context)[0],
  NonMaxSuppressionV3: (inputs, _, context) => selectBoxes(inputs, false, context)[0],
  NonMaxSuppressionV5: (inputs, attrs, context) => selectBoxes(inputs, attrs.pad_to_max_output_size, context),

  NonMaxSuppressionV4(inputs, attrs, context) {
    const [indices, , count] = selectBoxes(inputs, attrs.pad_to_max_output_size, context);
    return [indices, count];
  },

  NonMaxSuppressionWithOverlaps([overlaps, scores, maxSize, overlapThreshold, scoreThreshold], _, context) {
    const [count] = requireRank(scores, 1, 'scores');
    requireDims(overlaps, [count, count], 'overlaps');
    const options: Suppression = {
      maxCount: scalarOf(maxSize, 'max_output_size'),
      similarityThreshold: scalarOf(overlapThreshold, 'overlap_threshold'),
      scoreThreshold: scalarOf(scoreThreshold, 'score_threshold'),
    };
    const selected = suppress(
      numbersOf(scores),
      (a, b) => numbersOf(overlaps)[a * count + b],
      options,
      context,
    );
    return vector(
      'int32',
      selected.map(({ index }) => index),
    );
  },

  CombinedNonMaxSuppression(inputs, { pad_per_class, clip_boxes }, context) {
    const [boxes, scores, maxPerClass, maxTotal, iouThreshold, scoreThreshold] = inputs;
    const [batch, count, classes] = requireRank(scores, 3, 'scores');
    requireDims(boxes, [batch, count, boxes.dims[2] === 1 ? 1 : classes, 4], 'boxes');
    const options: Suppression = {
      maxCount: atLeast(1, maxPerClass, 'max_output_size_per_class'),
      similarityThreshold: iouThresholdOf(iouThreshold),
      scoreThreshold: scalarOf(scoreThreshold, 'score_threshold'),
    };
    const total = atLeast(1, maxTotal, 'max_total_size');
    const size = pad_per_class ? Math.min(total, options.maxCount * classes) : total;
    const corners = allocate('float32', batch * size * 4);
    const [keptScores, labels] = [allocate('float32', batch * size), allocate('float32', batch * size)];
    const counts = allocate('int32', batch);
    for (let image = 0; scores.size > 0 && image < batch; image++) {
      const detections = detect(inputs, image, options, context).slice(0, size);
      counts[image] = detections.length;
      for (const [i, { score, label, corner }] of detections.entries()) {
        keptScores[image * size + i] = score;
        labels[image * size + i] = label;
        corners.set(numbersOf(boxes).subarray(corner, corner + 4), 4 * (image * size + i));
      }
    }
    return [
      fromNumbers(
        'float32',
        [batch, size, 4],
        clip_boxes ? corners.map((x) => Math.max(0, Math.min(1, x))) : corners,
      ),
      fromNumbers('float32', [batch, size], keptScores),
      fromNumbers('float32', [batch, size], labels),
      vector('int32', counts),
    ];
  },
};
