// Feeds ParseExampleV2 damaged messages, and fails if anything but our error comes out: `npm run fuzz:example [-- RUNS SEED]`.
import { EagerExecutor } from '@tensorweave/runtime';
import { tensor, tensorFromBytes } from '@tensorweave/tensor';
import fc from 'fast-check';
import { example, floats, int64s, strings } from '../oracle/example-writer.js';
import { damaged, succeeds } from './damage.js';

const [numRuns = 200_000, seed = 1] = process.argv.slice(2).map(Number);
const executor = new EagerExecutor({});

const message = example({ x: floats(1, 2), n: int64s(-1n, 300n), s: strings('ab', ''), other: floats(0) });
const keys = [[], ['n'], ['x', 'n'], ['s']].map((names) => tensor(names, { dtype: 'string' }));
const defaults = [tensor([0, 0]), tensor(0n)];
const attrs = {
  num_sparse: 1,
  sparse_types: ['int64'],
  dense_shapes: [[2], [null, 2]],
  ragged_value_types: ['string'],
  ragged_split_types: ['int32'],
};

let parsed = 0;
fc.assert(
  fc.property(damaged(message), (bytes) => {
    const serialized = tensorFromBytes([message, bytes], { dtype: 'string', shape: [2] });
    if (succeeds(() => executor.execute('ParseExampleV2', [serialized, ...keys, ...defaults], attrs)))
      parsed++;
  }),
  { numRuns, seed },
);
console.log(`${numRuns} messages: ${parsed} parsed, and the rest refused`);
