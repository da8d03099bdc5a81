// The proof, made once for each plan, that native code stays within its memory.
//
// A kernel writes the elements of its step's stores and no others. It reads the elements of its step's views, and less
// than a vector past one of them. So it is enough that the views agree with the step's dims, that each lies within its
// buffer, that each buffer lies within the arena, and that an overhang fits the spare bytes at the end of the heap.
// What a gather adds to an address comes from data, and is checked as it runs: see translate/data-flow.ts.
import {
  ELEMENT_BYTES,
  type Layout,
  type PackedProduct,
  type PackedStep,
  type Placement,
  restride,
  type Schedule,
  type View,
  viewsOf,
  type Window,
} from '@tensorweave/compiler';
import { sameDims, sizeOf, TensorweaveError } from '@tensorweave/tensor';
import { SPARE_HEAP_BYTES } from '@tensorweave/wasm';

/** A view, and how many elements past any of its own may be read too. */
export interface Reach {
  readonly view: View;
  readonly overhang: number;
}

/** All that a step's kernel may touch, gathers aside. */
export interface Footprint {
  readonly writes: readonly View[];
  readonly reads: readonly Reach[];
}

function demand(isTrue: boolean, otherwise: string): asserts isTrue {
  if (!isTrue)
    throw new TensorweaveError('INTERNAL', `refused to make native code for a plan in which ${otherwise}`);
}

/** The lowest and the highest of a layout's elements. */
export function extentOf({ offset, dims, strides }: Layout): [lowest: number, highest: number] {
  let [lowest, highest] = [offset, offset];
  for (const [axis, dim] of dims.entries()) {
    lowest += Math.min(0, (dim - 1) * strides[axis]);
    highest += Math.max(0, (dim - 1) * strides[axis]);
  }
  return [lowest, highest];
}

function productReads({ dims, left, right, rowRank }: PackedProduct, lanes: number): Reach[] {
  const batch = dims.slice(0, -2);
  const [rows, columns] = dims.slice(-2);
  const depthStart = batch.length + rowRank;
  const width = right.dims[right.dims.length - 1];
  const panels = Math.ceil(columns / width);
  const depth = sizeOf(left.dims.slice(depthStart));
  demand(
    sameDims(left.dims.slice(0, batch.length), batch) &&
      sizeOf(left.dims.slice(batch.length, depthStart)) === rows &&
      sameDims(right.dims, [...batch, panels, depth, width]) &&
      right.strides.at(-1) === 1 &&
      width % lanes === 0,
    "a product's operands do not agree",
  );
  // The last panel of a matrix that is read in place may end after the matrix does.
  const lastWidth = columns - (panels - 1) * width;
  const lastOffset = right.offset + (panels - 1) * right.strides[batch.length];
  const last = restride(right, [...batch, 1, depth, lastWidth], right.strides, lastOffset);
  const others = panels > 1 ? [restride(right, [...batch, panels - 1, depth, width], right.strides)] : [];
  return [
    { view: last, overhang: width - lastWidth },
    ...[left, ...others].map((view) => ({ view, overhang: 0 })),
  ];
}

function windowViews({ dims, image, weights, axes }: Window): View[] {
  const [batch, height, width, channels] = dims;
  const [vertical, horizontal] = axes;
  demand(
    sameDims([height, width], [vertical.output, horizontal.output]) &&
      sameDims(image.dims, [batch, vertical.input, horizontal.input, channels]) &&
      (channels === 1 || image.strides[3] === 1) &&
      image.strides[2] >= 0,
    "a window's image does not agree with its axes",
  );
  return weights ? [image, restride(weights, [vertical.taps * horizontal.taps * channels], [1])] : [image];
}

export function footprintOf(step: PackedStep, lanes: number): Footprint {
  demand(
    viewsOf(step).every(({ dims }) => sameDims(dims, step.dims)),
    'a view does not have the dims of its step',
  );
  const byVectors = (views: readonly View[]): Reach[] => views.map((view) => ({ view, overhang: lanes - 1 }));
  const writes = step.stores.map(({ view }) => view);
  switch (step.kind) {
    case 'loop':
      // A loop with several sweeps may park a value where it is going to write, and read it back.
      return { writes, reads: byVectors(viewsOf(step)) };
    case 'packedProduct':
      return { writes, reads: [...byVectors(step.loads), ...productReads(step, lanes)] };
    case 'window':
      return { writes, reads: byVectors([...step.loads, ...windowViews(step)]) };
  }
}

function provePlaced(
  view: View,
  { offsets, bytes }: Placement,
  constants: ReadonlySet<View['buffer']>,
): void {
  const { buffer, offset, dims, strides } = view;
  const [lowest, highest] = extentOf(view);
  demand(
    [offset, ...dims, ...strides].every(Number.isInteger) && dims.every((dim) => dim > 0),
    'a view is empty, or not made of integers',
  );
  demand(
    lowest >= 0 && highest < buffer.size,
    `a view has elements ${lowest} to ${highest} of a buffer of ${buffer.size}`,
  );
  // The heap gives each constant a block of its size.
  if (constants.has(buffer)) return;
  const start = offsets.get(buffer) ?? -1;
  demand(start >= 0 && start + buffer.size * ELEMENT_BYTES <= bytes, 'a buffer is not within the arena');
}

/** Throws INTERNAL unless every access of these steps, with vectors of so many lanes, is in range. */
export function proveInBounds({ steps, placement }: Schedule, lanes: number): void {
  const constants = new Set<View['buffer']>(placement.constants);
  for (const step of steps) {
    const { writes, reads } = footprintOf(step, lanes);
    for (const view of writes) {
      demand(!constants.has(view.buffer), 'a constant is written');
      provePlaced(view, placement, constants);
    }
    for (const { view, overhang } of reads) {
      demand(overhang * ELEMENT_BYTES <= SPARE_HEAP_BYTES, 'a read could end after the heap');
      provePlaced(view, placement, constants);
    }
  }
}
