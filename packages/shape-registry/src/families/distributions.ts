// Draws from a generator's state, from the rarer distributions, of crops, and of candidates for sampled losses.
import { distributionsOps } from '@tensorweave/op-defs';
import { byName } from '../by-name.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { concatDims, withRank } from '../vocabulary.js';

const shapeIn =
  (index: number): ShapeFunction<unknown> =>
  (c) => [c.inputAsShape(index)];

const candidates: ShapeFunction<{ num_sampled: number; num_true: number }> = (c) => {
  const sampled = [c.attrs.num_sampled];
  return [sampled, [withRank(c.input(0), 2)[0], c.attrs.num_true], sampled];
};

export const distributionsShapes: ShapeTable = /* @__PURE__ */ (() =>
  byName(distributionsOps, [
    [/Sampler/, candidates],
    [/Hits/, () => [[null], [null], [null]]],
    [/Distorted/, () => [[3], [3], [1, 1, 4]]],
    [/Crop/, (c) => [[...withRank(c.inputAsShape(1), 2), withRank(c.input(0), 3)[2]]]],
    [/^Random/, (c) => [concatDims(c.inputAsShape(0).dims, c.input(1).dims)]],
    [/StandardNormal$/, shapeIn(1)],
    [/^Stateful/, shapeIn(2)],
    [/./, shapeIn(0)],
  ]))();
