// Gradients through TensorFlow 1 loops, held to those that `tf.gradients` gave for the same SavedModel.
import { readFileSync } from 'node:fs';
import { gradients, valueAndGrad } from '@tensorweave/autodiff';
import { loadModel } from '@tensorweave/model-io';
import { tensor } from '@tensorweave/tensor';
import { mul, function as traced } from '@tensorweave/unified-api';
import { assertClose } from '@tensorweave/unified-api-testutil';
import { describe, test } from 'vitest';

const folder = new URL('./fixtures/tf1-loops/', import.meta.url);
const answers = JSON.parse(readFileSync(new URL('answers.json', folder), 'utf8'));
const x = tensor(answers.x);
const model = await loadModel(folder);

describe.each(Object.keys(answers.signatures))('the %s loop', (name) => {
  const { output, y, gradients: expected } = answers.signatures[name];
  const sources = Object.keys(expected);
  const check = (results) => {
    for (const [i, value] of [y, ...Object.values(expected)].entries())
      assertClose(results[i], tensor(value), { atol: 1e-4 });
  };
  const step = (input) => {
    const xs = sources.map((source) => (source === 'x' ? input : model.getVariable(source)));
    const { value, grads } = valueAndGrad(() => model.signatures[name]({ x: input }).y, xs);
    return [value, ...grads];
  };

  test('under a tape', () => check(step(x)));
  test('in a traced function', () => check(traced(step)(x)));

  test('in the imported graph', async () => {
    const own = await loadModel(folder);
    const xs = sources.map((source) => own.graph.getTensor(`${source}:0`));
    // A second call finds the loops replaced.
    for (let call = 0; call < 2; call++)
      check(own.run([output, ...gradients(own.graph.getTensor(output), xs)], { feeds: { 'x:0': x } }));
  });
});

test('a loop that draws random numbers runs once for its result and its gradient', async () => {
  const own = await loadModel(folder);
  const [y, input] = [answers.dropped, 'x:0'].map((name) => own.graph.getTensor(name));
  const [dropped, mask] = own.run([y, ...gradients(y, input)], { feeds: { 'x:0': x } });
  assertClose(dropped, mul(x, mask));
});
