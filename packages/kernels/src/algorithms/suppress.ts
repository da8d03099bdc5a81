// Greedy non-maximum suppression. It works in float32, as TensorFlow does, since a last bit can decide a selection.
import type { NumberArray } from '@tensorweave/tensor';
import type { KernelContext } from '../kernel.js';
import { heapify, sink } from './heap.js';

const { fround, max, min, abs } = Math;

const areaAt = (boxes: NumberArray, at: number): number =>
  fround(abs(fround(boxes[at + 2] - boxes[at])) * abs(fround(boxes[at + 3] - boxes[at + 1])));

/** How far two boxes overlap along the axis of the coordinates at `a` and `b`. */
function overlapAt(boxes: NumberArray, a: number, b: number): number {
  const start = max(min(boxes[a], boxes[a + 2]), min(boxes[b], boxes[b + 2]));
  const end = min(max(boxes[a], boxes[a + 2]), max(boxes[b], boxes[b + 2]));
  return max(fround(end - start), 0);
}

/** Of the boxes whose four coordinates start at `a` and `b`. A box is any two opposite corners. */
export function intersectionOverUnion(boxes: NumberArray, a: number, b: number): number {
  const areaA = areaAt(boxes, a);
  const areaB = areaAt(boxes, b);
  if (areaA <= 0 || areaB <= 0) return 0;
  const intersection = fround(overlapAt(boxes, a, b) * overlapAt(boxes, a + 1, b + 1));
  return fround(intersection / fround(fround(areaA + areaB) - intersection));
}

export interface Suppression {
  readonly maxCount: number;
  /** A box goes if it is more similar than this to one that was selected. */
  readonly similarityThreshold: number;
  /** Only boxes that score above this are selected. */
  readonly scoreThreshold: number;
  /** If positive, similar boxes do not go, but lose score by a Gaussian of their similarity. */
  readonly softSigma?: number;
}

export interface Candidate {
  readonly index: number;
  score: number;
  /** How many of the selected boxes it has been held against. */
  compared: number;
}

/** The higher score wins, and of equals the lower index. */
const isBetter = (a: Candidate, b: Candidate): boolean =>
  a.score === b.score ? a.index < b.index : a.score > b.score;

/** The selected boxes, best first. */
export function suppress(
  scores: ArrayLike<number>,
  similarity: (a: number, b: number) => number,
  { maxCount, similarityThreshold, scoreThreshold, softSigma = 0 }: Suppression,
  context: KernelContext,
): Candidate[] {
  const queue: Candidate[] = [];
  for (let index = 0; index < scores.length; index++) {
    if (scores[index] > scoreThreshold) queue.push({ index, score: scores[index], compared: 0 });
  }
  // Few of thousands of boxes are ever looked at, so sorting is waste.
  heapify(queue, isBetter);
  const decay = fround(-0.5 / softSigma);
  const selected: Candidate[] = [];

  /** Lowers the candidate's score for the boxes selected since its last turn, and says whether it stays. */
  function survives(candidate: Candidate): boolean {
    for (let j = selected.length - 1; j >= candidate.compared; j--) {
      const overlap = similarity(candidate.index, selected[j].index);
      if (softSigma > 0) {
        candidate.score = fround(
          candidate.score * fround(Math.exp(fround(fround(decay * overlap) * overlap))),
        );
        if (!(candidate.score > scoreThreshold)) return false;
      } else if (overlap > similarityThreshold) return false;
    }
    candidate.compared = selected.length;
    return true;
  }

  while (queue.length > 0 && selected.length < maxCount) {
    context.checkDeadline();
    const best = queue[0];
    const { score } = best;
    const stays = survives(best);
    if (stays && best.score === score) selected.push(best);
    // One that only lost some of its score waits for another turn.
    if (!stays || best.score === score) {
      queue[0] = queue[queue.length - 1];
      queue.pop();
    }
    if (queue.length > 0) sink(queue, isBetter);
  }
  return selected;
}
