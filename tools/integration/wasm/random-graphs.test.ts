// The wasm backend against the reference kernels, on random graphs with odd sizes, empty tensors, NaN and infinities.
import fc from 'fast-check';
import { test } from 'vitest';
import { checkRandomGraph } from './check-graph.js';

test.each([1, 2])('the optimized plan equals the reference on %i thread(s)', (threads) => {
  fc.assert(
    fc.property(fc.noShrink(fc.noBias(fc.nat())), (seed) => checkRandomGraph(seed, threads)),
    { seed: threads, numRuns: 250 },
  );
});
