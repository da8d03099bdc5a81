// Reductions over segments.
import type { TensorHandle } from '@tensorweave/unified-api';
import type { GradientTable } from '../gradient.js';
import { run, scalarLike, zeroWhere } from '../support/ops.js';
import { joinDims, shapeOf, sliceDims } from '../support/shapes.js';

/** The row of each segment id, and zeros for a negative id, which stands for no segment. */
export function rowsOfSegments(rows: TensorHandle, ids: TensorHandle): TensorHandle {
  const zero = scalarLike(0, ids);
  const ones = run('OnesLike', [sliceDims(shapeOf(rows), 1)]);
  const isDropped = run('Reshape', [run('Less', [ids, zero]), joinDims(shapeOf(ids), ones)]);
  return zeroWhere(isDropped, run('GatherV2', [rows, run('Maximum', [ids, zero]), 0]));
}

export const segmentGradients: GradientTable = {
  UnsortedSegmentSum: ({ dy, inputs: [, ids] }) => rowsOfSegments(dy, ids),
};
