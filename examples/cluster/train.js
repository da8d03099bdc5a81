// Trains a digit classifier on two tasks: the variables are on one, and each works out the gradients of half a batch.
// The same step then runs in this process, to compare the losses.
import { Cluster } from '@tensorweave/remote';
import * as tw from 'tensorweave';
import { loadDigits, SIDE } from '../digits/data.js';

const TASKS = ['/job:worker/task:0', '/job:worker/task:1'];
const STEPS = 60;
const BATCH_SIZE = 128;
const [PIXELS, HIDDEN, CLASSES] = [SIDE * SIDE, 32, 10];
const TOLERANCE = 1e-4;

const [target = process.env.TF_TARGET, checkpoint = 'examples/out/cluster/digits'] = process.argv.slice(2);
if (!target) throw new Error('Give the target of a cluster; see examples/cluster/README.md.');

const initialValues = {
  w1: tw.randomNormal([PIXELS, HIDDEN], 0, 0.15, 'float32', 1),
  b1: tw.zeros([HIDDEN]),
  w2: tw.randomNormal([HIDDEN, CLASSES], 0, 0.2, 'float32', 2),
  b2: tw.zeros([CLASSES]),
};

function createTrainer() {
  const [weights, optimizer] = tw.device(TASKS[0], () => [
    Object.entries(initialValues).map(([name, value]) => new tw.Variable(value, { name })),
    new tw.Adam({ learningRate: 0.02 }),
  ]);
  const [w1, b1, w2, b2] = weights;
  const logits = (images) => {
    const hidden = tw.relu(tw.add(tw.matMul(tw.reshape(images, [-1, PIXELS]), w1), b1));
    return tw.add(tw.matMul(hidden, w2), b2);
  };

  const step = tw.function((shards) => {
    const results = shards.map(({ images, labels }, i) =>
      tw.device(TASKS[i], () =>
        tw.valueAndGrad(() => tw.losses.sparseSoftmaxCrossEntropy(labels, logits(images)), weights),
      ),
    );
    return tw.device(TASKS[0], () => {
      const average = (pick) => tw.div(tw.addN(results.map(pick)), results.length);
      const gradients = weights.map((_, i) => average(({ grads }) => grads[i]));
      optimizer.applyGradients(gradients, weights);
      return average(({ value }) => value);
    });
  });
  return { weights, optimizer, logits, step };
}

const train = loadDigits('train');

/** A batch as one shard for each task. */
function shardsOf(step) {
  const size = BATCH_SIZE / TASKS.length;
  return TASKS.map((_, task) => {
    const first = step * BATCH_SIZE + task * size;
    const rows = Int32Array.from({ length: size }, (_, i) => (first + i) % train.labels.length);
    return { images: tw.gather(train.images, rows), labels: tw.tensor(rows.map((row) => train.labels[row])) };
  });
}

const [remote, local] = [createTrainer(), createTrainer()];
const cluster = await Cluster.connect(target);
let largestDifference = 0;
try {
  const stepOnCluster = cluster.function(remote.step);
  console.log('step   cluster     local');
  for (let step = 0; step < STEPS; step++) {
    const shards = shardsOf(step);
    const losses = [await stepOnCluster(shards), local.step(shards)].map((loss) => loss.item());
    largestDifference = Math.max(largestDifference, Math.abs(losses[0] - losses[1]));
    if (step % 10 === 0 || step === STEPS - 1)
      console.log(`${String(step).padStart(4)}  ${losses.map((loss) => loss.toFixed(6)).join('  ')}`);
  }
  await cluster.pull();
} finally {
  await cluster.close();
}
console.log(`Largest difference in loss: ${largestDifference.toExponential(1)}`);
if (!(largestDifference < TOLERANCE)) process.exitCode = 1;

// Once pulled, the trained weights are ordinary local variables.
const heldOut = loadDigits('held-out');
const predictions = tw.argMax(remote.logits(heldOut.images), 1).array();
const correct = predictions.filter((digit, i) => digit === heldOut.labels[i]).length;
console.log(`Held-out accuracy: ${((100 * correct) / predictions.length).toFixed(1)}%`);
await tw.saveCheckpoint(checkpoint, { weights: remote.weights, optimizer: remote.optimizer });
console.log(`Saved ${checkpoint}`);
