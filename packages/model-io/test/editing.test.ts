// Freezing a model, reaching into its functions, and editing its graph.
import { exportGraphDef, importGraphDef } from '@tensorweave/graph-core';
import { inlineFunctions, optimizeGraph } from '@tensorweave/graph-passes';
import { Session } from '@tensorweave/runtime';
import { tensorSpec } from '@tensorweave/tensor';
import * as api from '@tensorweave/unified-api';
import { describe, expect, test } from 'vitest';
import { encodeModel, freeze, loadModel } from '../src/index.js';
import { answers, expectAnswers, expectClose, expectError, fixture, X } from './support.js';

const load = (name) => loadModel(fixture(name));

/** Optimizes, exports and imports a frozen model, and runs it by the signature's names. */
function runFrozen({ graph, inputs, outputs }, values) {
  optimizeGraph(graph, { keep: [...Object.values(inputs), ...Object.values(outputs)] });
  const feeds = Object.fromEntries(Object.entries(values).map(([key, value]) => [inputs[key], value]));
  const results = new Session(importGraphDef(exportGraphDef(graph))).run(Object.values(outputs), { feeds });
  return Object.fromEntries(Object.keys(outputs).map((key, i) => [key, results[i]]));
}

describe('freeze', () => {
  test.each(['affine', 'loop', 'keras', 'session'])("gives TensorFlow's answers for %s", async (name) => {
    const model = await load(name);
    const { version } = model.graph;
    const { signature, inputs, outputs } = answers[name];
    const results = runFrozen(freeze(model, { signature }), inputs);
    for (const [key, expected] of Object.entries(outputs)) expectClose(results[key], expected);
    expect(model.graph.version).toBe(version);
  });

  test('keeps a TF1 loop, defaults, and the parts of composites', async () => {
    const [session, affine] = await Promise.all(['session', 'affine'].map(load));
    const { y } = runFrozen(freeze(session, { signature: 'halve' }), { x: X });
    expectClose(y, session.signatures.halve({ x: X }).y.array());
    expect(Object.keys(freeze(session, { signature: 'double' }).inputs)).toContain('sparse.values');
    expectClose(runFrozen(freeze(affine, { signature: 'scale' }), { x: 4 }).y, 8);
  });

  test('takes the present values through branches, loops and gathers', async () => {
    const [a, b] = [new api.Variable([1, 2, 3]), new api.Variable([4, 5, 6])];
    const pick = (i) =>
      api.cond(
        api.less(i, 1),
        () => api.gather(a, i),
        () => api.sum(b),
      );
    const f = api.function(
      (n) => ({
        y: api.whileLoop(
          (i) => api.less(i, n),
          (i, sum) => [api.add(i, 1), api.add(sum, pick(i))],
          [api.zerosLike(n), 0],
        )[1],
      }),
      { inputSignature: [tensorSpec([], 'int32')] },
    );
    const model = await loadModel(await encodeModel({ signatures: { serving_default: f } }));
    model.variables[0].assign([10, 20, 30]);
    const frozen = freeze(model);
    const [input] = Object.keys(frozen.inputs);
    const expected = model.signatures.serving_default(3).y.item();
    expect([40, 121]).toContain(expected);
    expect(runFrozen(frozen, { [input]: 3 }).y.item()).toBe(expected);
  });

  test.each([
    [
      'affine',
      { signature: 'count' },
      'FAILED_PRECONDITION',
      /signature "count": it writes the variable "calls"/,
    ],
    ['vocabulary', {}, 'FAILED_PRECONDITION', /it uses the table "\w+"/],
    ['affine', { signature: 'absent' }, 'NOT_FOUND', /"count", "scale"/],
    [
      'keras',
      { inputs: ['head_1/MatMul:0'], outputs: ['Relu:0'] },
      'INVALID_ARGUMENT',
      /do not depend on "head_1/,
    ],
  ])('refuses %s with %j', async (name, options, code, message) => {
    const model = await load(name);
    await expectError(() => freeze(model, options), code, message);
  });

  test('cuts a model in two at an inner tensor', async () => {
    const model = await load('keras');
    const middle = 'hidden_1/Relu:0';
    const head = freeze(model, { inputs: [middle] });
    expect(Object.keys(head.inputs)).toEqual([middle]);
    const { output_0 } = runFrozen(head, runFrozen(freeze(model, { outputs: [middle] }), { x: X }));
    expectClose(output_0, answers.keras.outputs.output_0);
  });
});

describe('a tensor inside a function', () => {
  const feeds = { 'serving_default_x:0': X };

  test.each(['net_1/hidden_1/Relu:0', 'hidden_1/Relu'])('is fetched as %s, also in a trace', async (name) => {
    const model = await load('keras');
    const [kernel, bias] = ['kernel', 'bias'].map((part) => model.getVariable(`net/hidden/${part}`));
    const hidden = () => model.run([name], { feeds })[0];
    hidden();
    bias.assign([1, 2, 3, 4]);
    const expected = api.relu(api.add(api.matMul(X, kernel), bias)).array();
    for (const run of [hidden, api.function(hidden)]) expectClose(run(), expected);
  });

  test('is fed, and an error tells which names there are', async () => {
    const model = await load('keras');
    const [hidden] = model.run(['hidden_1/Relu:0'], { feeds });
    const [inner] = model.run(['head_1/BiasAdd:0'], {
      feeds: { ...feeds, 'hidden_1/Relu:0': api.mul(hidden, 0) },
    });
    expectClose(inner, [0, 0, 0, 0]);
    await expectError(
      () => model.run(['hidden'], { feeds }),
      'NOT_FOUND',
      'Did you mean "net_1/hidden_1/Relu:0"?',
    );
    await expectError(
      () => model.run(['MatMul:0'], { feeds }),
      'INVALID_ARGUMENT',
      /could be any of .*hidden_1.*head_1|head_1.*hidden_1/,
    );
  });
});

describe('an edited model', () => {
  test.each(['affine', 'vocabulary', 'session'])(
    '%s runs, traces and saves with every op renamed',
    async (name) => {
      const model = await load(name);
      const { signature, inputs, outputs } = answers[name];
      const held = model.signatures[signature];
      const variableNames = model.variables.map((variable) => variable.name);
      for (const op of model.graph.operations) op.rename(`new/${op.name}`);
      expectAnswers(model, name);
      for (const call of [() => held(inputs), api.function(() => held(inputs))])
        expectClose(call().y, outputs.y);
      expect(model.signatureSpecs[signature].outputs.y.tensorNames[0]).toMatch(/^new\//);
      const copy = await loadModel(await encodeModel(model));
      expectAnswers(copy, name);
      expect(copy.variables).toHaveLength(variableNames.length);
    },
  );

  test.each(['loop', 'keras', 'vocabulary'])('%s runs and saves with its calls inlined', async (name) => {
    const model = await load(name);
    expectAnswers(model, name);
    inlineFunctions(model.graph);
    expectAnswers(model, name);
    expectAnswers(await loadModel(await encodeModel(model)), name);
  });

  test('is not saved without what a signature needs', async () => {
    const model = await load('loop');
    model.graph.prune([]);
    await expectError(
      () => encodeModel(model),
      'FAILED_PRECONDITION',
      /signature "\w+" needs .* has been removed/,
    );
  });
});
