// Models from TensorFlow with custom gradients give its gradients. tools/oracle/custom_gradients.py writes them.
import * as tw from 'tensorweave';
import { describe, expect, test } from 'vitest';
import recorded from './fixtures/custom-gradients/gradients.recorded.json';

const load = (name) => tw.loadModel(new URL(`./fixtures/custom-gradients/${name}`, import.meta.url));
const reloaded = (model) => tw.loadModel(Object.fromEntries(tw.encodeModel(model)));
const x = tw.tensor(recorded.x);

function expectClose(actual, expected) {
  const wanted = expected.flat();
  expect([...actual.data()]).toEqual(
    wanted.map((value) => expect.closeTo(value, 4 - Math.log10(1 + Math.abs(value)))),
  );
}

function check(model, signature, { y, gradients }, mode = (fn) => fn) {
  const names = Object.keys(gradients).filter((name) => name !== 'x' && gradients[name]);
  const variables = Object.fromEntries(names.map((name) => [name, model.getVariable(name)]));
  const step = (x) => tw.valueAndGrad(() => model.signatures[signature]({ x }).y, { x, ...variables });
  const { value, grads } = mode(step)(x);
  expectClose(value, y);
  for (const name of ['x', ...names]) expectClose(grads[name], gradients[name]);
}

describe.each(Object.entries(recorded.models))('%s', async (name, answers) => {
  const model = await load(name);

  test.each(Object.entries(answers))('%s, under a tape and in a traced function', (signature, answer) => {
    check(model, signature, answer);
    check(model, signature, answer, tw.function);
  });

  test('saved again whole', async () => {
    const again = await reloaded(model);
    for (const [signature, answer] of Object.entries(answers).slice(0, 4)) check(again, signature, answer);
  });

  test('saved again as signatures', async () => {
    const again = await reloaded({ signatures: { ...model.signatures } });
    for (const [signature, answer] of Object.entries(answers)) check(again, signature, answer);
  });
});

test('a saved gradient can be differentiated in turn', async () => {
  const { forward_value } = (await load('layers')).signatures;
  const grad = (fn) => (at) => tw.valueAndGrad(() => fn(at), at).grads;
  // The gradient is w e / (2 + e), with e = exp(x w).
  const w = tw.tensor([0.5, -1, 2]);
  const formula = (at) => tw.mul(w, tw.sigmoid(tw.sub(tw.mul(at, w), Math.LN2)));
  expectClose(grad(grad((at) => forward_value({ x: at }).y))(x), grad(formula)(x).array());
});

test("the gradients of a GraphDef's functions and overrides hold in its graph", async () => {
  const { graph } = await load('defun.pb');
  const [dx] = tw.gradients(graph.getTensor('y:0'), graph.getTensor('x:0'));
  const [value] = new tw.Session(graph).run([dx], { feeds: { 'x:0': x } });
  expectClose(value, recorded.models['defun.pb'].serving_default.gradients.x);
});

test('a gradient that the file lacks is an error only when it is needed, and can be supplied', async () => {
  const { reversal } = (await load('unsaved')).signatures;
  const expected = recorded.models.layers.reversal;
  const forward = () => reversal({ x }).y;
  expectClose(tw.function(forward)(), expected.y);
  expect(() => tw.valueAndGrad(forward, x)).toThrow(
    /custom gradient "CustomGradient-\d+", which was not saved/,
  );

  const gradients = tw.standardGradients.extend().register('CustomGradient', ({ dy }) => [null, tw.neg(dy)]);
  expectClose(tw.valueAndGrad(forward, x, { gradients }).grads, expected.gradients.x);
});
