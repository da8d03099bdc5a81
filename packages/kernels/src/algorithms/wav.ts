// WAV files of 16-bit PCM, the one kind that TensorFlow reads and writes.
import { allocate, encodeUtf8, invalidArgument } from '@tensorweave/tensor';
import { roundHalfAway } from '../support/rounding.js';

export interface Audio {
  readonly sampleRate: number;
  readonly channels: number;
  /** In `[-1, 1)`, a frame at a time. */
  readonly samples: Float32Array;
}

const PCM = 1;
const SAMPLE_BYTES = 2;
const FULL_SCALE = 2 ** 15;
const TAG_BYTES = 4;
/** A tag and a length. */
const CHUNK_HEADER_BYTES = 8;
const FILE_HEADER_BYTES = 12;
const FORMAT_BYTES = 16;

const invalidWav = (reason: string): Error => invalidArgument(`not a WAV file of 16-bit PCM: ${reason}`);

/** The format and data chunks. Any other is skipped. */
function findChunks(bytes: Uint8Array): { format: DataView; data: DataView } {
  const tagAt = (offset: number): string =>
    String.fromCharCode(...bytes.subarray(offset, offset + TAG_BYTES));
  if (tagAt(0) !== 'RIFF' || tagAt(CHUNK_HEADER_BYTES) !== 'WAVE')
    throw invalidWav('it does not start with the tags RIFF and WAVE');
  const viewAt = (offset: number, length: number): DataView => {
    if (offset + length <= bytes.length) return new DataView(bytes.buffer, bytes.byteOffset + offset, length);
    throw invalidWav(`it needs ${length} bytes at offset ${offset}, but ends at ${bytes.length}`);
  };
  let format: DataView | undefined;
  let data: DataView | undefined;
  for (let offset = FILE_HEADER_BYTES; offset < bytes.length; ) {
    const tag = tagAt(offset);
    const length = viewAt(offset, CHUNK_HEADER_BYTES).getUint32(TAG_BYTES, true);
    offset += CHUNK_HEADER_BYTES;
    if (tag === 'fmt ') format ??= viewAt(offset, length);
    if (tag === 'data' && data) throw invalidWav('it has two data chunks');
    if (tag === 'data') data = viewAt(offset, length);
    offset += length;
    // A chunk of odd length should be followed by a zero byte, which some writers leave out.
    if (length % 2 === 1 && bytes[offset] === 0) offset++;
  }
  if (!format || !data) throw invalidWav(`it has no ${format ? 'data' : 'format'} chunk`);
  return { format, data };
}

export function decodeWav(bytes: Uint8Array): Audio {
  const { format, data } = findChunks(bytes);
  if (format.byteLength < FORMAT_BYTES)
    throw invalidWav(`its format chunk has only ${format.byteLength} bytes`);
  const channels = format.getUint16(2, true);
  const sampleRate = format.getUint32(4, true);
  const frameBytes = channels * SAMPLE_BYTES;
  if (channels === 0) throw invalidWav('it has no channels');
  for (const [field, actual, expected] of [
    ['the audio format', format.getUint16(0, true), PCM],
    ['bits per sample', format.getUint16(14, true), 8 * SAMPLE_BYTES],
    ['bytes per frame', format.getUint16(12, true), frameBytes],
    ['bytes per second', format.getUint32(8, true), frameBytes * sampleRate],
  ]) {
    if (actual !== expected) throw invalidWav(`${field} must be ${expected}, got ${actual}`);
  }
  const samples = allocate('float32', Math.floor(data.byteLength / frameBytes) * channels);
  for (let i = 0; i < samples.length; i++) samples[i] = data.getInt16(i * SAMPLE_BYTES, true) / FULL_SCALE;
  return { sampleRate, channels, samples };
}

export function encodeWav({ sampleRate, channels, samples }: Audio): Uint8Array {
  if (sampleRate < 1) throw invalidArgument(`the sample rate must be positive, got ${sampleRate}`);
  if (channels < 1 || channels >= 2 ** 16)
    throw invalidArgument(`a WAV file has from 1 to 65535 channels, got ${channels}`);
  const dataBytes = samples.length * SAMPLE_BYTES;
  const bytes = allocate('uint8', FILE_HEADER_BYTES + 2 * CHUNK_HEADER_BYTES + FORMAT_BYTES + dataBytes);
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  let offset = 0;
  function write(value: string | number, width: 2 | 4 = 4): void {
    if (typeof value === 'string') bytes.set(encodeUtf8(value), offset);
    else if (width === 2) view.setUint16(offset, value, true);
    else view.setUint32(offset, value, true);
    offset += width;
  }
  for (const word of ['RIFF', bytes.length - CHUNK_HEADER_BYTES, 'WAVE', 'fmt ', FORMAT_BYTES]) write(word);
  write(PCM, 2);
  write(channels, 2);
  write(sampleRate);
  write(sampleRate * channels * SAMPLE_BYTES);
  write(channels * SAMPLE_BYTES, 2);
  write(8 * SAMPLE_BYTES, 2);
  write('data');
  write(dataBytes);
  for (const sample of samples)
    write(Math.max(-FULL_SCALE, Math.min(roundHalfAway(sample * FULL_SCALE), FULL_SCALE - 1)), SAMPLE_BYTES);
  return bytes;
}
