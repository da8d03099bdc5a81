import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import * as tw from 'tensorweave';
import { expect, test } from 'vitest';
import { loadDigits } from '../../examples/digits/data.js';
import { createNetwork, trainStep } from '../../examples/train-digits/network.js';
import tensorflowLosses from './train-digits.recorded.json';

/** As in tools/oracle/training.py. */
function fixedKernel(shape, layer) {
  const length = shape.reduce((a, b) => a * b);
  return tw.tensor(
    Float32Array.from({ length }, (_, i) => Math.sin(layer + i * i) / 5),
    { shape },
  );
}

test.each([
  ['wasm', 'traced'],
  ['wasm', 'eager'],
  ['reference', 'traced'],
  ['reference', 'eager'],
])("from the same weights, ten Adam steps match TensorFlow's losses: %s, %s", (backend, mode) => {
  const { images, labels } = loadDigits('train');
  const digits = tw.Dataset.fromTensorSlices([images, tw.tensor(labels, { dtype: 'int32' })]);
  const batches = [...digits.batch(32)].slice(0, 10);
  const [network, adam] = [createNetwork(fixedKernel), new tw.Adam({ learningRate: 0.003 })];
  const eager = (x, y) => trainStep(network, adam, x, y);
  const step = mode === 'traced' ? tw.function(eager) : eager;
  const losses = tw.withContext(new tw.ImmediateContext({ backend }), () =>
    batches.map(([x, y]) => step(x, y).item()),
  );
  expect(tensorflowLosses).toHaveLength(10);
  for (const [i, loss] of losses.entries()) expect(Math.abs(loss - tensorflowLosses[i])).toBeLessThan(1e-4);
});

test('the example shows progress, and reaches 97% on the held-out digits', () => {
  const main = fileURLToPath(new URL('../../examples/train-digits/main.js', import.meta.url));
  const printed = execFileSync(process.execPath, [main], { encoding: 'utf8' });
  expect(printed).toMatch(/^Epoch +1\/\d+ +loss/);
  expect(Number(/Held-out accuracy: ([\d.]+)%/.exec(printed)[1])).toBeGreaterThanOrEqual(97);
});
