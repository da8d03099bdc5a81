// A small convolutional network for 8×8 digits: its weights, its logits, and one step of training.
import * as tw from 'tensorweave';

/** He's initialization, which keeps the scale of the signal through ReLU layers. */
function randomKernel(shape, seed) {
  const inputsPerUnit = shape.slice(0, -1).reduce((a, b) => a * b);
  return tw.randomNormal(shape, 0, Math.sqrt(2 / inputsPerUnit), 'float32', seed);
}

/** `initialKernel(shape, layerNumber)` gives each layer's first weights. */
export function createNetwork(initialKernel = randomKernel) {
  const layers = [
    [3, 3, 1, 16],
    [3, 3, 16, 32],
    [4 * 4 * 32, 10],
  ].map((shape, i) => ({
    kernel: new tw.Variable(initialKernel(shape, i + 1)),
    bias: new tw.Variable(tw.zeros([shape.at(-1)])),
  }));
  const [conv1, conv2, dense] = layers;
  const convolve = (x, { kernel, bias }) => tw.relu(tw.add(tw.conv2d(x, kernel, 1, 'same'), bias));

  return {
    variables: layers.flatMap(({ kernel, bias }) => [kernel, bias]),
    logits(images) {
      const features = images.pipe(convolve, conv1).pipe(convolve, conv2).pipe(tw.maxPool, 2);
      return tw.add(tw.matMul(tw.reshape(features, [-1, 4 * 4 * 32]), dense.kernel), dense.bias);
    },
  };
}

/** Updates the network from one batch, and gives its loss from before that. */
export function trainStep(network, optimizer, images, labels) {
  const loss = () => tw.losses.sparseSoftmaxCrossEntropy(labels, network.logits(images));
  return optimizer.minimize(loss, network.variables);
}
