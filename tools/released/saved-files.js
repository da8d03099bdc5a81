// A user's program around the files in fixtures/. It takes the library as an argument, so that any release can run it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const X = [
  [1, 2, 3],
  [-1, 0.5, 0],
];

export function trainer(tw) {
  const layer = {
    kernel: new tw.Variable([
      [0.5, -1],
      [0.25, 2],
      [-0.75, 0.125],
    ]),
    bias: new tw.Variable([0.1, 0.2]),
  };
  const state = {
    layers: [layer],
    optimizer: new tw.Adam({ learningRate: 0.1 }),
    epoch: new tw.Variable(0n),
  };
  const predict = (x) => tw.tanh(tw.add(tw.matMul(x, layer.kernel), layer.bias));
  function step() {
    state.optimizer.minimize(() => tw.mean(tw.square(predict(X))), Object.values(layer));
    state.epoch.assignAdd(1n);
  }
  return { state, predict, step };
}

/** For JSON: the dtype and dims, then the elements. */
const plain = (tensors) =>
  Object.fromEntries(
    tensors.map(([name, tensor]) => {
      const elements = [tensor.array()].flat(9).map((one) => (typeof one === 'bigint' ? `${one}` : one));
      return [name, [`${tensor.dtype}[${tensor.dims}]`, ...elements]];
    }),
  );
const valuesOf = (variables) =>
  plain(variables.map((variable, i) => [`${i} ${variable.name}`, variable.read()]));

/** What is `stored` in the files of one release, and what is `computed` from it. */
export async function readValues(tw, folder) {
  const stored = {
    arrays: plain(Object.entries(await tw.loadNpz(join(folder, 'arrays.npz')))),
    checkpoint: plain([...(await (await tw.loadCheckpoint(join(folder, 'checkpoint'))).readAll())]),
  };
  const computed = {};
  for (const name of ['traced', 'fine-tuned']) {
    const model = await tw.loadModel(join(folder, name));
    stored[name] = valuesOf(model.variables);
    computed[name] = plain(Object.entries(model.signatures.serving_default({ x: X })));
  }

  const session = new tw.Session(tw.importGraphDef(readFileSync(join(folder, 'graph.pb'))));
  computed.graph = plain([['y', session.run(['y:0'], { feeds: { 'x:0': X } })[0]]]);

  // The next step depends on every slot of the optimizer, and on its count.
  const { state, step } = trainer(tw);
  await tw.restoreCheckpoint(join(folder, 'checkpoint/step-3'), state);
  step();
  const resumed = { ...state.layers[0], epoch: state.epoch };
  computed.resumed = plain(Object.entries(resumed).map(([name, variable]) => [name, variable.read()]));
  return { stored, computed };
}
