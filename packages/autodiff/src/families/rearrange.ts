// Ops that put every element in another place. The gradient of each is its inverse.
import type { OpName } from '@tensorweave/op-defs';
import { neg } from '@tensorweave/unified-api';
import type { Gradient, GradientTable } from '../gradient.js';
import { run } from '../support/ops.js';
import { invertPermutation } from '../support/shapes.js';

/** `inverse` takes the same attrs and further inputs as the op. */
function undoneBy(inverse: OpName): Gradient {
  return ({ dy, inputs, attrs: { Tpaddings, Tcrops, Tidx, ...attrs } }) =>
    run(inverse, [dy, ...inputs.slice(1)], attrs);
}

export const rearrangeGradients: GradientTable = {
  SpaceToDepth: undoneBy('DepthToSpace'),
  DepthToSpace: undoneBy('SpaceToDepth'),
  SpaceToBatch: undoneBy('BatchToSpace'),
  BatchToSpace: undoneBy('SpaceToBatch'),
  SpaceToBatchND: undoneBy('BatchToSpaceND'),
  BatchToSpaceND: undoneBy('SpaceToBatchND'),
  Reverse: undoneBy('Reverse'),
  ReverseSequence: undoneBy('ReverseSequence'),

  Roll: ({ dy, inputs: [, shift, axes] }) => run('Roll', [dy, neg(shift), axes]),
  ConjugateTranspose: ({ dy, inputs: [x, order] }) =>
    run('ConjugateTranspose', [dy, invertPermutation(order, x)]),
};
