// The gradient of a gather, from a tensor or a variable.
import { isTensor } from '@tensorweave/tensor';
import { add, mul, type TensorHandle } from '@tensorweave/unified-api';
import { castTo, ints, knownInts, run } from './ops.js';
import { joinDims, rangeTo, rankOf, shapeOf, sliceDims } from './shapes.js';

const product = (dims: TensorHandle): TensorHandle => run('Prod', [dims, 0]);

function firstDim(shape: TensorHandle): TensorHandle {
  return isTensor(shape) ? ints(Number(shape.values[0])) : run('GatherV2', [shape, 0, 0]);
}

/** Adds each slice of `dy` to the place that it was gathered from, in zeros of `shape`. `axis` is not negative. */
export function ungather(
  dy: TensorHandle,
  shape: TensorHandle,
  indices: TensorHandle,
  axis: TensorHandle,
  batchDims: number,
): TensorHandle {
  if (knownInts(axis)?.[0] === 0) return run('UnsortedSegmentSum', [dy, indices, firstDim(shape)]);

  // See the source as [batch, outer, length, inner] and the indices as [batch, count], and number the rows of `inner`.
  const batchRank = batchDims < 0 ? add(rankOf(indices), batchDims) : ints(batchDims);
  const batch = product(sliceDims(shape, 0, batchRank));
  const outer = product(sliceDims(shape, batchRank, axis));
  const length = run('GatherV2', [shape, axis, 0]);
  const inner = product(sliceDims(shape, add(axis, 1)));
  const count = product(sliceDims(shapeOf(indices), batchRank));

  const blocks = mul(batch, outer);
  const starts = run('Reshape', [mul(rangeTo(blocks), length), joinDims(batch, outer, 1)]);
  const rows = add(starts, run('Reshape', [castTo(indices, 'int32'), joinDims(batch, 1, count)]));
  const slices = run('Reshape', [dy, joinDims(batch, outer, count, inner)]);
  return run('Reshape', [run('UnsortedSegmentSum', [slices, rows, mul(blocks, length)]), shape]);
}
