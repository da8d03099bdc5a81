// Generated code against the reference kernels, on random graphs with odd sizes, empty tensors, NaN and infinities.
import { expect, test } from 'vitest';
import { loweredOps } from '../../codegen/op-support.js';
import { BACKENDS } from './backends.js';
import { checkRandomGraph } from './check-graph.js';

/** Past the fewest, only for as long as some op has not come up. `npm run fuzz:wasm` gives native code more. */
const GRAPHS = { fewest: 500, most: 1500, native: 120 };
const [WASM, ...NATIVE] = BACKENDS;

test('on one thread and on two, generated code equals the reference, in graphs that have every lowered op', () => {
  const unmet = new Set(loweredOps());
  for (let seed = 0; seed < (unmet.size > 0 ? GRAPHS.most : GRAPHS.fewest); seed++) {
    for (const op of checkRandomGraph(seed, 1 + (seed % 2), WASM)) unmet.delete(op);
  }
  expect([...unmet]).toEqual([]);
});

for (const [i, backend] of NATIVE.entries()) {
  test.skipIf(backend.isAbsent)(`so does native code with ${backend.label}, in graphs that have most`, () => {
    const seeds = Array.from({ length: GRAPHS.native }, (_, seed) => i * GRAPHS.native + seed);
    const met = new Set(seeds.flatMap((seed) => checkRandomGraph(seed, 1 + (seed % 2), backend)));
    expect(met.size).toBeGreaterThan([...loweredOps()].length / 2);
  });
}
