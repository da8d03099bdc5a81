// Dilation and patches.
import { add, sub } from '@tensorweave/unified-api';
import type { Gradient, GradientTable } from '../gradient.js';
import { run } from '../support/ops.js';
import { dimOf, joinDims, rangeTo, reshapeLike, shapeOf, sliceDims } from '../support/shapes.js';

/** The patches of the pixels' numbers say where each pixel of a patch came from. Padding gives 0, so count from 1. */
const ofPatches =
  (op: 'ExtractImagePatches' | 'ExtractVolumePatches', rank: number): Gradient<object> =>
  ({ dy, inputs: [x], attrs }) => {
    const grid = sliceDims(shapeOf(x), 0, rank - 1);
    const count = run('Prod', [grid, 0]);
    const numbers = run('Reshape', [add(rangeTo(count), 1), joinDims(grid, 1)]);
    const sources = sub(run(op, [numbers], { ...attrs, T: 'int32' }), 1);
    const pixels = run('Reshape', [dy, joinDims(shapeOf(sources), dimOf(x, rank - 1))]);
    return reshapeLike(run('UnsortedSegmentSum', [pixels, sources, count]), x);
  };

export const imageWindowGradients: GradientTable = {
  Dilation2D: ({ dy, inputs: [x, filter], attrs }) => [
    () => run('Dilation2DBackpropInput', [x, filter, dy], attrs),
    () => run('Dilation2DBackpropFilter', [x, filter, dy], attrs),
  ],

  ExtractImagePatches: ofPatches('ExtractImagePatches', 4),
  ExtractVolumePatches: ofPatches('ExtractVolumePatches', 5),
};
