// The wasm backend against the reference kernels, on random graphs with odd sizes, empty tensors, NaN and infinities.
import { expect, test } from 'vitest';
import { loweredOps } from '../../codegen/op-support.js';
import { checkRandomGraph } from './check-graph.js';

const GRAPHS = 500;

test('on one thread and on two, generated code equals the reference, in graphs that have every lowered op', () => {
  const unmet = new Set(loweredOps());
  for (let seed = 0; seed < GRAPHS; seed++) {
    for (const op of checkRandomGraph(seed, 1 + (seed % 2))) unmet.delete(op);
  }
  expect([...unmet]).toEqual([]);
});
