// Where each pixel of a resized image comes from. Coordinates are worked out in float32, step by step as
// TensorFlow does, since a last-bit difference would pick another pixel.

const { fround } = Math;

/** The attrs that line output pixels up with input pixels. */
export interface ResizeAttrs {
  readonly align_corners: boolean;
  readonly half_pixel_centers?: boolean;
}

/** One axis of a resize. */
export interface ResizeAxis extends ResizeAttrs {
  readonly input: number;
  readonly output: number;
  /** Input pixels per output pixel. */
  readonly scale: number;
}

/** From `input` pixels to `output` pixels. */
export function resizeAxis(input: number, output: number, attrs: ResizeAttrs): ResizeAxis {
  const { align_corners, half_pixel_centers = false } = attrs;
  const scale = fround(
    align_corners && input > 1 && output > 1 ? (input - 1) / (output - 1) : input / output,
  );
  return { input, output, scale, align_corners, half_pixel_centers };
}

/** The input coordinate that an output pixel is interpolated at. It can be a little past an edge. */
export function resizeSource({ scale, half_pixel_centers }: ResizeAxis, output: number): number {
  return half_pixel_centers ? fround((output + 0.5) * scale - 0.5) : fround(output * scale);
}

/** The input pixel that nearest-neighbour resizing copies. */
export function nearestPixel(axis: ResizeAxis, output: number): number {
  const source = fround((axis.half_pixel_centers ? output + 0.5 : output) * axis.scale);
  return Math.min(axis.align_corners ? Math.round(source) : Math.floor(source), axis.input - 1);
}
