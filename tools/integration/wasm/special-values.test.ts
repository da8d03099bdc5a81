// Generated code against the plain kernels at special values. The test of recorded cases holds both to TensorFlow at
// the same values; this one is stricter near zero, and adds subnormal numbers.
import { profile, Session } from '@tensorweave/runtime';
import { describe, expect, test } from 'vitest';
import { buildCase } from '../../oracle/cases.js';
import { BACKENDS } from './backends.js';
import { specialValueCases } from './special-values.js';

/** A smaller result may be flushed to zero, as it is in TensorFlow. */
const FLUSHED = 2 ** -125;
/** Which of 0 and -0 is the greater depends on the order of the operands, in TensorFlow too. */
const PICKS_EITHER_ZERO = /^(Max|Min)(imum)?\b/;

function agree(got, expected, label) {
  if (got === 0 && expected === 0) return Object.is(got, expected) || PICKS_EITHER_ZERO.test(label);
  if (!Number.isFinite(expected)) return Object.is(got, expected);
  return Math.abs(got - expected) <= 1e-5 * Math.abs(expected) + FLUSHED;
}

describe.each(BACKENDS)('$label', ({ name, backend, isAbsent }) => {
  test.skipIf(isAbsent).each(specialValueCases({ subnormals: true }))('$label', (testCase) => {
    const { graph, fetches } = buildCase(testCase, 'full');
    // One operand is fed, or the op would be folded, and the code for constant operands would not run.
    const fed = graph.operations.find(({ attrs: { value } }) => value?.dtype === 'float32' && value.rank > 0);
    const run = (options) =>
      new Session(graph, options).run(fetches, { feeds: { [fed.name]: fed.attrs.value } });

    const { result, ops } = profile(() => run({ backend, compile: 'always' }));
    expect(new Set(ops.map((op) => op.backend))).toEqual(new Set([name]));
    const differences = run({ backend: 'reference' }).flatMap(({ values }, output) =>
      Array.from(values, (expected, index) => ({
        output,
        index,
        expected,
        got: result[output].values[index],
      })),
    );
    expect(differences.filter(({ got, expected }) => !agree(got, expected, testCase.label))).toEqual([]);
  });
});
