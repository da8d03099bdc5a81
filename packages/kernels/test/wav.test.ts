import { isTensorweaveError } from '@tensorweave/tensor';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeWav, encodeWav } from '../src/algorithms/wav.js';

const audio = { sampleRate: 8000, channels: 2, samples: Float32Array.of(0, 0.5, -1, 0.25) };
const file = encodeWav(audio);
const inserted = (at, text) =>
  Uint8Array.from([...file.subarray(0, at), ...Buffer.from(text), ...file.subarray(at)]);

test.each([
  ['before the format', inserted(12, 'JUNK\x02\0\0\0ab')],
  ['of odd length, padded', inserted(36, 'LIST\x01\0\0\0a\0')],
  ['of odd length, not padded', inserted(36, 'LIST\x01\0\0\0a')],
])('the WAV reader skips a chunk %s', (_, bytes) => expect(decodeWav(bytes)).toEqual(audio));

test.each([
  ['bits per sample must be 16, got 24', file.with(34, 24)],
  ['it needs 8 bytes at offset 44, but ends at 50', file.subarray(0, 50)],
  ['it has no data chunk', file.subarray(0, 36)],
])('the WAV reader says: %s', (reason, bytes) => expect(() => decodeWav(bytes)).toThrow(reason));

test('a damaged WAV file gives audio or our error', () => {
  const edits = fc.array(fc.tuple(fc.nat(file.length - 1), fc.nat(255)), { maxLength: 4 });
  fc.assert(
    fc.property(edits, fc.nat(2 * file.length), (changes, length) => {
      const bytes = changes.reduce((damaged, [at, byte]) => damaged.with(at, byte), file).subarray(0, length);
      try {
        return decodeWav(bytes).samples.length < bytes.length;
      } catch (error) {
        return isTensorweaveError(error);
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
});
