// Uncompressed BMP images: rows of BGR or BGRA, padded to four bytes, from the bottom up unless the height is negative.
import { allocate, invalidArgument } from '@tensorweave/tensor';
import { viewOf } from '../bytes.js';
import { checkChannels, type Pixels, withChannels } from './pixels.js';

export function decodeBmp(bytes: Uint8Array, wanted: number): Pixels {
  checkChannels(wanted, [0, 1, 3, 4], 'BMP');
  const header = viewOf(bytes);
  const [start, width, signedHeight] = [10, 18, 22].map((field) => header.getInt32(field, true));
  const [height, channels] = [Math.abs(signedHeight), header.getUint16(28, true) / 8];
  if (![1, 3, 4].includes(channels))
    throw invalidArgument(`a BMP image must have 8, 24 or 32 bits to a pixel, got ${channels * 8}`);
  const rowBytes = Math.ceil((width * channels) / 4) * 4;
  if (start < 0 || width <= 0 || height === 0 || start + rowBytes * height > bytes.length) {
    throw invalidArgument(`${bytes.length} bytes do not hold a BMP image of ${width} by ${height} pixels`);
  }
  const data = allocate('uint8', width * height * channels).map((_, i) => {
    const [channel, x, y] = [
      i % channels,
      Math.floor(i / channels) % width,
      Math.floor(i / channels / width),
    ];
    const row = signedHeight < 0 ? y : height - 1 - y;
    return bytes[
      start + row * rowBytes + x * channels + (channels > 1 && channel < 3 ? 2 - channel : channel)
    ];
  });
  return withChannels({ width, height, channels, data }, wanted);
}
