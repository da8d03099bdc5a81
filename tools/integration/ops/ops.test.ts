// Holds every op's shape function, kernel and generated code to the answers recorded from TensorFlow.
import { Session } from '@tensorweave/runtime';
import { runEverywhere, tensorMatchers } from '@tensorweave/unified-api-testutil';
import { describe, expect, test } from 'vitest';
import { buildCase } from '../../oracle/cases.js';
import { FAMILIES, loadCases, restore } from '../../oracle/recorded.js';
import { answersOf, modelOf, needsGraph } from './support.js';

expect.extend(tensorMatchers);

const SESSIONS = [{ backend: 'reference' }, { backend: 'wasm' }, { backend: 'wasm', compile: 'always' }];

function expectShape(shape, looser, tighter) {
  expect(shape.isSubtypeOf(looser), `inferred ${shape}, TensorFlow ${JSON.stringify(looser)}`).toBe(true);
  if (tighter)
    expect(shape.isCompatibleWith(tighter), `inferred ${shape}, but it is [${tighter}]`).toBe(true);
}

/** Our shapes are TensorFlow's or tighter, and admit the real ones. */
function checkInference(testCase, { inferred, error, values }) {
  if (!inferred.full) {
    expect(() =>
      buildCase(testCase, 'full').graph.operations.flatMap(({ outputs }) =>
        outputs.map(({ shape }) => shape),
      ),
    ).toThrow(expect.objectContaining({ code: error }));
  }
  // We may refuse sooner than TensorFlow what it refuses only when it runs.
  for (const [knowledge, facts] of Object.entries(error ? {} : inferred)) {
    for (const [i, fetch] of buildCase(testCase, knowledge).fetches.entries()) {
      expectShape(fetch.shape, facts[i].shape, values[i]?.shape);
      for (const [j, { dtype, shape }] of (facts[i].handleData ?? []).entries()) {
        expect(fetch.handleData?.shapeAndType[j].dtype).toBe(dtype);
        expectShape(fetch.handleData.shapeAndType[j].shape, shape);
      }
    }
  }
}

function checkRun(testCase, { error, values }, options) {
  const run = () => {
    const { graph, fetches, feeds } = buildCase(testCase, 'full');
    return new Session(graph, options).run(fetches, { feeds });
  };
  if (error) return expect(run).toThrow(expect.objectContaining({ code: error }));
  for (const [i, value] of run().entries())
    if (values[i]) expect(value).toBeCloseToTensor(restore(values[i]));
}

/** The same ops, eagerly and traced. A handle has no recorded value. */
function checkEverywhere(testCase, { values }) {
  const built = buildCase(testCase, 'full');
  if (!values || needsGraph(built)) return;
  const model = (ctx, inputs) => modelOf(built)(ctx, inputs).map((output, i) => values[i] && output);
  runEverywhere(model, Object.values(built.feeds), {
    expected: values.map((value) => value && restore(value)),
  });
}

for (const family of FAMILIES) {
  const cases = await loadCases(family);
  describe(family, () => {
    const recorded = answersOf(family);
    for (const testCase of cases) {
      test(testCase.label, () => {
        const answer = recorded[testCase.label];
        expect(answer, `not recorded: npm run record -- ${family}`).toBeDefined();
        checkInference(testCase, answer);
        for (const options of SESSIONS) checkRun(testCase, answer, options);
        checkEverywhere(testCase, answer);
      });
    }
  });
}
