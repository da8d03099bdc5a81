// Feeds DecodeWav damaged files, and fails if anything but our error comes out: `npm run fuzz:wav [-- RUNS SEED]`.
import { EagerExecutor } from '@tensorweave/runtime';
import { isTensorweaveError, tensor, tensorFromBytes } from '@tensorweave/tensor';
import fc from 'fast-check';

const [numRuns = 200_000, seed = 1] = process.argv.slice(2).map(Number);
const executor = new EagerExecutor({});

const audio = tensor(
  Array.from({ length: 12 }, (_, i) => Math.sin(i)),
  { shape: [6, 2] },
);
const [encoded] = executor.execute('EncodeWav', [audio, tensor(8000, { dtype: 'int32' })], {});
const [file] = encoded.bytes() as Uint8Array[];

const splice = fc.record({
  at: fc.nat(file.length),
  removed: fc.nat(4),
  added: fc.uint8Array({ maxLength: 4 }),
});
const desired = fc.integer({ min: -2, max: 9 });
const attrs = fc.record({ desired_channels: desired, desired_samples: desired });

let decoded = 0;
fc.assert(
  fc.property(fc.array(splice, { maxLength: 3 }), attrs, (splices, given) => {
    const bytes = [...file];
    for (const { at, removed, added } of splices) bytes.splice(at, removed, ...added);
    const contents = tensorFromBytes([Uint8Array.from(bytes)], { dtype: 'string', shape: [] });
    try {
      executor.execute('DecodeWav', [contents], { ...given });
      decoded++;
    } catch (error) {
      // The runtime reports an error of any other class as INTERNAL.
      if (!isTensorweaveError(error) || error.code === 'INTERNAL') throw error;
    }
  }),
  { numRuns, seed },
);
console.log(`${numRuns} files: ${decoded} decoded, and the rest refused`);
