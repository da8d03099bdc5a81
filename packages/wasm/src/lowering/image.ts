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
import { integersOf, type Lowerings, only } from './lowering.js';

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

function pixelAt(image: View, row: View, column: View): Expr {
  const corner: View = { ...image, dims: [image.dims[0], 1, 1, image.dims[3]], gathered: true };
  return ['gather', corner, ['intAdd', row, column]];
}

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
    const [rows, columns] = tablesFor(b, x, size, attrs).map(({ axis, floats, offsets }) => {
      const source = (output: number): number => resizeSource(axis, output);
      return {
        low: offsets((output) => Math.floor(source(output))),
        high: offsets((output) => Math.ceil(source(output))),
        fraction: floats((output) => source(output) - Math.floor(source(output))),
      };
    });
    const asFloat = (pixel: Expr): Expr => (attrs.T === 'float32' ? pixel : ['intToFloat', pixel]);
    if (sameDims(dims, x.dims)) return attrs.T === 'float32' ? x : b.map(asFloat(x));
    const along = (row: View): Expr =>
      mix(asFloat(pixelAt(x, row, columns.low)), asFloat(pixelAt(x, row, columns.high)), columns.fraction);
    return b.map(mix(along(rows.low), along(rows.high), rows.fraction));
  },
};
