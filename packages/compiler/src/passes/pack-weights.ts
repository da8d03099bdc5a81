// Weight packing: gives each product its right operand as panels of a few columns, which a kernel reads in order.
// A constant is packed once, as it is copied into memory. Anything else is packed by a loop, when that pays.
import { sizeOf } from '@tensorweave/tensor';
import type { Loop, LoweredRegion, PackedProduct, PackedStep, Product } from '../ir/step.js';
import { StepBuilder } from '../ir/step-builder.js';
import {
  broadcastTo,
  moveAxis,
  newView,
  regroup,
  restride,
  sliceAxis,
  tryReshape,
  type View,
  viewOf,
} from '../ir/view.js';
import type { Target } from '../target.js';

/** Packing is not worth it for a matrix that is read about once, or that fits the first-level cache. */
const READ_IN_PLACE = { maxRows: 8, maxSize: 4096 };

function pack({ scale, mix, ...step }: Product, { panelWidth }: Target): PackedStep[] {
  const batchRank = step.dims.length - 2;
  const [rows, columns] = step.dims.slice(batchRank);
  const depthDims = step.right.dims.slice(batchRank, -1);
  const depth = sizeOf(depthDims);
  const width = panelWidth(columns);
  const panels = Math.ceil(columns / width);
  // A matrix that the batch shares is packed once.
  const batch = step.right.dims
    .slice(0, batchRank)
    .map((dim, axis) => (step.right.strides[axis] === 0 ? 1 : dim));
  const source: View = restride(step.right, [...batch, ...depthDims, columns], step.right.strides);
  const dims = [...(mix ? [mix.length] : batch), panels, depth, width];
  const using = (packed: View): PackedProduct => ({
    ...step,
    kind: 'packedProduct',
    right: broadcastTo(packed, [...step.dims.slice(0, batchRank), panels, depth, width]),
  });

  const { buffer } = source;
  if (buffer.constant) {
    const packing = {
      source: { offset: source.offset, dims: source.dims, strides: source.strides },
      depth,
      width,
      scale,
      mix,
    };
    return [using(viewOf({ size: sizeOf(dims), constant: buffer.constant, packing }, dims))];
  }

  const matrices = tryReshape(source, [...batch, depth, columns]);
  const isCheap =
    rows <= READ_IN_PLACE.maxRows || depth * columns <= READ_IN_PLACE.maxSize || columns === width;
  if (matrices && isCheap && (columns === 1 || matrices.strides.at(-1) === 1)) {
    const strides = [...matrices.strides.slice(0, batchRank), width, matrices.strides[batchRank], 1];
    return [using(restride(matrices, dims, strides))];
  }

  const b = new StepBuilder();
  b.nodes = step.nodes;
  const packed = newView(dims);
  // [...batch, ...depth, panels, width], like the source with its columns split.
  const target = moveAxis(
    regroup(packed, [...batch, panels, ...depthDims, width]),
    batchRank,
    batchRank + depthDims.length,
  );
  const last = source.dims.length - 1;
  const copy = (firstPanel: number, count: number, lanes: number): void => {
    if (count * lanes === 0) return;
    const from = regroup(sliceAxis(source, last, firstPanel * width, count * lanes), [
      ...batch,
      ...depthDims,
      count,
      lanes,
    ]);
    b.store(sliceAxis(sliceAxis(target, last, firstPanel, count), last + 1, 0, lanes), from);
  };
  const full = Math.floor(columns / width);
  copy(0, full, width);
  copy(full, 1, columns % width);
  return [...(b.steps as Loop[]), using(packed)];
}

export function packWeights(lowered: LoweredRegion, target: Target): LoweredRegion<PackedStep> {
  return {
    ...lowered,
    steps: lowered.steps.flatMap<PackedStep>((step) => (step.kind === 'product' ? pack(step, target) : step)),
  };
}
