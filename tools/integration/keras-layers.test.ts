// Keras's recurrent, attention and preprocessing layers and its op nodes, against Keras 3 and Keras 2.
import * as tw from 'tensorweave';
import { describe, expect, test } from 'vitest';
import { answers, fixture, inputsOf, mismatches } from './keras-layers.js';

test.each(Object.entries(answers))("%s gives Keras's outputs", async (file, answer) => {
  const { labels, calls, training } = answer;
  const model = await tw.loadModel(fixture(file));
  for (const wanted of calls) {
    const inputs = inputsOf(answer);
    const got = training ? model.object(inputs, true) : model.signatures.serving_default(inputs);
    const outputs = labels.map((_, i) => got[training ? i : `output_${i}`]);
    expect(mismatches(labels, outputs, wanted)).toEqual([]);
  }
});

test("recurrent and attention layers give Keras's gradients", async () => {
  const file = 'differentiated-3.keras';
  const { object } = await tw.loadModel(fixture(file));
  const { gradients } = answers[file];
  const names = Object.keys(gradients);
  const inputs = inputsOf(answers[file]);
  const loss = () => tw.addN(object(inputs).map((output) => tw.sum(tw.square(output))));
  const { grads } = tw.valueAndGrad(loss, [
    ...names.map((name) => inputs[name]),
    ...object.trainable_variables,
  ]);
  expect(mismatches(names, grads, Object.values(gradients))).toEqual([]);
  expect(grads.slice(names.length).map((grad) => grad?.dims)).toEqual(
    object.trainable_variables.map(({ shape }) => shape.dims),
  );
});

/** A TensorFlow.js model of one layer, named `layer`. */
function modelOf(class_name, config, shape, weights = {}, options = {}) {
  const layers = [{ class_name, config: { name: 'layer', batch_input_shape: [null, ...shape], ...config } }];
  const values = Object.entries(weights).map(([name, value]) => [`layer/${name}`, tw.tensor(value)]);
  const artifacts = {
    modelTopology: { class_name: 'Sequential', config: { name: 'model', layers } },
    weightSpecs: values.map(([name, { dims }]) => ({ name, shape: dims, dtype: 'float32' })),
    weightData: Float32Array.from(values.flatMap(([, value]) => [...value.data()])).buffer,
  };
  return tw.loadModel(artifacts, options);
}

const distinctRows = (batch) => [...new Set(batch.array().map((row) => String(row)))].sort();
const copies = (item) => tw.stack(new Array(200).fill(tw.tensor(item)));

describe('in training mode', () => {
  const IMAGE = [
    [[1], [2]],
    [[3], [4]],
  ];

  test('a recurrent layer drops the same inputs and states at every step', async () => {
    const config = {
      units: 1,
      activation: 'linear',
      use_bias: false,
      return_sequences: true,
      dropout: 0.5,
      recurrent_dropout: 0.5,
    };
    const { object } = await modelOf('SimpleRNN', config, [3, 1], { kernel: [[1]], recurrent_kernel: [[1]] });
    const ones = copies([[1], [1], [1]]);
    expect(distinctRows(object(ones))).toEqual(['1,2,3']);
    expect(distinctRows(object(ones, true))).toEqual(['0,0,0', '2,2,2', '2,6,14']);
  });

  test.each([
    ['LSTM', 4, 5],
    ['GRU', 3, 3],
  ])('%s drops for each gate on its own', async (name, gates, outcomes) => {
    const row = [[0.3, 0.5, 0.7, 1.1].slice(0, gates)];
    const config = { units: 1, use_bias: false, dropout: 0.5, implementation: 1 };
    const { object } = await modelOf(name, config, [1, 1], { kernel: row, recurrent_kernel: row });
    // From a zero state, the forget or reset gate has no effect, and without its candidate the output is zero.
    expect(distinctRows(object(copies([[1]]), true))).toHaveLength(outcomes);
  });

  test('RandomFlip flips each image on its own', async () => {
    const { object } = await modelOf('RandomFlip', {}, [2, 2, 1]);
    expect(distinctRows(object(copies(IMAGE), true))).toEqual(['1,2,3,4', '2,1,4,3', '3,4,1,2', '4,3,2,1']);
  });

  test('RandomCrop reaches every position', async () => {
    const { object } = await modelOf('RandomCrop', { height: 1, width: 1 }, [2, 2, 1]);
    const crops = Array.from({ length: 80 }, () => object([IMAGE], true));
    expect(distinctRows(tw.concat(crops))).toEqual(['1', '2', '3', '4']);
  });

  test('RandomContrast scales about the mean, within its factor', async () => {
    const { object } = await modelOf('RandomContrast', { factor: [0.2, 0.6] }, [1, 2, 1]);
    const images = object(copies([[[90], [110]]]), true);
    const factors = tw.div(tw.sub(tw.max(images, [1, 2, 3]), 100), 10);
    expect(tw.mean(images).item()).toBeCloseTo(100, 2);
    expect(tw.min(factors).item()).toSatisfy((least) => least > 0.799 && least < 0.9);
    expect(tw.max(factors).item()).toSatisfy((most) => most > 1.5 && most < 1.601);
  });
});

describe('what cannot run', () => {
  test('a token outside a vocabulary with no index for it', async () => {
    const model = await modelOf('IntegerLookup', { vocabulary: [5], num_oov_indices: 0, dtype: 'int64' }, []);
    expect(model.signatures.serving_default({ layer_input: [5] }).output_0.array()).toEqual([0n]);
    expect(() => model.signatures.serving_default({ layer_input: [6] })).toThrow(/not in the vocabulary/);
    expect(() => model.object([6])).toThrow(/not in the vocabulary/);
  });

  test('a lookup whose file has no vocabulary', async () => {
    await expect(modelOf('StringLookup', { dtype: 'string' }, [])).rejects.toThrow(
      /does not hold its vocabulary/,
    );
  });

  test('a function that is not in the table', async () => {
    await expect(modelOf('TFOpLambda', { function: 'linalg.expm' }, [2, 2])).rejects.toThrow(
      /not built in: tf.linalg.expm/,
    );
  });

  test('a stateful layer with no batch size', async () => {
    const config = { units: 1, use_bias: false, stateful: true };
    const loading = modelOf('SimpleRNN', config, [1, 1], { kernel: [[1]], recurrent_kernel: [[1]] });
    await expect(loading).rejects.toThrow(/fixed batch size/);
  });
});

test("the option layers stands in for TextVectorization's own standardization", async () => {
  const config = { dtype: 'string', standardize: 'shout', split: 'whitespace', vocabulary: ['A', 'B'] };
  await expect(modelOf('TextVectorization', config, [])).rejects.toThrow(/not built in: shout/);
  const { object } = await modelOf(
    'TextVectorization',
    config,
    [],
    {},
    { layers: { shout: () => tw.string.upper } },
  );
  expect(object(['b a c']).array()).toEqual([[3n, 2n, 1n]]);
});
