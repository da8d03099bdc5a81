// Uncompressed BMP images: rows of BGR or BGRA, padded to four bytes, from the bottom up unless the height is negative.
import { allocate, invalidArgument } from '@tensorweave/tensor';
import { viewOf } from '../bytes.js';
import { checkChannels, type Pixels, withChannels } from './pixels.js';

const HEADER_BYTES = 32;

/** As in TensorFlow, a palette is not read, so that 8 bits to a pixel are taken for grey. */
export function decodeBmp(bytes: Uint8Array, wanted: number): Pixels {
  checkChannels(wanted, [0, 1, 3, 4], 'BMP');
  if (bytes.length < HEADER_BYTES) throw invalidArgument('the file is truncated');
  const header = viewOf(bytes);
  const [start, width, signedHeight] = [10, 18, 22].map((field) => header.getInt32(field, true));
  const [height, channels] = [Math.abs(signedHeight), header.getUint16(28, true) >> 3];
  if (![1, 3, 4].includes(channels))
    throw invalidArgument(`it must have 8, 24 or 32 bits to a pixel, got ${header.getUint16(28, true)}`);
  const rowBytes = Math.ceil((width * channels) / 4) * 4;
  if (start < 0 || width <= 0 || height === 0 || start + rowBytes * height > bytes.length) {
    throw invalidArgument(`${bytes.length} bytes do not hold a BMP image of ${width} by ${height} pixels`);
  }
  const data = allocate('uint8', width * height * channels);
  for (let y = 0; y < height; y++) {
    const from = start + (signedHeight < 0 ? y : height - 1 - y) * rowBytes;
    data.set(bytes.subarray(from, from + width * channels), y * width * channels);
  }
  for (let i = 0; channels > 1 && i < data.length; i += channels) {
    const blue = data[i];
    data[i] = data[i + 2];
    data[i + 2] = blue;
  }
  return withChannels({ width, height, channels, data }, wanted);
}
