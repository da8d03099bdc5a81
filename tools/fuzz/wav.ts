// Feeds DecodeWav damaged files, and fails if anything but our error comes out: `npm run fuzz:wav [-- RUNS SEED]`.
import { EagerExecutor } from '@tensorweave/runtime';
import { tensor, tensorFromBytes } from '@tensorweave/tensor';
import fc from 'fast-check';
import { damaged, succeeds } from './damage.js';

const [numRuns = 200_000, seed = 1] = process.argv.slice(2).map(Number);
const executor = new EagerExecutor({});

const audio = tensor(
  Array.from({ length: 12 }, (_, i) => Math.sin(i)),
  { shape: [6, 2] },
);
const [encoded] = executor.execute('EncodeWav', [audio, tensor(8000, { dtype: 'int32' })], {});
const [file] = encoded.bytes() as Uint8Array[];

const desired = fc.integer({ min: -2, max: 9 });
const attrs = fc.record({ desired_channels: desired, desired_samples: desired });

let decoded = 0;
fc.assert(
  fc.property(damaged(file), attrs, (bytes, given) => {
    const contents = tensorFromBytes([bytes], { dtype: 'string', shape: [] });
    if (succeeds(() => executor.execute('DecodeWav', [contents], { ...given }))) decoded++;
  }),
  { numRuns, seed },
);
console.log(`${numRuns} files: ${decoded} decoded, and the rest refused`);
