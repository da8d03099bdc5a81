// The samples of one component of a JPEG image, and their upsampling to one for each pixel, as libjpeg-turbo does it.
import { allocate, invalidArgument } from '@tensorweave/tensor';
import { blockCounts, type Component, type Frame } from './frame.js';
import { type Idct, idctFor } from './idct.js';

/** What is wanted of an image. */
export interface View {
  /** How many pixels a block of the finest component has on a side: 8, or fewer to shrink the image. */
  readonly blockSide: number;
  readonly isFast: boolean;
  /** Whether to interpolate between samples ("fancy upsampling") instead of repeating them. */
  readonly isFancy: boolean;
  /** The columns to decode, in pixels of the shrunk image. `left` is at the edge of an MCU. */
  readonly left: number;
  readonly right: number;
}

/** How many samples a block gives on a side, and how many pixels share a sample. */
function samplingOf(
  frame: Frame,
  { across, down }: Component,
  blockSide: number,
): Record<'side' | 'spanX' | 'spanY', number> {
  let [side, spanX, spanY] = [blockSide, frame.across / across, frame.down / down];
  // A coarse component is shrunk less, instead of being shrunk and then upsampled.
  while (side < 8 && spanX % 2 === 0 && spanY % 2 === 0)
    [side, spanX, spanY] = [2 * side, spanX / 2, spanY / 2];
  return { side, spanX, spanY };
}

export class Plane {
  /** Whether a row of pixels needs the samples of the row below it. */
  readonly blendsDown: boolean;
  /** The columns of blocks in view. */
  readonly firstColumn: number;
  private readonly endColumn: number;
  private readonly blendsAcross: boolean;
  private readonly side: number;
  private readonly spanX: number;
  private readonly spanY: number;
  /** In samples. */
  private readonly width: number;
  private readonly height: number;
  private readonly stride: number;
  private readonly samples: Uint8ClampedArray;
  private readonly upsampled: Uint8ClampedArray;
  private idct?: Idct;

  constructor(
    frame: Frame,
    readonly component: Component,
    private readonly view: View,
  ) {
    const { side, spanX, spanY } = samplingOf(frame, component, view.blockSide);
    if (!Number.isInteger(spanX) || !Number.isInteger(spanY))
      throw invalidArgument('its sampling factors must divide the largest of them');
    [this.side, this.spanX, this.spanY] = [side, spanX, spanY];
    this.width = Math.ceil((view.right - view.left) / spanX);
    this.height = Math.ceil((frame.height * view.blockSide) / (8 * spanY));
    const wholeWidth = Math.ceil((frame.width * view.blockSide) / (8 * spanX));
    // Two samples are too few to blend. In a crop, libjpeg-turbo counts them again only if some component has one.
    const hasOneSample = frame.components.some(
      (other) => view.right - view.left <= samplingOf(frame, other, view.blockSide).spanX,
    );
    const isTooNarrow = spanX === 2 && (hasOneSample ? this.width : wholeWidth) <= 2;
    const blends = view.isFancy && view.blockSide > 1 && spanX <= 2 && spanY <= 2 && !isTooNarrow;
    this.blendsAcross = blends && spanX === 2;
    this.blendsDown = blends && spanY === 2;

    this.firstColumn = view.left / (spanX * side);
    this.endColumn = this.firstColumn + Math.ceil(this.width / side);
    this.stride = (this.endColumn - this.firstColumn) * side;
    const rows = Math.ceil(blockCounts(frame, component)[1] / component.down) * component.down;
    this.samples = new Uint8ClampedArray(allocate('uint8', this.stride * rows * side).buffer);
    this.upsampled = new Uint8ClampedArray(this.width * spanX);
  }

  /** Computes the samples of a row of blocks, whose coefficients begin at `from`. */
  transform(row: number, coefficients: Int16Array, from: number): void {
    const { side, stride, samples, firstColumn, endColumn } = this;
    // A component that no scan has is flat.
    this.idct ??= idctFor(this.component.quantization ?? new Uint16Array(64), side, this.view.isFast);
    for (let column = firstColumn, to = row * side * stride; column < endColumn; column++, to += side)
      this.idct(coefficients, from + 64 * column, samples, to, stride);
  }

  /** The values for a row of pixels, from the view's left. They last until the next call. */
  pixelRow(y: number): Uint8ClampedArray {
    const { samples, upsampled, width, spanX } = this;
    const row = Math.floor(y / this.spanY);
    const near = row * this.stride;
    const isUpper = y % 2 === 0;
    const farRow = Math.min(Math.max(isUpper ? row - 1 : row + 1, 0), this.height - 1);
    const far = this.blendsDown ? farRow * this.stride : near;
    if (this.blendsAcross) {
      this.blendAcross(near, far);
    } else if (this.blendsDown) {
      const rounding = isUpper ? 1 : 2;
      for (let x = 0; x < width; x++)
        upsampled[x] = (3 * samples[near + x] + samples[far + x] + rounding) >> 2;
    } else if (spanX > 1) {
      for (let x = 0; x < width; x++)
        for (let i = 0; i < spanX; i++) upsampled[x * spanX + i] = samples[near + x];
    } else {
      return samples.subarray(near, near + width);
    }
    return upsampled;
  }

  /** Three parts of the nearest sample to one of the next, down and then across. Rounding alternates, against bias. */
  private blendAcross(near: number, far: number): void {
    const { samples, upsampled, width } = this;
    const [leftRounding, rightRounding] = this.blendsDown ? [8, 7] : [4, 8];
    let current = 3 * samples[near] + samples[far];
    for (let x = 0, previous = current; x < width; x++) {
      const next = x + 1 < width ? 3 * samples[near + x + 1] + samples[far + x + 1] : current;
      upsampled[2 * x] = (3 * current + previous + leftRounding) >> 4;
      upsampled[2 * x + 1] = (3 * current + next + rightRounding) >> 4;
      previous = current;
      current = next;
    }
  }
}
