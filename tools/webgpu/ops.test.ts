// Holds the GPU, and the host steps between its regions, to the answers recorded from TensorFlow.
import { tensorMatchers } from '@tensorweave/unified-api-testutil';
import { afterAll, describe, expect, test } from 'vitest';
import { answersOf } from '../integration/ops/support.js';
import { buildCase } from '../oracle/cases.js';
import { FAMILIES, loadCases, restore } from '../oracle/recorded.js';
import { openWatched } from './dawn.js';

expect.extend(tensorMatchers);

const { gpu } = await openWatched({ compile: 'always' });
afterAll(() => gpu.close());

for (const family of FAMILIES) {
  const cases = await loadCases(family);
  describe(family, () => {
    const recorded = answersOf(family);
    for (const testCase of cases) {
      test(testCase.label, async () => {
        const { error, values } = recorded[testCase.label];
        const run = async () => {
          const { graph, fetches, feeds } = buildCase(testCase, 'full');
          // A handle cannot leave the session, and has no recorded value.
          const isHandle = ({ dtype }) => dtype === 'resource';
          const wanted = fetches.filter((fetch) => !isHandle(fetch));
          const results = await gpu.session(graph).run(wanted, { feeds, targets: fetches.filter(isHandle) });
          return fetches.map((fetch) => results[wanted.indexOf(fetch)]);
        };
        if (error) return expect(run()).rejects.toMatchObject({ code: error });
        for (const [i, value] of (await run()).entries())
          if (values[i]) expect(value).toBeCloseToTensor(restore(values[i]));
      });
    }
  });
}
