// TFLite files give what TFLite's interpreter gave, and are ordinary models.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as tw from 'tensorweave';
import * as slim from 'tensorweave/slim';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readModel } from '../../packages/tflite/src/file/model.js';
import { importTflite } from '../../packages/tflite/src/index.js';
import { FAMILIES } from '../../packages/tflite/src/ops/table.js';
import { answers, fixture, tensorsOf } from '../../packages/tflite/test/support.js';

/** As a share of an output's largest value, where TFLite's kernel is the less exact. */
const COARSE = {
  // It also rounds the input of each product to 8 bits.
  'attention-dynamic-range mixed': 0.002,
  // It steps through the image in 10 bits, so it may drift by 1/1024 of that value for each of 4 rows and 7 columns.
  'convolutions-int16 bilinear': 11 / 1024,
};

function expectOutputs(name, outputs, expected) {
  expect(Object.keys(outputs).sort()).toEqual(Object.keys(expected).sort());
  for (const [key, { dtype, shape, values, quantization }] of Object.entries(expected)) {
    const got = outputs[key];
    expect([key, got.dtype, got.dims]).toEqual([key, dtype, shape]);
    const share = COARSE[`${name} ${key}`] ?? (dtype === 'float32' ? 2e-5 : 0);
    const tolerance = share * Math.max(...values.map(Math.abs), 0) + (quantization ? 1 : 0);
    const gaps = Array.from(got.data(), (value, i) => Math.abs(Number(value) - values[i]));
    expect(Math.max(...gaps, 0), key).toBeLessThanOrEqual(tolerance);
  }
}

function expectAnswers(name, model, calls = answers[name]) {
  for (const { inputs, outputs } of calls)
    expectOutputs(name, model.signatures.serving_default(tensorsOf(inputs)), outputs);
}

const operatorsIn = (name) => readModel(fixture(name)).subgraphs.flatMap(({ operators }) => operators);

describe.each(Object.keys(answers))('%s', (name) => {
  test.each([{ backend: 'reference' }, { compile: 'always' }])(
    'gives the answers with %j',
    async (options) => {
      expectAnswers(name, await tw.loadModel(fixture(name), options));
    },
  );

  test('announces each op that its graph gets', async () => {
    const announced = new Set();
    const graphs = [];
    await importTflite(fixture(name), {
      createGraph: () => graphs[graphs.push(new tw.Graph()) - 1],
      prepareOps: async (ops) => void [...ops].map((op) => announced.add(op)),
    });
    const types = graphs.flatMap(({ operations }) => operations.map(({ type }) => type));
    expect(types.filter((type) => !announced.has(type))).toEqual([]);
  });
});

test('the fixtures reach each operator, but for those whose tests are elsewhere', () => {
  const reached = new Set(
    Object.keys(answers)
      .flatMap(operatorsIn)
      .map(({ name }) => name),
  );
  const others = Object.values(FAMILIES)
    .flatMap(Object.keys)
    .filter((name) => !reached.has(name));
  expect(others).toEqual(['STABLEHLO_COMPOSITE']);
});

test('the manual lists the operators', () => {
  const rows = Object.entries(FAMILIES).map(
    ([family, rules]) =>
      `| ${family} | ${Object.keys(rules)
        .map((name) => `\`${name}\``)
        .join(', ')} |`,
  );
  expect(readFileSync(new URL('../../docs/formats.md', import.meta.url), 'utf8')).toContain(rows.join('\n'));
});

describe('a model', () => {
  test('gives the scale and zero point of what is quantized, and its dynamic dims', async () => {
    const [{ format, signatureSpecs }] = await tw.inspectModel(fixture('attention-int8'));
    const [{ inputs, outputs }, [call]] = [signatureSpecs.serving_default, answers['attention-int8']];
    expect([format, inputs.x0.dtype, inputs.x0.shape.dims]).toEqual(['tflite', 'int8', [null, 3, 32]]);
    expect([inputs.x0, inputs.x1, outputs.mixed].map(({ quantization }) => quantization)).toEqual([
      call.inputs.x0.quantization,
      undefined,
      call.outputs.mixed.quantization,
    ]);
  });

  test('requantizes in the epilogue of a convolution', async () => {
    const model = await tw.loadModel(fixture('convolutions-int8'), { compile: 'always' });
    const { ops } = tw.profile(() =>
      model.signatures.serving_default(tensorsOf(answers['convolutions-int8'][0].inputs)),
    );
    expect(ops.map(({ op }) => op)).toContainEqual(
      expect.stringMatching(/^Conv2D\+BiasAdd\+Mul\+ClipByValue\+Round/),
    );
    expect(ops.filter(({ backend }) => backend !== 'wasm').map(({ op }) => op)).toEqual(['Cast']);
  });

  test('has its recurrent state as variables, which can be reset', async () => {
    const model = await tw.loadModel(fixture('lstm-float32'));
    expectAnswers('lstm-float32', model);
    for (const variable of model.variables) variable.assign(tw.zerosLike(variable));
    expectAnswers('lstm-float32', model);
  });

  test.each(['counter-float32', 'words-float32', 'rnns', 'detectors'])(
    '%s runs under tensorweave/slim',
    async (name) => {
      expectAnswers(name, await slim.loadModel(fixture(name)));
    },
  );

  test.each(['counter-float32', 'lstm-float32', 'words-float32', 'convolutions-int8'])(
    '%s is saved with its state',
    async (name) => {
      const folder = mkdtempSync(join(tmpdir(), 'tensorweave-'));
      onTestFinished(() => rmSync(folder, { recursive: true }));
      const model = await tw.loadModel(fixture(name));
      expectAnswers(name, model, answers[name].slice(0, 1));
      await tw.saveModel(join(folder, 'model'), model);
      expectAnswers(
        name,
        await tw.loadModel(join(folder, 'model')),
        answers[name].slice(answers[name].length > 1 ? 1 : 0),
      );
    },
  );

  test('is frozen', async () => {
    const { graph, inputs, outputs } = tw.freeze(await tw.loadModel(fixture('attention-float32')));
    const [call] = answers['attention-float32'];
    const feeds = Object.fromEntries(
      Object.entries(tensorsOf(call.inputs)).map(([key, value]) => [inputs[key], value]),
    );
    expectOutputs('', { mixed: new tw.Session(graph).run([outputs.mixed], { feeds })[0] }, call.outputs);
  });
});
