// Real TensorFlow runs the SavedModels that we make of Keras's recurrent, attention and preprocessing layers and ops.
import * as tw from 'tensorweave';
import { expect, test } from 'vitest';
import { scratch } from '../../packages/model-io/test/support.js';
import { answers, fixture, inputsOf, mismatches } from '../integration/keras-layers.js';
import { askTensorFlow } from '../oracle/ask.js';

test("saved models give Keras's outputs", async () => {
  const cases = Object.entries(answers).filter(([, { training }]) => !training);
  const jobs = [];
  for (const [file, answer] of cases) {
    const path = scratch();
    await tw.saveModel(path, await tw.loadModel(fixture(file)));
    const inputs = Object.fromEntries(
      Object.entries(inputsOf(answer)).map(([name, value]) => [name, value.array()]),
    );
    jobs.push({ kind: 'model', path, signature: 'serving_default', inputs });
  }
  const replies = askTensorFlow<Record<string, unknown>[][]>({ jobs }, 'read_back.py');
  for (const [i, [, { labels, calls }]] of cases.entries()) {
    for (const theirs of replies[i]) {
      const outputs = calls[0].map(({ dtype, shape }, j) => {
        const values = [theirs[`output_${j}`]].flat(shape.length);
        return tw.tensor(values.map(dtype === 'string' ? String : Number), { dtype, shape });
      });
      expect(mismatches(labels, outputs, calls[0])).toEqual([]);
    }
  }
}, 300_000);
