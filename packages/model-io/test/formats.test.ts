// A format from outside, and what a load asks of its toolkit.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as tw from 'tensorweave';
import { describe, expect, test } from 'vitest';
import { loadModelWith } from '../src/model/load.js';
import { standardFrontend } from '../src/model/standard-frontend.js';
import type { Toolkit } from '../src/model/toolkit.js';
import { expectAnswers, expectError, filesIn, fixture, scratch, serve } from './support.js';

/** The text `LINE slope offset`. An offset that is no number names the .npy file that holds it. */
const line: tw.Format = {
  name: 'line',
  fileNames: ['model.line'],
  matches: ({ text }) => text?.startsWith('LINE') === true,
  async read({ text = '' }, context) {
    const [, slope, offset] = text.split(' ');
    await context.prepareOps(['Placeholder', 'VarHandleOp', 'ReadVariableOp', 'Mul', 'AddV2']);
    const graph = context.createGraph();
    const op = (type: string, inputs: tw.GraphTensor[], options = {}) =>
      graph.createOp(type, inputs, options).outputs[0];
    const x = op('Placeholder', [], { name: 'x', attrs: { dtype: 'float32', shape: [null] } });
    const handles = ['a', 'b'].map((name) =>
      op('VarHandleOp', [], { name, attrs: { dtype: 'float32', shape: [] } }),
    );
    const [a, b] = handles.map((handle) => op('ReadVariableOp', [handle], { attrs: { dtype: 'float32' } }));
    const signatures = {
      serving_default: { inputs: { x }, outputs: { y: op('AddV2', [op('Mul', [a, x]), b]) } },
    };
    if (!context.needsVariables) return { graph, signatures };
    const value = offset.endsWith('.npy')
      ? tw.decodeNpy(await context.readFile(offset))
      : tw.tensor(Number(offset));
    const variables = [
      { handle: handles[0], value: tw.tensor(Number(slope)), name: 'slope' },
      { handle: handles[1], value, name: 'offset', trainable: false },
    ];
    return { graph, signatures, variables };
  },
};
const options = { formats: [line] };
const predict = ({ signatures }: tw.Model) => signatures.serving_default({ x: [1, 2] }).y;

describe('a format from outside', () => {
  test('loads from a folder, a file and bytes, and leaves the standard ones as they are', async () => {
    const folder = scratch();
    writeFileSync(join(folder, 'model.line'), 'LINE 2 offset.npy');
    await tw.saveNpy(join(folder, 'offset.npy'), 5);
    for (const source of [folder, join(folder, 'model.line'), Buffer.from('LINE 2 5')]) {
      const model = await tw.loadModel(source, options);
      expect([model.format, predict(model).array()]).toEqual(['line', [7, 9]]);
    }
    expectAnswers(await tw.loadModel(fixture('affine'), options), 'affine');
  });

  test('has variables, which train and are saved', async () => {
    const model = await tw.loadModel(Buffer.from('LINE 2 5'), options);
    new tw.SGD({ learningRate: 1 }).minimize(() => tw.sum(predict(model)), model.trainableVariables);
    const path = scratch();
    await tw.saveModel(path, model);
    for (const one of [model, await tw.loadModel(path)]) {
      expect(one.variables.map(({ name, trainable }) => [name, trainable])).toEqual([
        ['slope', true],
        ['offset', false],
      ]);
      expect(predict(one).array()).toEqual([4, 3]);
    }
  });

  test('is described without its weights', async () => {
    const [{ signatureSpecs }] = await tw.inspectModel(Buffer.from('LINE 2 missing.npy'), options);
    expect(signatureSpecs.serving_default.outputs.y.shape.dims).toEqual([null]);
  });

  test('reads only its own folder, and its mistakes name the file', async () => {
    const load = (text: string, format = line) =>
      tw.loadModel({ 'model.line': text, 'pair.npy': tw.encodeNpy([1, 2]) }, { formats: [format] });
    await expectError(load('LINE 2 ../offset.npy'), 'PERMISSION_DENIED', 'outside its folder');
    await expectError(
      load('LINE 2 pair.npy'),
      'INVALID_ARGUMENT',
      'model.line: variable "offset" is float32[], and its value is float32[2]',
    );
    await expectError(load('LINE'), 'INVALID_ARGUMENT', /^model.line: .*undefined/);
    await expectError(
      load('LINE', { ...line, read: async () => ({}) as never }),
      'INVALID_ARGUMENT',
      'gave no graph',
    );
    await expectError(load('LINE', {} as never), 'INVALID_ARGUMENT', 'a format must have');
  });
});

test("a SavedModel's ops are prepared while its weights download, and those of its saver need not run", async () => {
  let onShard = (): void => {};
  const shardRequested = new Promise<void>((resolve) => {
    onShard = resolve;
  });
  const { url } = await serve(
    filesIn(fixture('affine')),
    (request) => void (request.url?.includes('.data-') && onShard()),
  );
  const steps: string[] = [];
  const toolkit: Toolkit = {
    kernels: tw.standardKernels,
    loadFrontend: async () => standardFrontend,
    async prepareOps(ops) {
      await shardRequested;
      const names = ['MatMul', 'RestoreV2', 'SaveV2', 'StaticRegexFullMatch'];
      expect(names.map((op) => new Set(ops).has(op))).toEqual([true, true, false, false]);
      steps.push('ops');
      return {};
    },
    createGraph(graphOptions) {
      steps.push('graph');
      return new tw.Graph(graphOptions);
    },
    createSession: (graph, sessionOptions) => new tw.Session(graph, sessionOptions),
  };
  expectAnswers(await loadModelWith(toolkit, url, {}), 'affine');
  expect(steps).toEqual(['ops', 'graph']);
});
