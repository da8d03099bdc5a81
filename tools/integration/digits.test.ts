import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { loadModel } from 'tensorweave';
import { expect, test } from 'vitest';
import { loadDigits } from '../../examples/digits/data.js';

const inExample = (file) => fileURLToPath(new URL(`../../examples/digits/${file}`, import.meta.url));
const tensorflow = JSON.parse(readFileSync(inExample('tensorflow.recorded.json'), 'utf8'));

test.each([
  ['model', 'wasm'],
  ['model', 'reference'],
  ['digits.keras', 'wasm'],
])("%s makes TensorFlow's predictions on %s", async (file, backend) => {
  const model = await loadModel(inExample(file), { backend });
  const rows = model.signatures.serving_default({ image: loadDigits('held-out').images }).output_0.array();
  expect(rows.map((row) => row.indexOf(Math.max(...row))).join('')).toBe(tensorflow.predictions);
});

test("the example prints the variables and TensorFlow's accuracy", () => {
  const printed = execFileSync(process.execPath, [inExample('main.js')], { encoding: 'utf8' });
  expect(printed).toMatch(/conv1\/kernel\S* +float32 \[3,3,1,16\]/);
  expect(printed).toMatch(new RegExp(`Accuracy: .*\\(${tensorflow.correct} of 360\\)`));
});
