// GIF images. As in TensorFlow, the image is as large as the largest frame, whatever the screen's size, and each frame
// is drawn over the one before, whatever its disposal method.
import { allocate, checkTensorSize, invalidArgument } from '@tensorweave/tensor';
import { checkChannels, type Pixels } from '../pixels.js';
import { type Frame, readFrames } from './blocks.js';
import { decompress } from './lzw.js';

/** Each pass has its first row and its step. */
const INTERLACED_PASSES = [
  [0, 8],
  [4, 8],
  [2, 4],
  [1, 2],
];

/** What lies outside the canvas is cut off. */
function draw(frame: Frame, indices: Uint8Array, canvas: Uint8Array, width: number, height: number): void {
  const { left, top, palette, transparentIndex } = frame;
  if (!palette) throw invalidArgument('a frame has no palette');
  const columns = Math.min(frame.width, width - left);
  let from = 0;
  for (const [firstRow, step] of frame.isInterlaced ? INTERLACED_PASSES : [[0, 1]]) {
    for (let y = top + firstRow; y < top + frame.height; y += step, from += frame.width) {
      for (let x = 0, to = 3 * (y * width + left); x < columns && y < height; x++, to += 3) {
        const index = indices[from + x];
        if (index === transparentIndex) continue;
        if (3 * index >= palette.length) throw invalidArgument(`colour ${index} is not in its palette`);
        for (let c = 0; c < 3; c++) canvas[to + c] = palette[3 * index + c];
      }
    }
  }
}

export function decodeGif(bytes: Uint8Array, wanted: number, allFrames = false): Pixels {
  checkChannels(wanted, [0, 3], 'GIF');
  const kept: [Frame, Uint8Array][] = [];
  let [width, height] = [0, 0];
  for (const frame of readFrames(bytes)) {
    const indices = allocate('uint8', frame.width * frame.height);
    // As in TensorFlow, an animation ends before its first faulty frame.
    if (!decompress(frame.compressed, frame.pixelBits, indices)) break;
    [width, height] = [Math.max(width, frame.width), Math.max(height, frame.height)];
    if (allFrames || kept.length === 0) kept.push([frame, indices]);
    checkTensorSize('uint8', kept.length * height * width * 3);
  }
  if (kept.length === 0) throw invalidArgument('it has no whole frame');
  const size = height * width * 3;
  const data = allocate('uint8', kept.length * size);
  for (const [i, [frame, indices]] of kept.entries()) {
    if (i > 0) data.copyWithin(i * size, (i - 1) * size, i * size);
    draw(frame, indices, data.subarray(i * size, (i + 1) * size), width, height);
  }
  return { frames: allFrames ? kept.length : undefined, width, height, channels: 3, data };
}
