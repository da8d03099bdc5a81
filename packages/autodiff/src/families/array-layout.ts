// Transposes, pads, tiles and reversals.

import { mul } from '@tensorweave/unified-api';
import type { Gradient, GradientTable } from '../gradient.js';
import { castTo, run } from '../support/ops.js';
import { invertPermutation, rangeTo, rankOf, reshapeLike, shapeOf } from '../support/shapes.js';

/** As in TensorFlow, the value that fills the border gets no gradient. */
const pad: Gradient<unknown> = ({ dy, inputs: [x, paddings] }) => {
  const before = run('GatherV2', [castTo(paddings, 'int32'), 0, 1]);
  return run('Slice', [dy, before, shapeOf(x)]);
};

export const arrayLayoutGradients: GradientTable = {
  Transpose: ({ dy, inputs: [x, order] }) => run('Transpose', [dy, invertPermutation(order, x)]),
  ReverseV2: ({ dy, inputs: [, axes] }) => run('ReverseV2', [dy, axes]),

  Pad: pad,
  PadV2: pad,
  MirrorPad: ({ dy, inputs: [, paddings], attrs }) => run('MirrorPadGrad', [dy, paddings], attrs),
  MirrorPadGrad: ({ dy, inputs: [, paddings], attrs }) => run('MirrorPad', [dy, paddings], attrs),

  // Split each axis into [copies, size], and sum over the copies.
  Tile({ dy, inputs: [x, copies] }) {
    const pairs = run('Pack', [castTo(copies, 'int32'), shapeOf(x)], { axis: 1 });
    const split = run('Reshape', [dy, run('Reshape', [pairs, [-1]])]);
    return reshapeLike(run('Sum', [split, mul(rangeTo(rankOf(x)), 2)]), x);
  },
};
