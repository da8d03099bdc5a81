// Connectionist temporal classification (Graves et al., 2006) of one sequence. Probabilities are kept as logs.
import { allocate } from '@tensorweave/tensor';
import type { KernelContext } from '../kernel.js';

const IMPOSSIBLE = Number.NEGATIVE_INFINITY;

function logAdd(a: number, b: number): number {
  return a === IMPOSSIBLE ? b : Math.max(a, b) + Math.log1p(Math.exp(-Math.abs(a - b)));
}

/** The log probability of each class at each step. The last class is the blank. */
export type Frames = readonly Float64Array[];

export function logSoftmax(logits: ArrayLike<number>): Float64Array {
  const frame = Float64Array.from(logits);
  const peak = frame.reduce((a, b) => Math.max(a, b));
  const offset = peak + Math.log(frame.reduce((sum, logit) => sum + Math.exp(logit - peak), 0));
  return frame.map((logit) => logit - offset);
}

/** For each step and state, the probability of reaching that state, before the step's own class is counted. */
function arrivals(frames: Frames, states: readonly number[], mergesRepeats: boolean, context: KernelContext) {
  const count = states.length;
  const table = allocate('float64', frames.length * count)
    .fill(IMPOSSIBLE)
    .fill(0, 0, Math.min(2, count));
  for (let t = 1; t < frames.length; t++) {
    context.checkDeadline();
    const left = (u: number): number => table[(t - 1) * count + u] + frames[t - 1][states[u]];
    for (let u = 0; u < count; u++) {
      const isBlank = u % 2 === 0;
      let sum = isBlank || mergesRepeats ? left(u) : IMPOSSIBLE;
      if (u > 0) sum = logAdd(sum, left(u - 1));
      if (u > 1 && !isBlank && !(mergesRepeats && states[u] === states[u - 2]))
        sum = logAdd(sum, left(u - 2));
      table[t * count + u] = sum;
    }
  }
  return table;
}

/** The negative log likelihood of `labels`, by the forward-backward algorithm, and its gradient by each step's logits. */
export function ctcLoss(
  frames: Frames,
  labels: readonly number[],
  mergesRepeats: boolean,
  context: KernelContext,
) {
  const blank = frames[0].length - 1;
  const states = [blank, ...labels.flatMap((label) => [label, blank])];
  const forward = arrivals(frames, states, mergesRepeats, context);
  const backward = arrivals(frames.toReversed(), states.toReversed(), mergesRepeats, context).reverse();
  const through = (t: number, u: number): number =>
    forward[t * states.length + u] + frames[t][states[u]] + backward[t * states.length + u];
  const likelihood = states.reduce((sum, _, u) => logAdd(sum, through(0, u)), IMPOSSIBLE);
  const gradient = frames.map((frame, t) => {
    const slopes = frame.map(Math.exp);
    if (likelihood === IMPOSSIBLE) return slopes;
    for (let u = 0; u < states.length; u++) slopes[states[u]] -= Math.exp(through(t, u) - likelihood);
    return slopes;
  });
  return { loss: -likelihood, gradient };
}

/** A labeling in the tree of those that the search has tried. */
class Prefix {
  readonly children = new Map<number, Prefix>();
  /** The probability of its paths that end in a blank, of those that end in its last label, and of both. */
  inBlank = IMPOSSIBLE;
  inLabel = IMPOSSIBLE;
  total = IMPOSSIBLE;
  /** `inBlank` and `total` one step ago. */
  wasInBlank = IMPOSSIBLE;
  wasTotal = IMPOSSIBLE;

  constructor(
    readonly label: number,
    readonly parent?: Prefix,
  ) {}

  /** The probability, one step ago, of the paths that `label` would lengthen. */
  before(label: number): number {
    return label === this.label ? this.wasInBlank : this.wasTotal;
  }

  set(inBlank: number, inLabel: number): void {
    this.inBlank = inBlank;
    this.inLabel = inLabel;
    this.total = logAdd(inBlank, inLabel);
  }
}

/** Prefix beam search, with TensorFlow's order of pruning. Gives the beam, best first. */
export function beamSearch(frames: Frames, width: number, context: KernelContext) {
  const beam = [new Prefix(-1)];
  beam[0].set(0, IMPOSSIBLE);
  const admits = (total: number): boolean => total > (beam[width - 1]?.total ?? IMPOSSIBLE);
  for (const frame of frames) {
    context.checkDeadline();
    const [blank, previous] = [frame.length - 1, [...beam]];
    for (const prefix of previous) [prefix.wasInBlank, prefix.wasTotal] = [prefix.inBlank, prefix.total];
    for (const prefix of previous) {
      const { label, parent, inLabel } = prefix;
      const entered = parent && parent.total > IMPOSSIBLE ? parent.before(label) : IMPOSSIBLE;
      prefix.set(prefix.wasTotal + frame[blank], parent ? logAdd(inLabel, entered) + frame[label] : inLabel);
    }
    beam.sort((a, b) => b.total - a.total);
    for (const prefix of previous) {
      if (!admits(prefix.wasTotal)) continue;
      for (let label = 0; label < blank; label++) {
        const known = prefix.children.get(label);
        if (known && known.total > IMPOSSIBLE) continue;
        const total = frame[label] + prefix.before(label);
        if (admits(total)) {
          if (beam.length === width) beam.pop()?.set(IMPOSSIBLE, IMPOSSIBLE);
          const child = known ?? new Prefix(label, prefix);
          prefix.children.set(label, child);
          child.set(IMPOSSIBLE, total);
          beam.splice(beam.findLastIndex((other) => other.total >= total) + 1, 0, child);
        } else if (known) known.wasInBlank = known.wasTotal = IMPOSSIBLE;
      }
    }
  }
  return beam.map((last) => {
    const labels: number[] = [];
    for (let prefix = last; prefix.parent; prefix = prefix.parent) labels.push(prefix.label);
    return { labels: labels.reverse(), logProbability: last.total };
  });
}
