import { type Tensor, tensor, tensorSpec } from '@tensorweave/tensor';
import { add, neg, RaggedTensor, traced, Variable } from '@tensorweave/unified-api';
import { describe, expect, test } from 'vitest';
import { loadModel } from '../src/index.js';
import { answers, edited, expectClose, expectError, fixture, X } from './support.js';
import { DENSE_ANSWER, denseModel } from './tfjs-model.js';

describe("a loaded model's variables", () => {
  test.each([
    ['affine', ['w', 'b', 'calls'], ['w', 'b']],
    ['vocabulary', ['embeddings'], ['embeddings']],
    ['session', ['w/part_0', 'w/part_1', 'b', 'steps'], ['w/part_0', 'w/part_1', 'b']],
    ['frozen/graph.pb', [], []],
  ])('in %s have names, and say whether they are trainable', async (name, all, trainable) => {
    const model = await loadModel(fixture(name));
    expect(model.variables.every((variable) => variable instanceof Variable)).toBe(true);
    expect([model.variables, model.trainableVariables].map((list) => list.map(({ name }) => name))).toEqual([
      all,
      trainable,
    ]);
  });

  test('in a Keras 3 export are listed once, and are those that its signatures use', async () => {
    const model = await loadModel(fixture('keras'));
    expect(model.variables.map(({ name }) => name)).toEqual([
      'net/hidden/kernel',
      'net/hidden/bias',
      'net/head/kernel',
      'net/head/bias',
    ]);
    model.getVariable('net/head/bias').assignAdd([1, 1]);
    expectClose(
      model.signatures.serving_default(X).output_0,
      answers.keras.outputs.output_0.flat().map((y: number) => y + 1),
    );
    await expectError(() => model.getVariable('bias'), 'NOT_FOUND', 'it has "net/hidden/kernel"');
  });

  test('are the ones that its signatures change', async () => {
    const model = await loadModel(fixture('affine'));
    model.getVariable('calls').assign(10);
    model.signatures.count(5);
    expect(model.getVariable('calls').item()).toBe(15n);
  });
});

describe('inside a traced function', () => {
  test.each(Object.keys(answers))('the signature of %s gives the same answers', async (name) => {
    const { signature, inputs, outputs } = answers[name];
    const model = await loadModel(fixture(name));
    const results = traced(() => model.signatures[signature](inputs))();
    for (const [key, expected] of Object.entries(outputs)) expectClose(results[key], expected);
  });

  test('a signature is part of a bigger model, and sees later assignments', async () => {
    const model = await loadModel(fixture('session'));
    const f = traced((x: Tensor) => neg(model.signatures.halve({ x }).y), {
      inputSignature: [tensorSpec([null, 3])],
    });
    expect(f.getConcreteFunction().outputs[0].shape.dims).toEqual([null, 2]);
    f(tensor(X));
    model.getVariable('b').assignAdd([8, 8]);
    expectClose(
      f(tensor(X)),
      answers.session.outputs.y.flat().map((y: number) => -y / 8 - 1),
    );
  });

  test('two models whose functions have the same names can both be called', async () => {
    const negated = edited('affine', ({ graphDef }) => {
      for (const node of graphDef?.library?.function.flatMap(({ nodeDef }) => nodeDef) ?? [])
        if (node.op === 'Tanh') node.op = 'Neg';
    });
    const models = [await loadModel(fixture('affine')), await loadModel(negated)];
    const both = (x: Tensor) =>
      add(models[0].signatures.serving_default(x).y, models[1].signatures.serving_default(x).y);
    expectClose(traced(both)(tensor(X)), both(tensor(X)).array());
  });

  test('writes happen even if the results are dropped, on reference variables too', async () => {
    const [affine, session] = [
      await loadModel(fixture('affine')),
      await loadModel(fixture('session'), { tags: 'train' }),
    ];
    const step = traced(() => {
      affine.signatures.count(2);
      session.signatures.train({ x: X });
    });
    step();
    step();
    expect([affine.getVariable('calls').item(), session.getVariable('steps').item()]).toEqual([4n, 2]);
  });

  test('a frozen graph runs by tensor names, and ragged inputs are taken', async () => {
    const [frozen, tfjs, session] = await Promise.all(
      [fixture('frozen/graph.pb'), denseModel(), fixture('session')].map((source) => loadModel(source)),
    );
    expectClose(
      traced((x: Tensor) => frozen.run(['y:0'], { feeds: { x } })[0])(tensor(X)),
      answers.session.outputs.y,
    );
    expectClose(
      traced(() => tfjs.signatures.serving_default(DENSE_ANSWER.inputs).scores)(),
      DENSE_ANSWER.scores,
    );
    const sparse = { indices: [[0]], values: [1], denseShape: [1] };
    const double = traced(
      (ragged: RaggedTensor) =>
        session.signatures.double<{ ragged: RaggedTensor }>({ sparse, ragged }).ragged,
    );
    expect(double(RaggedTensor.fromRowLengths([1, 2], [0, 2])).flatValues.array()).toEqual([2, 4]);
  });

  test('inputs are checked against the signature as they are traced', async () => {
    const { serving_default } = (await loadModel(fixture('affine'))).signatures;
    await expectError(
      () => traced((x: Tensor) => serving_default({ x }))(tensor([1])),
      'INVALID_ARGUMENT',
      'expected float32[?,3], got float32[1]',
    );
  });
});
