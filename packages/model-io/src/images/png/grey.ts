// From colour to grey as libpng does it: in linear light if the file tells its gamma, and with the same rounding.
import { viewOf } from '../../bytes.js';
import { type GreyOf, weighColours } from '../pixels.js';
import type { Chunk, Png } from './chunks.js';

/** Gammas are whole numbers of these parts. */
const UNIT = 100_000;
const SRGB_GAMMA = 45_455;

const isNearOne = (gamma: number): boolean => Math.abs(gamma - UNIT) <= 0.05 * UNIT;
const reciprocal = (gamma: number): number => Math.round((UNIT * UNIT) / gamma);

/** sRGB overrules gAMA. An ICC profile is not read. */
function gammaOf(chunks: readonly Chunk[]): number {
  if (chunks.some(({ type, data }) => type === 'sRGB' && data.length === 1 && data[0] < 4)) return SRGB_GAMMA;
  const told = chunks.find(({ type, data }) => type === 'gAMA' && data.length === 4 && data[0] < 128);
  return (told && viewOf(told.data).getUint32(0)) || UNIT;
}

/** Raises values of `bits` bits to the power `gamma`, and scales them to `white`. */
function powerTable(gamma: number, bits: number, white: number): Uint16Array {
  const exponent = isNearOne(gamma) ? 1 : gamma / UNIT;
  const largest = 2 ** bits - 1;
  return new Uint16Array(largest + 1).map((_, value) => Math.round(white * (value / largest) ** exponent));
}

/** Rounds values of `bits` bits to the nearest 16-bit value whose two bytes are equal. */
function narrowingTable(bits: number): Uint16Array {
  const table = new Uint16Array(2 ** bits);
  for (let byte = 1; byte < 256; byte++)
    table.fill(257 * byte, Math.floor(((257 * byte - 129) * (table.length - 1) + 32768) / 65535) + 1);
  return table;
}

/** How many bits of a 16-bit sample count: no more than sBIT says, nor than 11 for a result of 8. */
function significantBits({ leading, channels }: Png, wantsWide: boolean): number {
  const told = leading.find(
    ({ type, data }) =>
      type === 'sBIT' && data.length === channels && data.every((bits) => bits >= 1 && bits <= 16),
  );
  return Math.max(Math.min(told ? Math.max(...told.data.subarray(0, 3)) : 16, wantsWide ? 16 : 11), 8);
}

export function greyFor(png: Png, wantsWide: boolean): GreyOf {
  const isWide = png.depth === 16;
  const gamma = gammaOf(png.leading);
  const inverse = reciprocal(gamma);
  if (isNearOne(gamma) && isNearOne(inverse))
    return (red, green, blue) => weighColours(red, green, blue, isWide);
  const [bits, white] = isWide ? [significantBits(png, wantsWide), 65535] : [8, 255];
  const shift = isWide ? 16 - bits : 0;
  const toLinear = powerTable(inverse, bits, white);
  const fromLinear = powerTable(reciprocal(inverse), bits, white);
  const unchanged = isWide && !wantsWide ? narrowingTable(bits) : powerTable(UNIT, bits, white);
  return (red, green, blue) => {
    if (red === green && red === blue) return unchanged[red >> shift];
    const linear = weighColours(
      toLinear[red >> shift],
      toLinear[green >> shift],
      toLinear[blue >> shift],
      true,
    );
    return fromLinear[linear >> shift];
  };
}
