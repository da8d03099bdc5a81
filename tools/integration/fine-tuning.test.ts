// Loaded models under a tape and an optimizer.
import * as tw from 'tensorweave';
import { describe, expect, test } from 'vitest';
import { answers, expectClose, fixture, scratch, X } from '../../packages/model-io/test/support.js';
import { DENSE_ANSWER, denseModel } from '../../packages/model-io/test/tfjs-model.js';

/** The slope of `loss` in each element of a variable, from central differences. */
function numericGradient(loss: () => tw.Tensor, variable: tw.Variable): number[] {
  const start = variable.read();
  const at = (index: number, offset: number): number => {
    const values = start.data('float32');
    values[index] += offset;
    variable.assign(tw.tensor(values, { shape: start.dims }));
    return Number(loss().item());
  };
  const slopes = Array.from({ length: start.size }, (_, i) => (at(i, 1e-3) - at(i, -1e-3)) / 2e-3);
  variable.assign(start);
  return slopes;
}

describe.each([
  ['under a tape', <F>(fn: F): F => fn],
  ['inside a traced function', tw.function],
] as const)('a signature is differentiated %s', (_, wrap) => {
  test.each(Object.keys(answers))('with respect to the variables of %s', async (name) => {
    const model = await tw.loadModel(fixture(name));
    const output = name === 'keras' ? 'output_0' : 'y';
    const loss = () => tw.sum(model.signatures.serving_default(answers[name].inputs)[output]);
    const grads = wrap(() => tw.valueAndGrad(loss, model.trainableVariables).grads)();
    for (const [i, variable] of model.trainableVariables.entries())
      expectClose(grads[i] as tw.Tensor, numericGradient(loss, variable), 2e-3);
  });

  test('with respect to the input of a TensorFlow.js model', async () => {
    const { serving_default } = (await tw.loadModel(denseModel())).signatures;
    const x = new tw.Variable(DENSE_ANSWER.inputs.features);
    const [gradient] = wrap(() => tw.valueAndGrad(() => tw.sum(serving_default(x).scores), [x]).grads)();
    expect(gradient?.array()).toEqual([[0, 2.5]]);
  });
});

describe('training resumes exactly from a checkpoint', () => {
  async function trainer() {
    const state = {
      model: await tw.loadModel(fixture('keras')),
      optimizer: new tw.Adam({ learningRate: 0.05 }),
    };
    const loss = () => tw.mean(tw.square(state.model.signatures.serving_default(X).output_0));
    const step = tw.function(() => state.optimizer.minimize(loss));
    return { state, train: (steps: number) => Array.from({ length: steps }, () => step().item()) };
  }

  test('in a new model and optimizer', async () => {
    const [prefix, first, second] = [`${scratch()}/step`, await trainer(), await trainer()];
    first.train(3);
    await tw.saveCheckpoint(prefix, first.state);
    await tw.restoreCheckpoint(prefix, second.state);
    expect(second.train(4)).toEqual(first.train(4));
  });

  test('that was saved before the optimizer had its slots', async () => {
    const [prefix, { state, train }] = [`${scratch()}/step`, await trainer()];
    await tw.saveCheckpoint(prefix, state);
    const losses = train(4);
    await tw.restoreCheckpoint(prefix, state);
    expect(train(4)).toEqual(losses);
  });
});
