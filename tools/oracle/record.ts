// Records TensorFlow's answers to the cases: `npm run record [-- FAMILY...]`.
import { writeFileSync } from 'node:fs';
import { exportGraphDef } from '@tensorweave/graph-core';
import { isComplex, isFloating } from '@tensorweave/tensor';
import { askTensorFlow } from './ask.js';
import { buildCase, type Case, KNOWLEDGE, type Knowledge } from './cases.js';
import {
  FAMILIES,
  type Inferred,
  loadCases,
  type Recorded,
  recordedFile,
  store,
  toBase64,
} from './recorded.js';

type Answer = Omit<Recorded, 'inferred'> & { inferred?: Inferred[]; message?: string };

const DEGREES = Object.keys(KNOWLEDGE) as Knowledge[];

/** A case is run once, with full shapes, and inferred at every degree of knowledge. */
function question(testCase: Case, knowledge: Knowledge): object {
  const { graph, fetches, feeds } = buildCase(testCase, knowledge);
  const asked = { graph: toBase64(exportGraphDef(graph)), fetches: fetches.map(({ name }) => name) };
  if (knowledge !== 'full') return asked;
  const fed = Object.entries(feeds);
  const xs = fed.filter(([, { dtype }]) => isFloating(dtype) || isComplex(dtype)).map(([name]) => name);
  return { ...asked, xs, feeds: Object.fromEntries(fed.map(([name, value]) => [name, store(value)])) };
}

function toRecorded(label: string, answers: Answer[]): Recorded {
  const [{ error, message, values, gradients }] = answers;
  // A case that is refused by mistake tests nothing, so each refusal is shown.
  if (error)
    console.log(
      `${label}\n    ${error}: ${message?.match(/^[^\n]*(?=\n\t \[\[)/m)?.[0] ?? message?.slice(0, 200)}`,
    );
  return {
    inferred: Object.fromEntries(DEGREES.map((degree, i) => [degree, answers[i].inferred])),
    error,
    values,
    gradients: gradients ?? undefined,
  };
}

const families = process.argv.length > 2 ? process.argv.slice(2) : FAMILIES;
const suites = await Promise.all(families.map(loadCases));
const cases = suites.flat().flatMap((testCase) => DEGREES.map((degree) => question(testCase, degree)));
const answers = askTensorFlow<Answer[]>({ ask: 'cases', cases });

for (const [i, suite] of suites.entries()) {
  const lines = suite.map(
    ({ label }) =>
      `${JSON.stringify(label)}: ${JSON.stringify(toRecorded(label, answers.splice(0, DEGREES.length)))}`,
  );
  writeFileSync(recordedFile(families[i]), `{\n${lines.join(',\n')}\n}\n`);
}
