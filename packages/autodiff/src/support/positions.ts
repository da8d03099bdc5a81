// For ops that only move elements: run one on the elements' positions, and its result says where each came from.
import { maximum, mul, sub, type TensorHandle } from '@tensorweave/unified-api';
import { run } from './ops.js';
import { dimOf, rangeTo, shapeOf } from './shapes.js';

/** The position of each row of `x`. */
export const rowPositions = (x: TensorHandle): TensorHandle => rangeTo(dimOf(x, 0));

/** Adds each row of `dy` to the row of `x` that it came from. A negative source stands for none. */
export const sumIntoRows = (dy: TensorHandle, sources: TensorHandle, x: TensorHandle): TensorHandle =>
  run('UnsortedSegmentSum', [dy, sources, dimOf(x, 0)]);

/** Cuts the end off each axis of `gradient`, or adds zeros there, to give it the shape of `x`. */
export function cropOrPadLike(gradient: TensorHandle, x: TensorHandle): TensorHandle {
  const shape = shapeOf(x);
  const origin = mul(shape, 0);
  const missing = maximum(sub(shape, shapeOf(gradient)), 0);
  return run('Slice', [run('Pad', [gradient, run('Pack', [origin, missing], { axis: 1 })]), origin, shape]);
}
