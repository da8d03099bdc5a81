// GIF's kind of LZW compression.

const MAX_CODES = 4096;

/**
 * Fills `pixels`, and says if there was valid data for all. Each code stands for an earlier string of pixels plus the
 * pixel that came after it, so the table needs only where that is in the output.
 */
export function decompress(data: Uint8Array, pixelBits: number, pixels: Uint8Array): boolean {
  const clear = 1 << pixelBits;
  const end = clear + 1;
  const starts = new Uint32Array(MAX_CODES + 1);
  const lengths = new Uint16Array(MAX_CODES + 1);
  // The last code in the table, whose final pixel is the first of the next string.
  let newest = end;
  let count = 0;
  for (let bit = 0, size = pixelBits + 1; count < pixels.length && bit + size <= 8 * data.length; ) {
    const at = Math.floor(bit / 8);
    const code = ((data[at] | (data[at + 1] << 8) | (data[at + 2] << 16)) >> (bit & 7)) & ((1 << size) - 1);
    bit += size;
    if (code === end || code > newest) break;
    if (code === clear) {
      newest = end;
      size = pixelBits + 1;
      continue;
    }
    const start = count;
    if (code < clear) pixels[count++] = code;
    else {
      const stop = Math.min(count + lengths[code], pixels.length);
      for (let from = starts[code]; count < stop; ) pixels[count++] = pixels[from++];
    }
    if (newest === MAX_CODES) continue;
    newest++;
    starts[newest] = start;
    lengths[newest] = count - start + 1;
    if (newest >= 1 << size && newest < MAX_CODES) size++;
  }
  return count === pixels.length;
}
