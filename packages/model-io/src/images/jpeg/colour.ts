// From the colour space of a JPEG file to RGB or grey. The constants are those of JFIF, in 65536ths.
import { invalidArgument } from '@tensorweave/tensor';
import type { Frame } from './frame.js';
import type { Header } from './segments.js';

export type ColourSpace = 'grey' | 'YCbCr' | 'RGB' | 'YCCK' | 'CMYK' | 'inverted CMYK';
type Row = Uint8ClampedArray;

/** JPEG itself does not say, so this goes by the same signs as libjpeg. */
export function colourSpaceOf(
  { components, isLossless }: Frame,
  { isJfif, adobeTransform }: Header,
): ColourSpace {
  switch (components.length) {
    case 1:
      return 'grey';
    case 3: {
      const looksRgb = isLossless || String.fromCharCode(...components.map(({ id }) => id)) === 'RGB';
      return !isJfif && (adobeTransform === undefined ? looksRgb : adobeTransform === 0) ? 'RGB' : 'YCbCr';
    }
    case 4:
      if (adobeTransform === undefined) return 'CMYK';
      return adobeTransform === 0 ? 'inverted CMYK' : 'YCCK';
    default:
      throw invalidArgument(`it must have 1, 3 or 4 components, got ${components.length}`);
  }
}

/** Whether the first component alone is the image in grey. */
export const hasLuma = (space: ColourSpace): boolean => space === 'grey' || space === 'YCbCr';

function fromYCbCr([luma, blue, red]: readonly Row[], rgb: Row): void {
  for (let x = 0, to = 0; to < rgb.length; x++, to += 3) {
    const y = luma[x];
    const cb = blue[x] - 128;
    const cr = red[x] - 128;
    rgb[to] = y + ((91881 * cr + 32768) >> 16);
    rgb[to + 1] = y + ((32768 - 22554 * cb - 46802 * cr) >> 16);
    rgb[to + 2] = y + ((116130 * cb + 32768) >> 16);
  }
}

/** Fills `rgb` from a row of each component. */
export function toRgb(space: ColourSpace, rows: readonly Row[], rgb: Row): void {
  if (space === 'YCbCr' || space === 'YCCK') fromYCbCr(rows, rgb);
  else {
    for (let channel = 0; channel < 3; channel++) {
      const row = rows[space === 'grey' ? 0 : channel];
      for (let x = 0, to = channel; to < rgb.length; x++, to += 3) rgb[to] = row[x];
    }
  }
  if (rows.length < 4) return;
  // Each ink lets a part of the light through. An exclusive or with 255 subtracts from it.
  const flipColour = space === 'inverted CMYK' ? 0 : 255;
  const flipBlack = space === 'CMYK' ? 255 : 0;
  const black = rows[3];
  for (let i = 0; i < rgb.length; i++)
    rgb[i] = (((rgb[i] ^ flipColour) * (black[(i / 3) | 0] ^ flipBlack)) / 255) | 0;
}

export function toGrey(rgb: Row, grey: Row): void {
  for (let x = 0, from = 0; x < grey.length; x++, from += 3)
    grey[x] = (19595 * rgb[from] + 38470 * rgb[from + 1] + 7471 * rgb[from + 2] + 32768) >> 16;
}
