// Runs a cell over the steps of a batch of sequences.
import type { Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import type { Mask } from '../../layer.js';
import { dimOf, rankOf, upTo } from '../support.js';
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

const stepsOf = (x: Tensor): tf.TensorArray => new tf.TensorArray({ dtype: x.dtype }).unstack(x);

/** A step that is false in `mask`, which is `[steps, batch]`, leaves the states as they are. */
export function scan(
  { projected, step }: Recurrence,
  initial: readonly Tensor[],
  mask: Mask,
  keepsSequence: boolean,
): Scanned {
  function advance(x: Tensor, isStep: Mask, states: readonly Tensor[]): Tensor[] {
    const next = step(x, states);
    return isStep ? next.map((state, i) => masked(isStep, state, states[i])) : next;
  }

  const count = dimOf(projected, 0);
  const inputs = stepsOf(projected);
  const masks = mask && stepsOf(mask);
  const { dtype, shape } = initial[0];
  const history = keepsSequence ? [new tf.TensorArray({ dtype, size: count, elementShape: shape })] : [];
  const [, states, [outputs]] = tf.whileLoop(
    (time) => tf.less(time, count),
    (time, previous, lists) => {
      const next = advance(inputs.read(time), masks?.read(time), previous);
      return [tf.add(time, 1), next, lists.map((list) => list.write(time, next[0]))];
    },
    [tf.scalar(0, 'int32'), [...initial], history],
  );
  return { sequence: outputs?.stack(), states };
}
