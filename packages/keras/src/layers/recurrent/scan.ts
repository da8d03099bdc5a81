// Runs a cell over the steps of a batch of sequences.
import type { Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import type { Mask } from '../../layer.js';
import { dimOf, dimsOf, joinSteps, rankOf, upTo } from '../support.js';
import type { Recurrence } from './cells.js';

export interface Scanned {
  /** The first state after each step, as `[steps, batch, ...]`, if it was asked for. */
  readonly sequence: Tensor | undefined;
  readonly states: readonly Tensor[];
}

/** `x` where the mask, which has its leading axes, is true. */
export function masked(mask: Tensor, x: Tensor, otherwise: Tensor | 0 = 0): Tensor {
  const aligned = upTo(rankOf(x) - rankOf(mask)).reduce((result) => tf.expandDims(result, -1), mask);
  return tf.where(aligned, x, otherwise);
}

type Whole = Scanned & { readonly sequence: Tensor };

type Step = Recurrence['step'];

/** A step has its projected input, and its mask if there is one. Where that is false, the states stay as they are. */
function advance(step: Step, [x, isStep]: readonly Tensor[], states: readonly Tensor[]): Tensor[] {
  const next = step(x, states);
  return isStep ? next.map((state, i) => masked(isStep, state, states[i])) : next;
}

function unrolled(step: Step, steps: readonly Tensor[], initial: readonly Tensor[]): Whole {
  const parts = steps.map((x) => tf.unstack(x));
  let states = initial;
  const outputs = parts[0].map((_, time) => {
    states = advance(
      step,
      parts.map((part) => part[time]),
      states,
    );
    return states[0];
  });
  return { sequence: tf.stack(outputs), states };
}

/** Calls `body` on each row of `rows`, and stacks the sequences that it gives, if they are wanted. */
function looped(
  body: (row: readonly Tensor[], states: readonly Tensor[]) => Whole,
  rows: readonly Tensor[],
  initial: readonly Tensor[],
  keepsSequence: boolean,
): Scanned {
  const count = dimOf(rows[0], 0);
  const lists = rows.map((x) => new tf.TensorArray({ dtype: x.dtype }).unstack(x));
  const history = keepsSequence ? [new tf.TensorArray({ dtype: initial[0].dtype, size: count })] : [];
  const [, states, [outputs]] = tf.whileLoop(
    (index) => tf.less(index, count),
    (index, previous, written) => {
      const next = body(
        lists.map((list) => list.read(index)),
        previous,
      );
      return [tf.add(index, 1), next.states, written.map((list) => list.write(index, next.sequence))];
    },
    [tf.scalar(0, 'int32'), [...initial], history],
  );
  return { sequence: outputs?.stack(), states };
}

/**
 * The steps that one iteration takes, where their number is known. They compile as one region, so an LSTM of 32 units is
 * 11 times as fast as with one step. Unrolling all of them would cost 4 ms a step on the first call.
 */
const BLOCK = 16;

export function scan(
  { projected, step }: Recurrence,
  initial: readonly Tensor[],
  mask: Mask,
  keepsSequence: boolean,
): Scanned {
  const steps = mask ? [projected, mask] : [projected];
  const count = projected.shape.dim(0);
  if (!count) {
    const single = (row: readonly Tensor[], previous: readonly Tensor[]) => {
      const states = advance(step, row, previous);
      return { sequence: states[0], states };
    };
    return looped(single, steps, initial, keepsSequence);
  }
  if (count < 2 * BLOCK) return unrolled(step, steps, initial);

  const rest = count % BLOCK;
  const blocks = steps.map((x) =>
    tf.reshape(tf.slice(x, 0, count - rest), [(count - rest) / BLOCK, BLOCK, ...dimsOf(x).slice(1)]),
  );
  const head = looped((block, states) => unrolled(step, block, states), blocks, initial, keepsSequence);
  const sequence = head.sequence && joinSteps(head.sequence);
  if (rest === 0) return { sequence, states: head.states };
  const tail = unrolled(
    step,
    steps.map((x) => tf.slice(x, count - rest)),
    head.states,
  );
  return { sequence: sequence && tf.concat([sequence, tail.sequence]), states: tail.states };
}
