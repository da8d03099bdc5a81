// For ops that only move elements: run one on the elements' positions, and its result says where each came from.
import type { TensorHandle } from '@tensorweave/unified-api';
import { run } from './ops.js';
import { dimOf, rangeTo } from './shapes.js';

/** The position of each row of `x`. */
export const rowPositions = (x: TensorHandle): TensorHandle => rangeTo(dimOf(x, 0));

/** Adds each row of `dy` to the row of `x` that it came from. A negative source stands for none. */
export const sumIntoRows = (dy: TensorHandle, sources: TensorHandle, x: TensorHandle): TensorHandle =>
  run('UnsortedSegmentSum', [dy, sources, dimOf(x, 0)]);
