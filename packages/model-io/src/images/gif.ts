// GIF images, through omggif. As in TensorFlow, each frame is drawn over the one before.
import { allocate, invalidArgument } from '@tensorweave/tensor';
import type { GifReader } from 'omggif';
import { checkChannels, type Pixels, withChannels } from './pixels.js';

export function decodeGif(
  Reader: typeof GifReader,
  bytes: Uint8Array,
  wanted: number,
  allFrames: boolean,
): Pixels {
  checkChannels(wanted, [0, 3], 'GIF');
  const reader = new Reader(bytes);
  const { width, height } = reader;
  if (reader.numFrames() === 0) throw invalidArgument('the GIF image has no frames');
  const frames = allFrames ? reader.numFrames() : 1;
  const frameBytes = width * height * 4;
  const data = allocate('uint8', frames * frameBytes);
  for (let i = 0; i < frames; i++) {
    const { x, y, ...size } = reader.frameInfo(i);
    if (x + size.width > width || y + size.height > height)
      throw invalidArgument(`frame ${i} lies outside the GIF image`);
    if (i > 0) data.copyWithin(i * frameBytes, (i - 1) * frameBytes, i * frameBytes);
    reader.decodeAndBlitFrameRGBA(i, data.subarray(i * frameBytes, (i + 1) * frameBytes));
  }
  return withChannels({ frames: allFrames ? frames : undefined, width, height, channels: 4, data }, 3);
}
