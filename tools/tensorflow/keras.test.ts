// A Keras model that is saved here is a SavedModel that TensorFlow runs and trains.
import * as tw from 'tensorweave';
import { expect, test } from 'vitest';
import { inputsOf, kerasAnswers, kerasFile } from '../../packages/model-io/test/keras-models.js';
import { expectClose, scratch } from '../../packages/model-io/test/support.js';
import { askTensorFlow } from '../oracle/ask.js';

const readBack = (jobs: object[]) => askTensorFlow<Record<string, never>[]>({ jobs }, 'read_back.py');

test("both of TensorFlow's loaders give Keras's answers", async () => {
  const folder = scratch();
  const names = Object.keys(kerasAnswers).filter((name) => !/^(custom|half)/.test(name));
  const jobs = [];
  for (const name of names) {
    await tw.saveModel(`${folder}/${name}`, await tw.loadModel(kerasFile(kerasAnswers[name].files[0])));
    const inputs = Object.fromEntries(
      Object.entries(inputsOf(name)).map(([key, value]) => [key, value.array()]),
    );
    jobs.push({ kind: 'model', path: `${folder}/${name}`, signature: 'serving_default', inputs });
  }
  for (const [i, byLoader] of readBack(jobs).entries()) {
    expect(Object.keys(byLoader)).toHaveLength(2);
    for (const outputs of Object.values(byLoader))
      for (const [key, { values }] of Object.entries(kerasAnswers[names[i]].outputs))
        expectClose(tw.tensor(outputs[key]), values, 1e-4);
  }
});

test("Python calls the saved object in training mode, and gets Keras's gradients", async () => {
  const folder = scratch();
  const model = await tw.loadModel(kerasFile('convnet-3.keras'));
  await tw.saveModel(`${folder}/ours`, { object: model });
  const x = inputsOf('convnet-3').image.array();
  const [{ training }] = readBack([{ kind: 'module', path: `${folder}/ours`, x, copy: `${folder}/again` }]);
  const { gradients } = training;
  for (const [i, { name }] of model.trainableVariables.entries())
    expectClose(
      tw.tensor(gradients[`${name}:0`]),
      kerasAnswers['convnet-3'].training.gradients[i].values,
      1e-4,
    );
});
