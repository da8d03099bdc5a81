// Generated code against the reference kernels, on random graphs with odd sizes, empty tensors, NaN and infinities.
import { describe, expect, test } from 'vitest';
import { loweredOps } from '../../codegen/op-support.js';
import { BACKENDS } from './backends.js';
import { checkRandomGraph } from './check-graph.js';

/** Past the fewest, only for as long as some op has not come up. */
const GRAPHS = { fewest: 500, most: 1500 };

describe.each(BACKENDS)('$label', (backend) => {
  test.skipIf(backend.isAbsent)(
    'on one thread and on two, generated code equals the reference, in graphs that have every lowered op',
    () => {
      const unmet = new Set(loweredOps());
      for (let seed = 0; seed < (unmet.size > 0 ? GRAPHS.most : GRAPHS.fewest); seed++) {
        for (const op of checkRandomGraph(seed, 1 + (seed % 2), backend)) unmet.delete(op);
      }
      expect([...unmet]).toEqual([]);
    },
  );
});
