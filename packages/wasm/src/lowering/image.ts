// Image resizing. Where each output row and column reads from is worked out now, and kept in small tables.
import { sameDims } from '@tensorweave/tensor';
import type { Expr } from '../ir/expression.js';
import type { StepBuilder } from '../ir/step-builder.js';
import { ELEMENT_BYTES, range, type View } from '../ir/view.js';
import { integersOf, type Lowerings, only } from './lowering.js';

const { fround } = Math;

interface ResizeAttrs {
  readonly align_corners: boolean;
  readonly half_pixel_centers: boolean;
}

/** The height or the width. */
interface ResizeAxis {
  /** The input coordinate of each output pixel's centre or corner, in float32 as TensorFlow computes it. */
  readonly positions: number[];
  /** A table with an item for each output pixel, lined up with the result. */
  table(items: Float32Array | Int32Array): View;
  /** A table of how far into the image the given pixels are, in bytes. They are clamped to its edges. */
  offsets(pixels: number[]): View;
}

function resizeAxes(b: StepBuilder, image: View, size: View, attrs: ResizeAttrs): ResizeAxis[] {
  const sizes = integersOf(size);
  only(image.dims.length === 4 && sizes.length === 2 && !(attrs.align_corners && attrs.half_pixel_centers));
  return sizes.map((output, i) => {
    const [input, stride] = [image.dims[i + 1], image.strides[i + 1]];
    const scale = fround(attrs.align_corners && output > 1 ? (input - 1) / (output - 1) : input / output);
    const table: ResizeAxis['table'] = (items) => b.constant(i === 0 ? [output, 1, 1] : [output, 1], items);
    return {
      positions: range(output).map((pixel) =>
        fround((attrs.half_pixel_centers ? pixel + 0.5 : pixel) * scale),
      ),
      table,
      offsets: (pixels) =>
        table(
          Int32Array.from(
            pixels,
            (pixel) => Math.min(Math.max(pixel, 0), input - 1) * stride * ELEMENT_BYTES,
          ),
        ),
    };
  });
}

function pixelAt(image: View, row: View, column: View): Expr {
  return [
    'gather',
    { ...image, dims: [image.dims[0], 1, 1, image.dims[3]], gathered: true },
    ['intAdd', row, column],
  ];
}

const mix = (from: Expr, to: Expr, fraction: Expr): Expr => [
  'add',
  from,
  ['mul', ['sub', to, from], fraction],
];

export const image: Lowerings = {
  ResizeNearestNeighbor: (b, [x, size], attrs) => {
    const round = attrs.align_corners ? Math.round : Math.floor;
    const [rows, columns] = resizeAxes(b, x, size, attrs).map(({ positions, offsets }) =>
      offsets(positions.map(round)),
    );
    return b.map(pixelAt(x, rows, columns));
  },
  ResizeBilinear: (b, [x, size], attrs, dims) => {
    const [rows, columns] = resizeAxes(b, x, size, attrs).map(({ positions, table, offsets }) => {
      const corners = attrs.half_pixel_centers
        ? positions.map((position) => fround(position - 0.5))
        : positions;
      return {
        low: offsets(corners.map(Math.floor)),
        high: offsets(corners.map(Math.ceil)),
        fraction: table(Float32Array.from(corners, (corner) => corner - Math.floor(corner))),
      };
    });
    if (sameDims(dims, x.dims)) return x;
    const along = (row: View): Expr =>
      mix(pixelAt(x, row, columns.low), pixelAt(x, row, columns.high), columns.fraction);
    return b.map(mix(along(rows.low), along(rows.high), rows.fraction));
  },
};
