// Decoded images, and changes to their channels.
import { allocate, invalidArgument } from '@tensorweave/tensor';

export interface Pixels {
  /** Set only for an animation. */
  readonly frames?: number;
  readonly height: number;
  readonly width: number;
  /** Grey, grey and alpha, RGB, or RGBA. */
  readonly channels: number;
  readonly data: Uint8Array | Uint16Array;
}

export function checkChannels(channels: number, allowed: readonly number[], format: string): void {
  if (allowed.includes(channels)) return;
  throw invalidArgument(
    `channels must be one of ${allowed.join(', ')} for a ${format} image, got ${channels}`,
  );
}

export type GreyOf = (red: number, green: number, blue: number) => number;

/** The luma of BT.601, with libpng's weights in 32768ths. */
export function weighColours(red: number, green: number, blue: number, rounds = false): number {
  return (9797 * red + 19234 * green + 3737 * blue + (rounds ? 16384 : 0)) >>> 15;
}

/** Adds or drops colour and alpha. 0 keeps the image's own channels. */
export function withChannels(
  pixels: Pixels,
  wanted: number,
  { greyOf = weighColours, opaque = 255 }: { greyOf?: GreyOf; opaque?: number } = {},
): Pixels {
  const { data, channels } = pixels;
  if (wanted === 0 || wanted === channels) return pixels;
  const result = allocate(
    data instanceof Uint16Array ? 'uint16' : 'uint8',
    (data.length / channels) * wanted,
  );
  const step = channels >= 3 ? 1 : 0;
  for (let from = 0, to = 0; from < data.length; from += channels) {
    const red = data[from];
    const green = data[from + step];
    const blue = data[from + 2 * step];
    if (wanted >= 3) {
      result[to++] = red;
      result[to++] = green;
      result[to++] = blue;
    } else {
      result[to++] = greyOf(red, green, blue);
    }
    if (wanted % 2 === 0) result[to++] = channels % 2 === 0 ? data[from + channels - 1] : opaque;
  }
  return { ...pixels, channels: wanted, data: result };
}
