// Image resizing. Where each output row and column reads from is worked out now, and kept in small tables.
import {
  nearestPixel,
  type ResizeAttrs,
  type ResizeAxis,
  resizeAxis,
  resizeSource,
} from '@tensorweave/op-defs';
import { sameDims } from '@tensorweave/tensor';
import type { Expr } from '../ir/expression.js';
import type { StepBuilder } from '../ir/step-builder.js';
import { ELEMENT_BYTES, range, type View } from '../ir/view.js';
import { gathered, integersOf, type Lowerings, only } from './lowering.js';

/** Makes tables with an item for each output row, or for each output column, lined up with the result. */
interface Tables {
  readonly axis: ResizeAxis;
  floats(item: (output: number) => number): View;
  /** How far into the image each pixel is, in bytes. Pixels past an edge stand for the edge. */
  offsets(pixel: (output: number) => number): View;
}

function tablesFor(b: StepBuilder, image: View, size: View, attrs: ResizeAttrs): Tables[] {
  const sizes = integersOf(size);
  only(image.dims.length === 4 && sizes.length === 2 && !(attrs.align_corners && attrs.half_pixel_centers));
  return sizes.map((count, i) => {
    const axis = resizeAxis(image.dims[i + 1], count, attrs);
    const dims = i === 0 ? [count, 1, 1] : [count, 1];
    const bytesTo = (pixel: number): number =>
      Math.min(Math.max(pixel, 0), axis.input - 1) * image.strides[i + 1] * ELEMENT_BYTES;
    return {
      axis,
      floats: (item) => b.constant(dims, Float32Array.from(range(count), item)),
      offsets: (pixel) =>
        b.constant(
          dims,
          Int32Array.from(range(count), (output) => bytesTo(pixel(output))),
        ),
    };
  });
}

/** The two pixels that each output lies between, and how far it is from the first. */
function neighbours({ axis, floats, offsets }: Tables): { low: View; high: View; fraction: View } {
  const source = (output: number): number => resizeSource(axis, output);
  return {
    low: offsets((output) => Math.floor(source(output))),
    high: offsets((output) => Math.ceil(source(output))),
    fraction: floats((output) => source(output) - Math.floor(source(output))),
  };
}

const pixelAt = (image: View, row: View, column: View): Expr =>
  gathered(image, [1, 2], ['intAdd', row, column]);

const mix = (from: Expr, to: Expr, fraction: Expr): Expr => [
  'add',
  from,
  ['mul', ['sub', to, from], fraction],
];

/** Copies pixels, so they may be int32 too. */
export const nearestResize: Lowerings = {
  ResizeNearestNeighbor: (b, [x, size], attrs) => {
    const [rows, columns] = tablesFor(b, x, size, attrs).map(({ axis, offsets }) =>
      offsets((output) => nearestPixel(axis, output)),
    );
    return b.map(pixelAt(x, rows, columns));
  },
};

/** Gives float32, also for an image of integers. */
export const bilinearResize: Lowerings = {
  ResizeBilinear: (b, [x, size], attrs, dims) => {
    const [rows, columns] = tablesFor(b, x, size, attrs).map(neighbours);
    const asFloat = (pixel: Expr): Expr => (attrs.T === 'float32' ? pixel : ['intToFloat', pixel]);
    if (sameDims(dims, x.dims)) return attrs.T === 'float32' ? x : b.map(asFloat(x));
    const across = (read: (column: View) => Expr): Expr =>
      mix(asFloat(read(columns.low)), asFloat(read(columns.high)), columns.fraction);
    if (x.dims[1] >= 2 * dims[1]) {
      const along = (row: View): Expr => across((column) => pixelAt(x, row, column));
      return b.map(mix(along(rows.low), along(rows.high), rows.fraction));
    }
    // Few rows are skipped, so it pays to interpolate each just once. Between rows, vectors are then always full.
    const wide = b.map(across((column) => gathered(x, [2], column)));
    const { low, high, fraction } = neighbours(tablesFor(b, wide, size, attrs)[0]);
    return b.map(mix(gathered(wide, [1], low), gathered(wide, [1], high), fraction));
  },
};
