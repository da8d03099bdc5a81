// Runs a Keras model, as `model.export()` saved it, on digits that it was not trained on.
import { readFileSync } from 'node:fs';
import * as tw from 'tensorweave';
import { loadDigits, SIDE } from './data.js';

const SHOWN = 4;
const SHADES = ' .:+#@';
const TIMED_RUNS = 20;

const model = await tw.loadModel(new URL('model', import.meta.url));

console.log('Signature serving_default');
const { inputs, outputs } = model.signatureSpecs.serving_default;
for (const [role, specs] of Object.entries({ input: inputs, output: outputs })) {
  for (const [name, { dtype, shape }] of Object.entries(specs))
    console.log(`  ${role.padEnd(7)}${name}: ${dtype} ${shape}`);
}

console.log('\nVariables, from their handle data');
// Keras saves each weight under two names, and the signature's call takes the ones that it reads.
const call = model.graph.getTensor(outputs.output_0.tensorNames[0]).op;
for (const handle of call.inputs.filter(({ dtype }) => dtype === 'resource')) {
  const [{ dtype, shape }] = handle.handleData.shapeAndType;
  console.log(`  ${handle.op.attrs.shared_name.padEnd(24)}${dtype} ${shape}`);
}

const { images, labels } = loadDigits('held-out');
const classify = () => model.signatures.serving_default({ image: images }).output_0;
const probabilities = classify().array();
const predictions = probabilities.map((row) => row.indexOf(Math.max(...row)));

const pictures = images.array().slice(0, SHOWN);
const printRow = (cells) =>
  console.log(`  ${cells.map((cell) => cell.padEnd(2 * SIDE)).join('  ')}`.trimEnd());
const shade = ([pixel]) => SHADES[Math.round(pixel * (SHADES.length - 1))].repeat(2);
console.log();
for (let y = 0; y < SIDE; y++) printRow(pictures.map((picture) => picture[y].map(shade).join('')));
printRow(
  predictions
    .slice(0, SHOWN)
    .map((digit, i) => `   ${digit} (${(100 * probabilities[i][digit]).toFixed(1)}%)`),
);

const accuracy = (correct) =>
  `${((100 * correct) / labels.length).toFixed(2)}% (${correct} of ${labels.length})`;
const tensorflow = JSON.parse(readFileSync(new URL('tensorflow.recorded.json', import.meta.url), 'utf8'));
console.log(`\nAccuracy:     ${accuracy(predictions.filter((digit, i) => digit === labels[i]).length)}`);
console.log(`TensorFlow's: ${accuracy(tensorflow.correct)}`);

const start = performance.now();
for (let run = 0; run < TIMED_RUNS; run++) classify();
console.log(
  `Time per batch of ${labels.length}: ${((performance.now() - start) / TIMED_RUNS).toFixed(2)} ms`,
);
