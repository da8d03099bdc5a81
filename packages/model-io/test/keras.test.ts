// Keras's three containers, against the answers of Keras 3 and Keras 2.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tensor } from '@tensorweave/tensor';
import { add, mul, reverse, square } from '@tensorweave/unified-api';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { fromByteString, toByteString, viewOf } from '../src/bytes.js';
import {
  inspectModel,
  type LoadOptions,
  loadGraph,
  loadModel,
  type Model,
  type Source,
} from '../src/index.js';
import { configOf, inputsOf, kerasAnswers, kerasFile, layersModel, withConfig } from './keras-models.js';
import { expectClose, expectError, limit, scratch, serve } from './support.js';

const layers: LoadOptions['layers'] = {
  Gain: (config, weights) => (x) => add(mul(x, weights[0]), config.offset),
  square: () => (x) => square(x),
};

async function expectKerasAnswers(source: Source, name: string): Promise<Model> {
  const model = await loadModel(source, { layers });
  const results = model.signatures.serving_default(inputsOf(name));
  const { outputs } = kerasAnswers[name];
  expect(Object.keys(results).sort()).toEqual(Object.keys(outputs).sort());
  for (const [key, { dtype, shape, values }] of Object.entries(outputs)) {
    expect([key, results[key].dtype, results[key].dims]).toEqual([key, dtype, shape]);
    expectClose(results[key], values, dtype === 'float16' ? 2e-3 : 1e-4);
  }
  return model;
}

const weightsOf = ({ variables }: Model) =>
  variables.map((variable) => [variable.name, variable.read()] as const);

test.each(Object.entries(kerasAnswers).flatMap(([name, { files }]) => files.map((file) => [file, name])))(
  "%s gives Keras's answers",
  (file, name) => expectKerasAnswers(kerasFile(file), name).then(() => {}),
);

test.each(kerasAnswers['nested-3'].files)(
  'the weights of %s are variables, under their names in Keras',
  async (file) => {
    const model = await loadModel(kerasFile(file));
    const frozen = model.variables.filter(({ trainable }) => !trainable).map(({ name }) => name);
    expect(frozen).toEqual(['frozen/kernel', 'frozen/bias', 'norm/moving_mean', 'norm/moving_variance']);
    expect(model.getVariable('dense_1/kernel').shape.dims).toEqual([3, 2]);
  },
);

test('a model is described without being run, and its format is told from its content', async () => {
  const [description] = await inspectModel({ 'model.keras': kerasFile('convnet-2.h5') });
  expect(description.format).toBe('keras-h5');
  expect(description.signatureSpecs.serving_default.outputs.output_0.shape.dims).toEqual([null, 3]);
  expect((await loadGraph(kerasFile('convnet-3.keras'))).getOperation('conv/Conv2D').type).toBe('Conv2D');
});

describe('other forms of a model', () => {
  const members = unzipSync(kerasFile('convnet-3.keras'));

  test.each(['chunked', 'latest', 'user-block', 'split-names'])('HDF5: %s', async (name) => {
    await expectKerasAnswers(kerasFile(`${name}.h5`), 'convnet-2');
  });

  test('a .keras file that is deflated, with its folder in each name', async () => {
    const renamed = Object.entries(members).map(([name, bytes]) => [`my model\\${name}`, bytes]);
    await expectKerasAnswers(zipSync(Object.fromEntries(renamed)), 'convnet-3');
  });

  test('a .keras file that is unpacked, on a disk and on a server', async () => {
    const folder = scratch();
    for (const [name, bytes] of Object.entries(members)) writeFileSync(join(folder, name), bytes);
    await expectKerasAnswers(folder, 'convnet-3');
    await expectKerasAnswers(`${(await serve(members)).url}/config.json`, 'convnet-3');
  });

  test('sharded weights', async () => {
    const { 'model.weights.h5': shard, ...rest } = members;
    const index = (name: string) => strToU8(JSON.stringify({ weight_map: { '/layers/dense/vars': [name] } }));
    await expectKerasAnswers(
      zipSync({ ...rest, 'model.weights.json': index('a.h5'), 'a.h5': shard }),
      'convnet-3',
    );
    await expectError(
      loadModel({ ...rest, 'model.weights.json': index('../a.h5') }),
      'PERMISSION_DENIED',
      '../a.h5',
    );
  });

  test.each(['convnet-2', 'nested-2', 'custom-2'])(
    '%s for TensorFlow.js, with its weights in another order',
    async (name) => {
      const weights = weightsOf(await loadModel(kerasFile(`${name}.h5`), { layers }));
      const model = await expectKerasAnswers(layersModel(configOf(`${name}.keras`), weights.reverse()), name);
      expect(model.format).toBe('tfjs-layers');
    },
  );

  test('for TensorFlow.js, with weights that go by position', async () => {
    const weights = weightsOf(await loadModel(kerasFile('convnet-2.h5')));
    const positions = [0, 1, 0, 1, 2, 3, 0, 1];
    const renamed = weights.map(
      ([name, value], i) => [name.replace(/\w+$/, `${positions[i]}`), value] as const,
    );
    await expectKerasAnswers(layersModel(configOf('convnet-2.keras'), renamed.reverse()), 'convnet-2');
  });

  test("Theano's kernels are mirrored", async () => {
    const file = kerasFile('convnet-2.h5');
    const theano = fromByteString(toByteString(file).replaceAll('tensorflow', 'theano\0\0\0\0'));
    const [kernel, mirrored] = (await Promise.all([file, theano].map((bytes) => loadModel(bytes)))).map(
      (model) => model.getVariable('conv/kernel'),
    );
    expect(mirrored.array()).toEqual(reverse(kernel, [0, 1]).array());
  });

  test('a Sequential of Keras 2.1, which is a list with no input layer', async () => {
    const relu = { class_name: 'ReLU', config: { name: 'relu', max_value: { type: 'ndarray', value: 4 } } };
    const dense = {
      class_name: 'Dense',
      config: { name: 'first', units: 1, batch_input_shape: [null, 2], use_bias: false },
    };
    const model = await loadModel(
      layersModel({ class_name: 'Sequential', config: [dense, relu] }, [
        ['first/kernel', tensor([[1], [2]])],
      ]),
    );
    expectClose(
      model.signatures.serving_default({
        first_input: [
          [1, 1],
          [3, 3],
        ],
      }).output_0,
      [3, 4],
    );
  });
});

describe('what is refused', () => {
  const h5 = kerasFile('convnet-2.h5');
  const convnet = (edit: (layers: ReturnType<typeof configOf>) => unknown) =>
    withConfig('convnet-3.keras', ({ config }) => edit(config.layers));
  const nested = (edit: (config: ReturnType<typeof configOf>) => unknown) =>
    withConfig('nested-2.keras', ({ config }) => edit(config));
  const patched = (edit: (view: DataView, text: string) => void): Uint8Array => {
    const bytes = h5.slice();
    edit(viewOf(bytes), toByteString(bytes));
    return bytes;
  };
  const flipped = kerasFile('convnet-3.keras').map((byte, i, { length }) =>
    i === length - 999 ? ~byte : byte,
  );
  // The root's header is at 96, and the first entry of a symbol table has the address of its object at 16.
  const cyclic = patched((view, text) => view.setBigUint64(text.indexOf('SNOD') + 16, 96n, true));
  const endless = patched((view, text) => view.setUint16(text.indexOf('TREE') + 6, 0xffff, true));

  test.each([
    ['weights alone', kerasFile('weights-only.h5'), 'INVALID_ARGUMENT', 'only the weights'],
    [
      "Keras 3's weights alone",
      unzipSync(kerasFile('convnet-3.keras'))['model.weights.h5'],
      'INVALID_ARGUMENT',
      'only the weights',
    ],
    [
      'layers alone',
      strToU8(JSON.stringify(configOf('convnet-3.keras'))),
      'INVALID_ARGUMENT',
      'no model.weights.h5',
    ],
    [
      'a cut HDF5 file',
      h5.subarray(0, 5000),
      'DATA_LOSS',
      `truncated: its HDF5 data needs ${h5.length} bytes`,
    ],
    ['a cut zip file', kerasFile('convnet-3.keras').subarray(0, 5000), 'DATA_LOSS', 'truncated'],
    ['a damaged zip file', flipped, 'DATA_LOSS', 'model.weights.h5: its checksum'],
    ['a group inside itself', cyclic, 'DATA_LOSS', 'inside itself'],
    ['a tree larger than its file', endless, 'DATA_LOSS', 'its parts overlap'],
    ['an external link', { 'a.h5': kerasFile('external-link.h5') }, 'UNIMPLEMENTED', 'refers to other files'],
    [
      'unknown layers',
      kerasFile('custom-2.h5'),
      'UNIMPLEMENTED',
      /Gain \("gain"\), Lambda \("square"\).*never run/,
    ],
    [
      'an unknown activation',
      convnet((all) => Object.assign(all[1].config, { activation: 'mine' })),
      'UNIMPLEMENTED',
      'mine ("conv/activation")',
    ],
    [
      "a class of the user's own with a name of Keras's",
      convnet((all) => Object.assign(all[4], { module: '__main__' })),
      'UNIMPLEMENTED',
      'Dense ("scores")',
    ],
    [
      'a subclassed model',
      withConfig('convnet-3.keras', (model) => Object.assign(model, { class_name: 'Mine', config: {} })),
      'UNIMPLEMENTED',
      'call() is Python code',
    ],
    [
      'a wrong config',
      convnet((all) => Object.assign(all[1].config, { strides: 'x' })),
      'INVALID_ARGUMENT',
      'layer "conv" (Conv2D): "strides"',
    ],
    [
      'weights of another shape',
      convnet((all) => Object.assign(all[4].config, { units: 9 })),
      'INVALID_ARGUMENT',
      '"scores/kernel" has the shape [2,3]',
    ],
    ['a missing weight', convnet((all) => all.push(all[4])), 'DATA_LOSS', 'layers/dense_1/vars/0'],
    [
      'a layer that reads itself',
      nested(({ layers: all }) => all[3].inbound_nodes[0][0].splice(0, 2, all[3].name, 0)),
      'INVALID_ARGUMENT',
      'its own output',
    ],
    [
      'a layer that is not there',
      nested((config) => config.output_layers[0].splice(0, 1, 'gone')),
      'INVALID_ARGUMENT',
      '"gone"',
    ],
    [
      'a deep config',
      convnet((all) => all.push(JSON.parse('['.repeat(2000) + ']'.repeat(2000)))),
      'RESOURCE_EXHAUSTED',
      'maxNesting',
    ],
  ] as const)('%s', (_, source, code, message) => expectError(loadModel(source), code, message));

  test('models within models that would take exponentially many calls', async () => {
    const input = { class_name: 'InputLayer', config: { name: 'x', batch_input_shape: [1] } };
    let model: object = { class_name: 'Identity', config: { name: 'inner' } };
    for (let depth = 0; depth < 25; depth++) {
      const twice = { ...model, inbound_nodes: [[['x', 0, 0]], [['inner', 0, 0]]] };
      const config = {
        name: 'inner',
        layers: [input, twice],
        input_layers: [['x', 0, 0]],
        output_layers: [['inner', 1, 0]],
      };
      model = { class_name: 'Functional', config };
    }
    await expectError(loadModel(layersModel(model, [])), 'RESOURCE_EXHAUSTED', 'calls of layers');
  });

  test('more than the limits allow', async () => {
    limit({ maxWeightBytes: 100, maxFileBytes: 50_000 });
    await expectError(loadModel(h5), 'RESOURCE_EXHAUSTED', 'maxWeightBytes');
    await expectError(
      loadModel(zipSync({ 'config.json': new Uint8Array(1e6) })),
      'RESOURCE_EXHAUSTED',
      'maxFileBytes',
    );
  });

  test('a stand-in that is not a layer', async () => {
    const wrong = { ...layers, square: square as never };
    await expectError(
      loadModel(kerasFile('custom-3.keras'), { layers: wrong }),
      'INVALID_ARGUMENT',
      'layer "square"',
    );
  });
});
