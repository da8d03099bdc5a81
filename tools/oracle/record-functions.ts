// Records what the op functions' twins in Python answer: `npm run record:functions [-- FAMILY...]`.
import { writeFileSync } from 'node:fs';
import { isTensor } from '@tensorweave/tensor';
import { askTensorFlow } from './ask.js';
import { store } from './recorded.js';
import { FUNCTION_FAMILIES, loadCalls, mapFed, type RecordedCall, recordedCallsFile } from './twins.js';

/** An argument as twins.py decodes it. */
function encode(arg: unknown): unknown {
  if (isTensor(arg)) return { constant: store(arg) };
  if (Array.isArray(arg)) return arg.map(encode);
  return typeof arg === 'number' && !Number.isFinite(arg) ? { float: String(arg) } : arg;
}

const families = process.argv.length > 2 ? process.argv.slice(2) : FUNCTION_FAMILIES;
const suites = await Promise.all(families.map(loadCalls));
const calls = suites
  .flat()
  .map(({ python, args }) => ({ python, args: encode(mapFed(args, (value) => ({ fed: store(value) }))) }));
const answers = askTensorFlow<(RecordedCall & { message?: string })[]>({ calls }, 'twins.py').values();

for (const [i, suite] of suites.entries()) {
  const lines = suite.map(({ label }) => {
    const { message, ...recorded } = answers.next().value ?? {};
    // A case that is refused by mistake tests nothing, so each refusal is shown.
    if (message !== undefined) console.log(`${label}\n    ${message}`);
    return `${JSON.stringify(label)}: ${JSON.stringify(recorded)}`;
  });
  writeFileSync(recordedCallsFile(families[i]), `{\n${lines.join(',\n')}\n}\n`);
}
