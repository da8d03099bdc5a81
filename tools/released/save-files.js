// Saves a few small files with a release, and notes the values that it finds in them.
// `node tools/released/save-files.js NAME [CHECKOUT]` writes fixtures/NAME from a built checkout, by default this one.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { readValues, trainer } from './saved-files.js';

const [name, checkout = join(import.meta.dirname, '../..')] = process.argv.slice(2);
const tw = await import(pathToFileURL(resolve(checkout, 'packages/tensorweave/dist/index.js')).href);
const folder = join(import.meta.dirname, 'fixtures', name);
// An earlier release's files are never written again.
mkdirSync(folder);

const { state, predict, step } = trainer(tw);
for (let i = 0; i < 3; i++) step();
await tw.saveCheckpoint(join(folder, 'checkpoint/step-3'), state);

const inputSignature = [tw.tensorSpec([null, 3])];
const doubled = (x) =>
  tw.whileLoop(
    (i) => tw.less(i, 2),
    (i, h) => [tw.add(i, 1), tw.add(h, h)],
    [tw.tensor(0), x],
  )[1];
await tw.saveModel(join(folder, 'traced'), {
  signatures: {
    serving_default: tw.function((x) => ({ y: predict(x), doubled: doubled(x) }), { inputSignature }),
  },
});

const base = await tw.loadModel(join(import.meta.dirname, '../../packages/model-io/test/fixtures/affine'));
const loss = () => tw.mean(tw.square(base.signatures.serving_default({ x: [[1, 2, 3]] }).y));
new tw.SGD({ learningRate: 0.5 }).minimize(loss, base.trainableVariables);
await tw.saveModel(join(folder, 'fine-tuned'), base);

await tw.saveNpz(
  join(folder, 'arrays.npz'),
  {
    floats: tw.tensor([
      [0.1, -2.5],
      [3e-7, 4e9],
    ]),
    halves: tw.tensor([0.1, 65504], { dtype: 'float16' }),
    longs: tw.tensor([2n ** 62n + 1n, -1n]),
    flag: tw.tensor(true),
    words: tw.tensor(['red', 'grün']),
  },
  { compress: true },
);

const graph = new tw.Graph();
const x = graph.createOp('Placeholder', [], { name: 'x', attrs: { dtype: 'float32', shape: [null, 3] } })
  .outputs[0];
graph.createOp('Identity', [tw.withGraph(graph, () => tw.softmax(tw.mul(x, [0.5, -1, 2])))], { name: 'y' });
writeFileSync(join(folder, 'graph.pb'), tw.exportGraphDef(graph));

writeFileSync(join(folder, 'values.json'), `${JSON.stringify(await readValues(tw, folder), null, 1)}\n`);
