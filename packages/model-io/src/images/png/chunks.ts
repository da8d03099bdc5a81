// The chunks of a PNG file that bear on its pixels. As in libpng, any that the image can do without is ignored if it is
// faulty or out of place.
import { invalidArgument } from '@tensorweave/tensor';
import { concatBytes, toByteString, viewOf } from '../../bytes.js';
import { crc32 } from '../../crc.js';

export interface Header {
  readonly width: number;
  readonly height: number;
  /** Bits to a sample. */
  readonly depth: number;
  /** Samples to a pixel: grey or an index, grey and alpha, RGB, or RGBA. */
  readonly channels: number;
  readonly isIndexed: boolean;
  readonly isInterlaced: boolean;
}

export interface Chunk {
  readonly type: string;
  readonly data: Uint8Array;
}

export interface Png extends Header {
  /** Three bytes to a colour. */
  readonly palette?: Uint8Array;
  /** The alphas of the palette, or the one transparent colour in 16-bit samples. */
  readonly transparency?: Uint8Array;
  /** The chunks before the palette and the pixels, which is where the colour space is told. */
  readonly leading: readonly Chunk[];
  readonly compressed: Uint8Array;
}

const SIGNATURE_BYTES = 8;
const MAX_SIDE = 1_000_000;
const CRITICAL = ['IHDR', 'PLTE', 'IDAT', 'IEND'];
const COLOUR_TYPES: Readonly<Record<number, { channels: number; depths: readonly number[] }>> = {
  0: { channels: 1, depths: [1, 2, 4, 8, 16] },
  2: { channels: 3, depths: [8, 16] },
  3: { channels: 1, depths: [1, 2, 4, 8] },
  4: { channels: 2, depths: [8, 16] },
  6: { channels: 4, depths: [8, 16] },
};

function readChunks(bytes: Uint8Array): Chunk[] {
  const view = viewOf(bytes);
  const chunks: Chunk[] = [];
  for (let at = SIGNATURE_BYTES; chunks.at(-1)?.type !== 'IEND'; ) {
    const end = at + 8 + (at + 4 <= bytes.length ? view.getUint32(at) : 0);
    if (end + 4 > bytes.length) throw invalidArgument('the file is truncated');
    const type = toByteString(bytes.subarray(at + 4, at + 8));
    if (!/^[a-z]{4}$/i.test(type)) throw invalidArgument(`it has no chunk at byte ${at}`);
    if (/^[A-Z]/.test(type) && !CRITICAL.includes(type))
      throw invalidArgument(`it has an unknown critical chunk, ${type}`);
    const isSound = crc32(bytes.subarray(at + 4, end)) === view.getUint32(end);
    if (isSound || type === 'IEND') chunks.push({ type, data: bytes.subarray(at + 8, end) });
    else if (type === 'IHDR' || type === 'IDAT')
      throw invalidArgument(`the checksum of its ${type} chunk does not match`);
    at = end + 4;
  }
  return chunks;
}

function readHeader(chunks: readonly Chunk[]): Header {
  const { data } = chunks[0];
  if (
    chunks.filter(({ type }) => type === 'IHDR').length !== 1 ||
    chunks[0].type !== 'IHDR' ||
    data.length !== 13
  )
    throw invalidArgument('it must begin with its one header');
  const [width, height] = [0, 4].map((at) => viewOf(data).getUint32(at));
  const [depth, colourType, compression, filtering, interlacing] = data.subarray(8);
  if (Math.min(width, height) === 0 || Math.max(width, height) > MAX_SIDE)
    throw invalidArgument(`its sides must have 1 to ${MAX_SIDE} pixels, got ${width} by ${height}`);
  if (
    !COLOUR_TYPES[colourType]?.depths.includes(depth) ||
    compression !== 0 ||
    filtering !== 0 ||
    interlacing > 1
  )
    throw invalidArgument('its header is corrupt');
  const { channels } = COLOUR_TYPES[colourType];
  return { width, height, depth, channels, isIndexed: colourType === 3, isInterlaced: interlacing === 1 };
}

/** Of the chunks before the pixels. */
function readColours(
  { depth, channels, isIndexed }: Header,
  chunks: readonly Chunk[],
): Pick<Png, 'palette' | 'transparency' | 'leading'> {
  const paletteAt = chunks.findIndex(({ type }) => type === 'PLTE');
  const leading = paletteAt < 0 ? chunks : chunks.slice(0, paletteAt);
  const transparencies = chunks
    .slice(isIndexed ? paletteAt + 1 : 0)
    .filter(({ type }) => type === 'tRNS')
    .map(({ data }) => data);
  if (!isIndexed) {
    const transparency = transparencies.find(({ length }) => channels % 2 === 1 && length === 2 * channels);
    return { leading, transparency };
  }
  const colours = paletteAt < 0 ? 0 : chunks[paletteAt].data.length / 3;
  if (!Number.isInteger(colours) || colours === 0 || colours > 256)
    throw invalidArgument('it lacks a valid palette');
  const transparency = transparencies.find(
    ({ length }) => length > 0 && length <= Math.min(colours, 2 ** depth),
  );
  return { leading, transparency, palette: chunks[paletteAt].data };
}

export function readPng(bytes: Uint8Array): Png {
  const chunks = readChunks(bytes);
  const header = readHeader(chunks);
  const start = chunks.findIndex(({ type }) => type === 'IDAT');
  if (start < 0) throw invalidArgument('it has no pixels');
  if (header.isIndexed && chunks.filter(({ type }) => type === 'PLTE').length > 1)
    throw invalidArgument('it has two palettes');
  const end = chunks.findIndex(({ type }, i) => i > start && type !== 'IDAT');
  const compressed = concatBytes(chunks.slice(start, end).map(({ data }) => data));
  return { ...header, ...readColours(header, chunks.slice(0, start)), compressed };
}
