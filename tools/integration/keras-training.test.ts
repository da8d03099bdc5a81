// A Keras model as an object: training it as Keras does, cutting it, freezing it and saving it.
import * as tw from 'tensorweave';
import * as slim from 'tensorweave/slim';
import { describe, expect, test } from 'vitest';
import { inputsOf, kerasAnswers, kerasFile } from '../../packages/model-io/test/keras-models.js';
import { expectClose, expectError } from '../../packages/model-io/test/support.js';

const TRAINING = tw.kwargs({ training: true });
const names = (variables: readonly tw.Variable[]) => variables.map(({ name }) => name);

describe.each(['convnet-3.keras', 'convnet-2.h5'])('%s', (file) => {
  const [name] = file.split('.');
  const { image } = inputsOf(name);
  const { outputs, training } = kerasAnswers[name];
  const load = () => tw.loadModel(kerasFile(file));

  test("a step in training mode gives Keras's loss, gradients and moving averages", async () => {
    const model = await load();
    expectClose(model.object(image), outputs.output_0.values);
    const { value, grads } = tw.valueAndGrad(
      () => tw.sum(tw.square(model.object(image, TRAINING))),
      model.trainableVariables,
    );
    expectClose(value, training.loss.values, 1e-4);
    expect(grads).toHaveLength(training.gradients.length);
    for (const [i, { values }] of training.gradients.entries()) expectClose(grads[i], values, 1e-4);
    for (const [i, { values }] of training.weights.entries()) expectClose(model.variables[i].read(), values);
    expectClose(model.signatures.serving_default({ image }).output_0, model.object(image).array());
  });

  test('frozen batch normalization stays in inference mode, also in a function that was traced before', async () => {
    const { object } = await load();
    const norm = object.get_layer<tw.LoadedObject>('norm');
    const call = tw.function((x: tw.Tensor) => object(x, true));
    call.getConcreteFunction(image);
    Object.assign(norm, { trainable: false });
    expectClose(call(image), outputs.output_0.values);
    Object.assign(object, { trainable: true });
    expect(names(norm.trainable_variables)).toEqual(['norm/gamma', 'norm/beta']);
    expectClose(tw.sum(tw.square(call(image))), training.loss.values, 1e-4);
  });

  test('it is saved with its object, frozen, and run by the slim entry', async () => {
    const model = await load();
    const saved = await tw.loadModel(tw.encodeModel({ object: model }));
    expectClose(saved.signatures.serving_default({ image }).output_0, outputs.output_0.values);
    expectClose(tw.sum(tw.square(saved.object(image, TRAINING))), training.loss.values, 1e-4);
    const frozen = tw.freeze(model);
    const [y] = new tw.Session(frozen.graph).run([frozen.outputs.output_0], {
      feeds: { [frozen.inputs.image]: image },
    });
    expectClose(y, outputs.output_0.values);
    expectClose(
      (await slim.loadModel(kerasFile(file))).signatures.serving_default({ image }).output_0,
      outputs.output_0.values,
    );
  });
});

test('a model is cut at a layer, which may be inside another model', async () => {
  const { left, right } = inputsOf('nested-3');
  const model = await tw.loadModel(kerasFile('nested-3.keras'));
  const cut = model.object.upTo<tw.LoadedObject>('tower/frozen');
  expect(names(cut.variables)).toEqual(['frozen/kernel', 'frozen/bias']);
  expectClose(cut({ left, right }), tw.add(tw.matMul(left, cut.variables[0]), cut.variables[1]).array());
  expect(model.object.upTo<tw.LoadedObject>('deep')([left.array(), right.array()]).dims).toEqual([2, 2]);
  await expectError(() => model.object.upTo('nothing'), 'NOT_FOUND', '"tower"');
  await expectError(() => model.object(left), 'INVALID_ARGUMENT', '2 inputs (left, right)');
});

test('noise is added in training mode alone, and keeps the mean', async () => {
  const { object } = await tw.loadModel(kerasFile('reshaping-3.keras'));
  const inputs = {
    x0: tw.zeros([4000, 2]),
    x1: tw.randomNormal([4000, 5, 2], 0, 1, 'float32', 1),
    x2: tw.zeros([1, 4, 5, 2]),
    x3: tw.zeros([1, 3, 2, 3, 2]),
  };
  const outputs = object<Record<string, tw.Tensor>>(inputs, TRAINING);
  const variances = {
    Dropout: 2,
    SpatialDropout1D: 2,
    AlphaDropout: 1,
    GaussianDropout: 2,
    GaussianNoise: 1.25,
  };
  for (const [layer, expected] of Object.entries(variances)) {
    const [, y] = Object.entries(outputs).find(([key]) => key.startsWith(layer)) ?? [];
    const { mean, variance } = tw.moments(y);
    expectClose(mean, 0, 0.1);
    expectClose(variance, expected, 0.3);
    expect(tw.mean(tw.squaredDifference(y, inputs.x1)).item()).toBeGreaterThan(0.2);
  }
});
