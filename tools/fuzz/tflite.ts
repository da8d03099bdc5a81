// The TFLite targets of `npm run fuzz:model-io`: each fixture, damaged, loaded and called.
import fc from 'fast-check';
import * as tw from 'tensorweave';
// Imported now, so that it does not count towards the time of the first input.
import '../../packages/tflite/src/index.js';
import { answers, fixture, tensorsOf } from '../../packages/tflite/test/support.js';

interface Damaged {
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** Most of a file is offsets, indices and counts, which a small byte changes without leaving the file. */
const byte = fc.oneof(fc.nat(8), fc.nat(255), fc.constantFrom(127, 255));

export function damagedTfliteFiles(
  mutated: (file: Uint8Array, byte: fc.Arbitrary<number>) => fc.Arbitrary<Uint8Array>,
): fc.Arbitrary<Damaged> {
  const each = Object.keys(answers).map((name) =>
    mutated(fixture(name), byte).map((bytes) => ({ name, bytes })),
  );
  return fc.oneof(...each);
}

export async function loadAndRunTflite({ name, bytes }: Damaged, timeoutMs: number): Promise<void> {
  const model = await tw.loadModel(bytes, { timeoutMs });
  model.signatures.serving_default?.(tensorsOf(answers[name][0].inputs), { timeoutMs });
}
