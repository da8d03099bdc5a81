// Real TensorFlow loads what we save, with both of its loaders, and gives our numbers.
import { fileURLToPath } from 'node:url';
import * as tw from 'tensorweave';
import { expect, test } from 'vitest';
import { loadDigits } from '../../examples/digits/data.js';
import { answers, expectClose, fixture, scratch, X } from '../../packages/model-io/test/support.js';
import {
  DENSE_ANSWER,
  denseModel,
  fusedModel,
  oddlyNamedModel,
} from '../../packages/model-io/test/tfjs-model.js';
import { askTensorFlow } from '../oracle/ask.js';

type Inputs = Record<string, tw.TensorValue>;
type Values = Record<string, unknown>;

const readBack = <Reply>(...jobs: object[]): Reply[] => askTensorFlow<Reply[]>({ jobs }, 'read_back.py');

/** Saves each, and compares TensorFlow's answers with those of the signature that was saved. */
async function expectRoundTrips(
  ...cases: [model: tw.Model | tw.TracedModel, inputs: Inputs, ours: Record<string, tw.Tensor>][]
) {
  const jobs = [];
  for (const [model, inputs] of cases) {
    const path = scratch();
    await tw.saveModel(path, model);
    jobs.push({ kind: 'model', path, signature: 'serving_default', inputs });
  }
  for (const [i, byLoader] of readBack<Values[]>(...jobs).entries()) {
    const ours = cases[i][2];
    expect(byLoader.map((outputs) => Object.keys(outputs).sort())).toEqual(
      [0, 1].map(() => Object.keys(ours).sort()),
    );
    for (const outputs of byLoader)
      for (const [name, value] of Object.entries(ours)) expectClose(value, outputs[name]);
  }
}

/** Trains a model to bring one output to `wanted`, and checks that this changed its answers. */
async function fineTuned(
  source: tw.Source,
  inputs: Inputs,
  output: string,
  wanted: tw.TensorLike = 0,
): Promise<[tw.Model, Inputs, Record<string, tw.Tensor>]> {
  const model = await tw.loadModel(source);
  const predict = () => model.signatures.serving_default(inputs);
  const loss = () => tw.mean(tw.squaredDifference(predict()[output], wanted));
  const optimizer = new tw.Adam({ learningRate: 0.02 });
  const step = tw.function(() => optimizer.minimize(loss, model.trainableVariables));
  const losses = Array.from({ length: 10 }, () => Number(step().item()));
  expect(losses[9]).toBeLessThan(0.9 * losses[0]);
  return [model, inputs, predict()];
}

test('the digits model is loaded, fine-tuned on mirrored digits and saved', async () => {
  const { images, labels } = loadDigits('held-out');
  const image = tw.reverse(images, 2).array();
  const wanted = tw.oneHot(tw.tensor(labels, { dtype: 'int32' }), 10);
  const path = fileURLToPath(new URL('../../examples/digits/model', import.meta.url));
  await expectRoundTrips(await fineTuned(path, { image }, 'output_0', wanted));
});

test('so are a model with a loop, one with a vocabulary table, and one from TensorFlow 1', async () => {
  const tuned = await Promise.all(
    ['loop', 'vocabulary'].map((name) => fineTuned(fixture(name), answers[name].inputs, 'y')),
  );
  await expectRoundTrips(...tuned, await fineTuned(fixture('session'), { x: X, gain: 1 }, 'y'));
});

test('traced functions are saved: with a loop, and around loaded models with a table or fused ops', async () => {
  const w = new tw.Variable(tw.fill([3, 3], 0.3), { name: 'w' });
  const repeat = tw.function(
    (x: tw.Tensor) => ({
      y: tw.whileLoop(
        (i) => tw.less(i, 3),
        (i, h) => [tw.add(i, 1), tw.tanh(tw.matMul(h, w))],
        [tw.tensor(0), x],
      )[1],
    }),
    { inputSignature: [tw.tensorSpec([null, 3])] },
  );
  const [embed, dense] = await Promise.all([tw.loadModel(fixture('vocabulary')), tw.loadModel(denseModel())]);
  const classify = tw.function(
    (words: tw.Tensor) => dense.signatures.serving_default(embed.signatures.serving_default(words).y),
    { inputSignature: [tw.tensorSpec([null], 'string')] },
  );
  const { words } = answers.vocabulary.inputs;
  await expectRoundTrips(
    [{ signatures: { serving_default: repeat } }, { x: X }, repeat(tw.tensor(X))],
    [{ signatures: { serving_default: classify } }, { words }, classify(tw.tensor(words))],
    [dense, DENSE_ANSWER.inputs, dense.signatures.serving_default(DENSE_ANSWER.inputs)],
  );
});

test('TensorFlow.js models are saved: with names that TensorFlow refuses, and with a bias that broadcasts', async () => {
  const [x, w] = [
    [
      [1, 2],
      [3, 4],
    ],
    [[1], [-1]],
  ];
  const cases: [tw.Source, Inputs][] = [
    [oddlyNamedModel(), { '_my input': 2 }],
    [
      fusedModel('_FusedMatMul', [
        [2, 2],
        [2, 1],
        [2, 2],
      ]),
      { x, w, bias: x },
    ],
    [fusedModel('_FusedConv2D', [[1, 1, 2, 2], [1, 1, 2, 1], []]), { x: [[x]], w: [[w]], bias: 3 }],
  ];
  const trips: Parameters<typeof expectRoundTrips> = [];
  for (const [source, inputs] of cases) {
    const model = await tw.loadModel(source);
    trips.push([model, inputs, model.signatures.serving_default(inputs)]);
  }
  await expectRoundTrips(...trips);
});

test('a ragged signature is saved', async () => {
  const path = scratch();
  const inputSignature = [tw.raggedTensorSpec([null, null], 'float32')];
  const negate = tw.function((rows: tw.RaggedTensor) => rows.withFlatValues(tw.neg(rows.flatValues)), {
    inputSignature,
  });
  await tw.saveModel(path, { signatures: { negate } });
  const [byLoader] = readBack({
    kind: 'model',
    path,
    signature: 'negate',
    inputs: { rows: [[1.5, 2], []] },
    ragged: ['rows'],
  });
  expect(byLoader).toEqual([0, 1].map(() => ({ output_0: [[-1.5, -2], []] })));
});

test("tf.train.load_checkpoint reads a checkpoint with an optimizer's state, and NumPy a .npz", async () => {
  const folder = scratch();
  const [w, optimizer] = [new tw.Variable([1, 2]), new tw.SGD({ learningRate: 0.25, momentum: 0.5 })];
  optimizer.minimize(() => tw.sum(tw.square(w)), [w]);
  const others = { words: tw.tensor(['né', '']), half: tw.tensor([[0.5]], { dtype: 'float16' }) };
  await tw.saveCheckpoint(`${folder}/step`, { w, optimizer, ...others });
  await tw.saveNpz(`${folder}/arrays.npz`, others, { compress: true });
  const [checkpoint, arrays] = readBack(
    { kind: 'checkpoint', path: `${folder}/step` },
    { kind: 'npz', path: `${folder}/arrays.npz` },
  );
  expect(arrays).toEqual({ words: ['né', ''], half: [[0.5]] });
  expect(checkpoint).toEqual({
    ...(arrays as Values),
    w: [0.5, 1],
    'optimizer/iterations': 1,
    'optimizer/learning_rate': 0.25,
    'optimizer/slots/w/momentum': [-0.5, -1],
  });
});

test('Python differentiates saved signatures, with their calls, branches, loops and custom gradients', async () => {
  const [path, w] = [scratch(), new tw.Variable([2, 3])];
  const traced = (f: (x: tw.Tensor) => tw.Tensor) => tw.function(f, { inputSignature: [tw.tensorSpec([2])] });
  const plain = traced((x) => tw.relu(tw.mul(x, w)));
  const signatures = {
    plain,
    call: traced((x) => tw.neg(plain(x))),
    gather: traced((x) => tw.gather(x, [1])),
    branch: traced((x) =>
      tw.cond(
        tw.greater(tw.sum(x), 0),
        () => tw.mul(x, w),
        () => tw.neg(x),
      ),
    ),
    loop: traced(
      (x) =>
        tw.whileLoop(
          (i) => tw.less(i, 3),
          (i, y) => [tw.add(i, 1), tw.mul(y, w)],
          [tw.tensor(0), x],
        )[1],
    ),
    custom: traced(
      tw.customGradient((x) => ({ value: tw.round(x), gradient: (dy) => tw.mul(tw.mul(dy, x), w) })),
    ),
  };
  await tw.saveModel(path, { signatures });
  const [gradients] = readBack<Record<string, unknown[]>>({ kind: 'gradients', path, x: [1.5, 2.5] });
  const onTape = Object.fromEntries(Object.entries(gradients).map(([name, [first]]) => [name, first]));
  expect(onTape).toEqual({
    plain: [2, 3],
    call: [-2, -3],
    gather: [0, 1],
    branch: [2, 3],
    loop: [8, 27],
    custom: [3, 7.5],
  });
  expect([gradients.plain[1], gradients.call[1]]).toEqual([onTape.plain, onTape.call]);
});

test('a Session differentiates nested calls, whatever the order in which Grappler meets their functions', async () => {
  const [w, inputSignature] = [new tw.Variable([2, 3]), [tw.tensorSpec([2])]];
  // That order follows the hashes of their names, which differ in each save.
  const paths = Array.from({ length: 12 }, () => scratch());
  for (const path of paths) {
    const inner = tw.function((x) => tw.mul(x, w));
    const call = tw.function((x) => tw.neg(inner(x)), { inputSignature });
    await tw.saveModel(path, { signatures: { call } });
  }
  const replies = readBack<{ call: unknown[] }>(
    ...paths.map((path) => ({ kind: 'gradients', path, x: [1, 1] })),
  );
  expect(replies.map(({ call }) => call[1])).toEqual(paths.map(() => [-2, -3]));
});

test('a CheckpointManager finds its own checkpoints and ours after we save beside them', async () => {
  const path = scratch();
  readBack({ kind: 'manager', path, saves: 2 });
  await tw.saveCheckpoint(`${path}/né`, { step: tw.tensor(3) });
  expect(readBack({ kind: 'manager', path, saves: 0 })).toEqual([['ckpt-1', 'ckpt-2', 'né']]);
});
