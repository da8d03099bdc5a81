// Real TensorFlow runs what we freeze, optimize and edit, and gives our numbers.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as tw from 'tensorweave';
import { test } from 'vitest';
import { loadDigits } from '../../examples/digits/data.js';
import { answers, expectClose, fixture, scratch, X } from '../../packages/model-io/test/support.js';
import { askTensorFlow } from '../oracle/ask.js';

type Values = Record<string, unknown>;

const DIGITS = fileURLToPath(new URL('../../examples/digits/model', import.meta.url));

/** A model whose variables are read in the branches of a conditional inside a loop. */
function branching() {
  const [a, b] = [new tw.Variable([1, 2, 3]), new tw.Variable([4, 5, 6])];
  const pick = (i) =>
    tw.cond(
      tw.less(i, 1),
      () => tw.gather(a, i),
      () => tw.sum(b),
    );
  const step = (i, sum) => [tw.add(i, 1), tw.add(sum, pick(i))];
  const f = tw.function((n) => ({ y: tw.whileLoop((i) => tw.less(i, n), step, [tw.zerosLike(n), 0])[1] }), {
    inputSignature: [tw.tensorSpec([], 'int32', 'n')],
  });
  return tw.encodeModel({ signatures: { serving_default: f } });
}

test('frozen and optimized signatures', async () => {
  const cases: [tw.Source, string, Record<string, tw.TensorValue>][] = [
    ...['affine', 'loop', 'keras', 'session'].map((name): (typeof cases)[0] => [
      fixture(name),
      answers[name].signature,
      answers[name].inputs,
    ]),
    [fixture('session'), 'halve', { x: X }],
    [DIGITS, 'serving_default', { image: tw.tensor(loadDigits('held-out').images).array() }],
    [await branching(), 'serving_default', { n: 3 }],
  ];
  const jobs = [];
  const expected = [];
  for (const [source, signature, values] of cases) {
    const model = await tw.loadModel(source);
    const { graph, inputs, outputs } = tw.freeze(model, { signature });
    tw.optimizeGraph(graph, { keep: [...Object.values(inputs), ...Object.values(outputs)] });
    const path = join(scratch(), 'frozen.pb');
    writeFileSync(path, tw.exportGraphDef(graph));
    const feeds = Object.fromEntries(Object.entries(values).map(([key, value]) => [inputs[key], value]));
    jobs.push({ kind: 'frozen', path, feeds, fetches: outputs });
    expected.push(model.signatures[signature](values));
  }
  for (const [i, theirs] of askTensorFlow<Values[]>({ jobs }, 'read_back.py').entries())
    for (const [name, value] of Object.entries(expected[i])) expectClose(value, theirs[name]);
});

test('models that were saved with their calls inlined and every op renamed', async () => {
  const names = ['loop', 'keras', 'vocabulary', 'session'];
  const jobs = [];
  for (const name of names) {
    const model = await tw.loadModel(fixture(name));
    tw.inlineFunctions(model.graph);
    for (const op of model.graph.operations) op.rename(`new/${op.name}`);
    const path = scratch();
    await tw.saveModel(path, model);
    // Python's signatures have no optional inputs.
    const inputs = { ...answers[name].inputs, ...(name === 'session' && { gain: 1 }) };
    jobs.push({ kind: 'model', path, signature: answers[name].signature, inputs });
  }
  for (const [i, byLoader] of askTensorFlow<Values[][]>({ jobs }, 'read_back.py').entries()) {
    for (const [key, value] of Object.entries(answers[names[i]].outputs))
      for (const theirs of byLoader) expectClose(tw.tensor(theirs[key] as tw.TensorValue), value);
  }
});
