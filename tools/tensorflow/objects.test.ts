// Objects go both ways: Python's are called and extended here, and ours are called, trained and saved again there.
import * as tw from 'tensorweave';
import { expect, test } from 'vitest';
import { expectClose, fixture, scratch } from '../../packages/model-io/test/support.js';
import { askTensorFlow } from '../oracle/ask.js';

const readBack = (...jobs: object[]) => askTensorFlow<never[]>({ jobs }, 'read_back.py');
const squares = (y: tw.Tensor) => tw.sum(tw.square(y));

test("Python's module gets a new head here, and Python differentiates and trains both parts", async () => {
  const folder = scratch();
  const [answers]: Record<string, never>[] = readBack({ kind: 'write_reusable', path: `${folder}/python` });
  const x = tw.tensor(answers.x);
  const root = (await tw.loadModel(`${folder}/python`)).object;
  for (const [mode, training] of Object.entries({ inference: false, training: true })) {
    const call = () => root(x, tw.kwargs({ training }));
    const { grads } = tw.valueAndGrad(
      () => squares(call()),
      [root.blocks[0].w, root.blocks[1].w, root.named.gain],
    );
    const { y, gradients } = answers[mode];
    expectClose(call(), y);
    for (const [i, gradient] of grads.entries()) expectClose(gradient, gradients[i], 1e-4);
  }

  const head = new tw.Variable([[0.5], [-1.5]], { name: 'head' });
  const call = tw.function((rows: tw.Tensor, training = false) =>
    tw.matMul(tw.mul(root.clipped(root.encoder(rows)), training ? 3 : 1), head),
  );
  const [serve] = [false, true].map((training) =>
    call.getConcreteFunction(tw.tensorSpec([null, 2]), training),
  );
  const [path, copy] = [`${folder}/ours`, `${folder}/again`];
  await tw.saveModel(path, {
    object: { __call__: call, head, encoder: root.encoder },
    signatures: { serving_default: serve },
  });
  const [reply, byLoader]: Record<string, never>[] = readBack(
    { kind: 'module', path, x: answers.x, copy },
    { kind: 'model', path, signature: 'serving_default', inputs: { rows: answers.x } },
  );
  const weights = [root.encoder.w, root.named.gain, head];
  expect(reply.variables).toEqual(expect.arrayContaining(['w:0', 'head:0']));
  for (const [mode, training] of Object.entries({ inference: false, training: true })) {
    const { y, gradients } = reply[mode];
    expectClose(call(x, training), y);
    const { grads } = tw.valueAndGrad(() => squares(call(x, training)), weights);
    for (const [i, { name }] of weights.entries()) expectClose(grads[i], gradients[`${name}:0`], 1e-4);
  }
  for (const { output_0 } of Object.values(byLoader)) expectClose(call(x), output_0);
  expectClose((await tw.loadModel(copy)).object(x), reply.trained);
});

test('Python takes our nested and ragged values, and the tables and assets of a loaded model', async () => {
  const [tables, calls] = await Promise.all(
    ['tables', 'calls'].map((name) => tw.loadModel(fixture(`objects/${name}`))),
  );
  tables.object.count(['pink']);
  const nested = tw.function(({ b, a }: Record<string, tw.Tensor>) => ({ z: [tw.sub(a, b), null], y: a }), {
    inputSignature: [{ b: tw.tensorSpec([]), a: tw.tensorSpec([]) }],
  });
  const same = tw.function((rows: tw.RaggedTensor) => rows, {
    inputSignature: [tw.raggedTensorSpec([null, null, null])],
  });
  const rank = tw.function((value: tw.Tensor) => tw.tensor(value.shape.rank ?? -1));
  for (const shape of [[2], null]) rank.getConcreteFunction(tw.tensorSpec(shape));
  const path = scratch();
  const object = { tables, calls, nested, same, rank, list: [tw.tensor([1, 2]), null, new tw.Variable(3)] };
  await tw.saveModel(path, { object, signatures: { serving_default: tables.object.lookup } });
  const expected = {
    'root.tables.lookup(["red", "pink"])': { count: [10, 1], fixed: [7, 0], hidden: [0, 1], id: [0, -2] },
    'root.tables.read()': 'red\ngreen\nblue\n',
    'tf.io.read_file(root.tables.file)': 'red\ngreen\nblue\n',
    'root.calls.bound(1.0, mode="negate")': -1,
    'root.nested({"a": 5.0, "b": 2.0})': { y: 5, z: [3, null] },
    'root.same(tf.ragged.constant([[[1.0], []], [[2.0, 3.0]]]))': [[[1], []], [[2, 3]]],
    '[root.rank(tf.zeros([2])), root.rank(tf.zeros([3]))]': [1, -1],
    '[root.list[0], root.list[2].read_value()]': [[1, 2], 3],
  };
  const [values, byLoader] = readBack(
    { kind: 'expressions', path, texts: Object.keys(expected) },
    { kind: 'model', path, signature: 'serving_default', inputs: { word: ['red', 'pink'] } },
  );
  expect(values).toEqual(Object.values(expected));
  expect(byLoader).toEqual([values[0], values[0]]);
});
