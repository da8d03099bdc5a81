// The convolution that takes any number of batch axes.
import { convolution, foldBatchAxes, windowOutputDims } from '@tensorweave/op-defs';
import type { ShapeTable } from '../shape-function.js';
import { fittingWindow } from './convolution.js';

export const convolutionNdShapes: ShapeTable = {
  Conv(c) {
    const [{ dims: input }, { dims: filter }] = c.inputs;
    if (!input || !filter) return [null];
    const { batch, image, attrs } = foldBatchAxes(input, filter, c.attrs);
    const geometry = fittingWindow(convolution([null, ...image], filter, attrs));
    return [[...batch, ...windowOutputDims(geometry, geometry.outputChannels).slice(1)]];
  },
};
