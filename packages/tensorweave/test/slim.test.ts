import { describe, expect, test } from 'vitest';
import { answers, expectAnswers, expectClose, expectError, fixture, X } from '../../model-io/test/support.js';
import * as tw from '../src/index.js';
import { loadModel, tensor } from '../src/slim.js';

const FLOAT = 'attr { key: "T" value { type: DT_FLOAT } }';
const graphOf = (op: string) => ({
  'graph.pbtxt': `node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
    node { name: "y" op: "${op}" input: "x" ${FLOAT} }`,
});

describe.each(['wasm', 'reference'])('on %s', (backend) => {
  test.each(Object.keys(answers))("the SavedModel %s gives TensorFlow's answers", async (name) => {
    expectAnswers(await loadModel(fixture(name), { backend }), name);
  });

  test('the model runs on that back end', async () => {
    const model = await loadModel(graphOf('Tanh'), { backend, compile: 'always' });
    const { ops } = tw.profile(() => model.signatures.serving_default([1, 2]));
    expect(ops.map((op) => op.backend)).toEqual([backend]);
  });
});

test('a model gets the families of its own ops, and not those of its saver or of other models', async () => {
  await loadModel(graphOf('Cholesky'));
  const { ops, shapes } = (await loadModel(fixture('affine'))).graph;
  const known = ['MatMul', 'Einsum', 'Cholesky', 'StaticRegexFullMatch'].map(
    (op) => ops.has(op) && shapes.has(op),
  );
  expect(known).toEqual([true, true, false, false]);
});

test('a gather from a variable runs without the family of plain gathers', async () => {
  const table = new tw.Variable([10, 20, 30]);
  const lookUp = tw.function((ids) => table.gather(ids), {
    inputSignature: [tw.tensorSpec([null], 'int32')],
  });
  const model = await loadModel(tw.encodeModel({ signatures: { lookUp } }));
  expect(model.graph.ops.has('GatherV2')).toBe(false);
  expect(model.signatures.lookUp([2, 0]).output_0.array()).toEqual([30, 10]);
});

test('an op with no kernel is named, and has its signature', async () => {
  const model = await loadModel(graphOf('MatrixSquareRoot'));
  expect(model.graph.getOperation('y').def?.name).toBe('MatrixSquareRoot');
  expect(model.missingOps('serving_default')).toEqual(['MatrixSquareRoot']);
});

test("the user's registries add to the families, and take precedence", async () => {
  const ops = new tw.OpRegistry().register('Twice(x: T) -> (y: T); T: type');
  const twice = ([x]) => tensor(x.array().map((value) => 2 * value));
  const kernels = new tw.KernelRegistry().register('Twice', twice).register('Neg', twice);
  for (const op of ['Twice', 'Neg']) {
    const model = await loadModel(graphOf(op), { ops, kernels });
    expect(model.signatures.serving_default([1, 2]).y.array()).toEqual([2, 4]);
  }
});

test('variables can be read and assigned', async () => {
  const [model, full] = [await loadModel(fixture('affine')), await tw.loadModel(fixture('affine'))];
  const summary = ({ name, dtype, shape, trainable }) => [name, dtype, shape.dims, trainable];
  expect(model.variables.map(summary)).toEqual(full.variables.map(summary));
  model.signatures.serving_default({ x: X });
  const weights = full.trainableVariables[0];
  const doubled = weights.assign(tw.mul(weights, 2));
  model.getVariable(weights.name).assign(doubled.array());
  expect(model.getVariable(weights.name).read().array()).toEqual(doubled.array());
  expectClose(
    model.signatures.serving_default({ x: X }).y,
    full.signatures.serving_default({ x: X }).y.array(),
  );
  await expectError(() => model.getVariable(weights.name).assign(1), 'INVALID_ARGUMENT', /holds float32\[/);
});

test('a ragged tensor goes in and comes out as its parts', async () => {
  const { ragged } = (await loadModel(fixture('session'))).signatures.double({
    sparse: { indices: [[0, 1]], values: [3], denseShape: [2, 2] },
    ragged: { values: [1, 2, 3], rowSplits: [0, 1, 3] },
  });
  expect(ragged.values.array()).toEqual([2, 4, 6]);
  expect(ragged.rowSplits.array()).toEqual([0n, 1n, 3n]);
});

test.each([
  ['a tape', (model) => tw.valueAndGrad(() => model.signatures.serving_default({ x: X }).y, tensor(X))],
  ['a trace', (model) => tw.function(() => model.signatures.serving_default({ x: X }))()],
  ['a save', (model) => tw.encodeModel(model)],
  ['a checkpoint', (model) => tw.restoreCheckpoint(fixture('affine/variables/variables'), { model })],
])('%s refuses the model, rather than pass over it', async (_, use) => {
  const model = await loadModel(fixture('affine'));
  await expectError(() => use(model), 'UNIMPLEMENTED', /load it from 'tensorweave'/);
});
