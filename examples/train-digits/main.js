// Trains a convolutional network from scratch, and measures it on digits that it has not seen.
import * as tw from 'tensorweave';
import { loadDigits } from '../digits/data.js';
import { createNetwork, trainStep } from './network.js';

const EPOCHS = 15;
const BATCH_SIZE = 32;

const [train, heldOut] = ['train', 'held-out'].map((part) => {
  const { images, labels } = loadDigits(part);
  return { images, labels: tw.tensor(labels, { dtype: 'int32' }) };
});
const batches = tw.Dataset.fromTensorSlices(train).shuffle(train.labels.size, { seed: 1 }).batch(BATCH_SIZE);

const network = createNetwork();
// The learning rate halves every 200 steps.
const optimizer = new tw.Adam({ learningRate: (step) => tw.mul(0.01, tw.pow(0.5, tw.div(step, 200))) });

// The forward pass, the gradients and the updates become one graph, traced once per batch size.
const step = tw.function(({ images, labels }) => trainStep(network, optimizer, images, labels));
const accuracy = tw.function(({ images, labels }) => {
  const guesses = tw.cast(tw.argMax(network.logits(images), 1), 'int32');
  return tw.mean(tw.cast(tw.equal(guesses, labels), 'float32'));
});
const heldOutAccuracy = () => `${(100 * accuracy(heldOut).item()).toFixed(2)}%`;

const start = performance.now();
const seconds = () => `${((performance.now() - start) / 1000).toFixed(1)} s`;
for (let epoch = 1; epoch <= EPOCHS; epoch++) {
  const losses = Array.from(batches, (batch) => step(batch).item());
  const loss = tw.mean(losses).item().toFixed(4);
  console.log(
    `Epoch ${String(epoch).padStart(2)}/${EPOCHS}  loss ${loss}  held-out ${heldOutAccuracy()}  ${seconds()}`,
  );
}
console.log(`\nHeld-out accuracy: ${heldOutAccuracy()} of ${heldOut.labels.size} digits, in ${seconds()}`);
