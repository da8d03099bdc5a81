// Teaches the digits model to read digits in a mirror, and saves it for TensorFlow.
import { fileURLToPath } from 'node:url';
import * as tw from 'tensorweave';
import { loadDigits } from '../digits/data.js';

const EPOCHS = 4;
const BATCH = 64;
const CLASSES = 10;
const out = fileURLToPath(new URL('../out/', import.meta.url));

function mirrored(part) {
  const { images, labels } = loadDigits(part);
  return { images: tw.reverse(images, 2), labels: tw.tensor(labels, { dtype: 'int32' }) };
}

const train = mirrored('train');
const heldOut = mirrored('held-out');

function accuracyOf(model) {
  const guesses = tw.argMax(model.signatures.serving_default(heldOut.images).output_0, 1);
  const isRight = tw.equal(tw.cast(guesses, 'int32'), heldOut.labels);
  return `${(100 * tw.mean(tw.cast(isRight, 'float32')).item()).toFixed(1)}%`;
}

const model = await tw.loadModel(new URL('../digits/model', import.meta.url));
const optimizer = new tw.Adam({ learningRate: 0.01 });
console.log(`Training ${model.trainableVariables.map(({ name }) => name).join(', ')}`);
console.log(`Accuracy on mirrored digits: ${accuracyOf(model)}`);

const step = tw.function((image, labels) =>
  optimizer.minimize(() => {
    const probabilities = model.signatures.serving_default({ image }).output_0;
    const ofLabels = tw.sum(tw.mul(probabilities, tw.oneHot(labels, CLASSES)), 1);
    return tw.neg(tw.mean(tw.log(tw.add(ofLabels, 1e-7))));
  }, model.trainableVariables),
);

for (let epoch = 1; epoch <= EPOCHS; epoch++) {
  let loss;
  for (let start = 0; start + BATCH <= train.labels.size; start += BATCH) {
    loss = step(tw.slice(train.images, start, BATCH), tw.slice(train.labels, start, BATCH));
  }
  // restoreCheckpoint, with the same arguments, goes on from here.
  await tw.saveCheckpoint(`${out}checkpoints/latest`, { model, optimizer });
  console.log(`Epoch ${epoch}: loss ${loss.item().toFixed(3)}, accuracy ${accuracyOf(model)}`);
}

await tw.saveModel(`${out}mirrored-digits`, model);
console.log(`Saved to ${out}mirrored-digits`);
console.log(`Accuracy once loaded again: ${accuracyOf(await tw.loadModel(`${out}mirrored-digits`))}`);
