// The blocks of a GIF file, up to its trailer or to the first fault.
import { concatBytes } from '../../bytes.js';

export interface Frame {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
  readonly isInterlaced: boolean;
  /** Three bytes to a colour. */
  readonly palette?: Uint8Array;
  readonly transparentIndex?: number;
  readonly pixelBits: number;
  readonly compressed: Uint8Array;
}

const [IMAGE, EXTENSION, GRAPHIC_CONTROL] = [0x2c, 0x21, 0xf9];
const SCREEN_FLAGS = 10;

export function readFrames(bytes: Uint8Array): Frame[] {
  let at = SCREEN_FLAGS;
  const take = (count: number): Uint8Array => {
    at += count;
    return bytes.subarray(at - count, at);
  };
  const takePalette = (flags: number): Uint8Array | undefined =>
    flags & 0x80 ? take(3 * (2 << (flags & 7))) : undefined;
  const takeSubBlocks = (): Uint8Array[] => {
    const parts = [];
    for (let size = bytes[at++]; size > 0; size = bytes[at++]) parts.push(take(size));
    return parts;
  };

  const sharedPalette = takePalette(take(3)[0]);
  const frames: Frame[] = [];
  let control: Uint8Array | undefined;
  for (let kind = bytes[at++]; kind === IMAGE || kind === EXTENSION; kind = bytes[at++]) {
    if (kind === EXTENSION) {
      const [label, [first]] = [bytes[at++], takeSubBlocks()];
      if (label === GRAPHIC_CONTROL) control ??= first;
      continue;
    }
    const fields = take(9);
    const [left, top, width, height] = [0, 2, 4, 6].map((i) => fields[i] | (fields[i + 1] << 8));
    const palette = takePalette(fields[8]) ?? sharedPalette;
    const pixelBits = bytes[at++];
    const transparentIndex = control?.length === 4 && control[0] & 1 ? control[3] : undefined;
    const [isInterlaced, compressed] = [(fields[8] & 0x40) !== 0, concatBytes(takeSubBlocks())];
    if (at > bytes.length || pixelBits > 8 || width * height === 0) break;
    frames.push({ left, top, width, height, isInterlaced, palette, transparentIndex, pixelBits, compressed });
    control = undefined;
  }
  return frames;
}
