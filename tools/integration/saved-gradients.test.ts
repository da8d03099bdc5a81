// What autodiff builds survives saving.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as tw from 'tensorweave';
import { expect, onTestFinished, test } from 'vitest';

async function savedAndLoaded(fn) {
  const folder = mkdtempSync(join(tmpdir(), 'tensorweave-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const signature = tw.function((x) => ({ y: fn(x) }), { inputSignature: [tw.tensorSpec([], 'float32')] });
  await tw.saveModel(join(folder, 'model'), { signatures: { serving_default: signature } });
  const model = await tw.loadModel(join(folder, 'model'));
  return (x) => model.signatures.serving_default({ x }).y;
}

test('a loaded model keeps its custom gradients', async () => {
  const roundThrough = tw.customGradient((x) => ({ value: tw.round(x), gradient: (dy) => dy }));
  const loaded = await savedAndLoaded((x) => tw.square(roundThrough(x)));
  const x = tw.tensor(2.6);
  expect(tw.valueAndGrad(() => loaded(x), x).grads.item()).toBe(6);
});

test('a saved step that trains through a loop goes on training', async () => {
  const [w, adam] = [new tw.Variable(0.5), new tw.Adam({ learningRate: 0.1 })];
  const body = (i, y) => [tw.add(i, 1), tw.sin(tw.mul(y, w))];
  const step = (x) =>
    adam.minimize(() => tw.whileLoop((i) => tw.less(i, 3), body, [tw.tensor(0), x])[1], [w]);
  const loaded = await savedAndLoaded(step);
  const x = tw.tensor(1);
  for (let i = 0; i < 3; i++) expect(loaded(x).item()).toBeCloseTo(step(x).item(), 6);
});
