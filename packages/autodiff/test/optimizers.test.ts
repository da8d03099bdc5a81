import { Adam, AdamW, SGD, valueAndGrad } from '@tensorweave/autodiff';
import { Graph } from '@tensorweave/graph-core';
import { tensor } from '@tensorweave/tensor';
import * as tw from '@tensorweave/unified-api';
import { expect, test } from 'vitest';
import keras from './optimizers.recorded.json';
import { bothWays, expectClose, f64, plain } from './support.js';

/** As in tools/oracle/training.py. */
function problem() {
  const [w, b] = [new tw.Variable([1, -2], { name: 'w' }), new tw.Variable(0.5, { name: 'b' })];
  return { variables: [w, b], loss: () => tw.sum(tw.square(tw.add(tw.sin(w), b))) };
}
const times = (count, step) => Array.from({ length: count }, () => step());

bothWays('an optimizer', (mode) => {
  test.each(keras)("takes Keras's steps: $name $options", ({ name, options, ...expected }) => {
    const optimizer = new { SGD, Adam, AdamW }[name](options);
    const { variables, loss } = problem();
    const losses = times(
      5,
      mode(() => optimizer.minimize(loss, variables)),
    );
    expectClose({ losses, variables }, expected);
    expect(optimizer.iterations.item()).toBe(5n);
  });

  test('applyGradients takes two arrays or pairs, and skips null', () => {
    const [a, b] = [new tw.Variable([1, 2]), new tw.Variable(f64(1))];
    const sgd = new SGD({ learningRate: 0.5 });
    mode((g) => {
      sgd.applyGradients([g, null], [a, b]);
      sgd.applyGradients([
        [g, a],
        [4, b],
      ]);
    })(tensor([1, -1]));
    expect(plain([a, b])).toEqual([[0, 3], -1]);
  });

  test('minimize defaults to the trainable variables that the loss uses', () => {
    const [w, frozen] = [new tw.Variable(3), new tw.Variable(2, { trainable: false })];
    const sgd = new SGD({ learningRate: 1 });
    expect(plain([mode(() => sgd.minimize(() => tw.mul(w, frozen)))(), w, frozen])).toEqual([6, 1, 2]);
  });

  test('keeps slots apart for variables that are passed as arguments', () => {
    const [a, b] = [new tw.Variable(0), new tw.Variable(0)];
    const sgd = new SGD({ learningRate: 1, momentum: 0.5 });
    const step = mode((v) => sgd.minimize(() => tw.neg(v), [v]));
    for (const v of [a, b, a]) step(v);
    expect(plain([a, b])).toEqual([2.5, 1]);
  });

  test('takes steps inside a loop', () => {
    const { variables, loss } = problem();
    const { options, variables: expected } = keras[4];
    const adam = new Adam(options);
    const body = (i) => adam.minimize(loss, variables) && [tw.add(i, 1)];
    mode(() => tw.whileLoop((i) => tw.less(i, 5), body, [tensor(0)]))();
    expectClose(variables, expected);
  });

  test('follows a new learning rate, or a schedule', () => {
    const [v, w] = [new tw.Variable(0), new tw.Variable(0)];
    const [fixed, scheduled] = [
      new SGD({ learningRate: 1 }),
      new SGD({ learningRate: (n) => tw.pow(0.5, n) }),
    ];
    const step = mode(() => [fixed.applyGradients([1], [v]), scheduled.applyGradients([1], [w])]);
    step();
    fixed.learningRate = 10;
    step();
    expect(plain([v, w, fixed.learningRate, scheduled.learningRate])).toEqual([-11, -1.5, 10, 0.25]);
    expect(() => Reflect.set(scheduled, 'learningRate', 1)).toThrow('follows a schedule');
  });

  test('resumes exactly from its state', () => {
    const start = () => {
      const [{ variables, loss }, adam] = [problem(), new Adam({ learningRate: 0.1 })];
      return { variables, adam, step: mode(() => adam.minimize(loss, variables)) };
    };
    const [first, second] = [start(), start()];
    times(3, first.step);
    expect(first.adam.variables.map(({ name }) => name)).toEqual([
      'iterations',
      'learning_rate',
      'w/m',
      'w/v',
      'b/m',
      'b/v',
    ]);
    for (const [i, variable] of first.variables.entries()) second.variables[i].assign(variable);
    for (const { variable, name, slot } of first.adam.slots)
      second.adam.getSlot(second.variables[first.variables.indexOf(variable)], name).assign(slot);
    second.adam.iterations.assign(first.adam.iterations);
    expect(plain(times(3, second.step))).toEqual(plain(times(3, first.step)));
  });

  test('changes nothing when it refuses a step', () => {
    const { variables, loss } = problem();
    const adam = new Adam();
    const attempt = (action) => () => mode(action)();
    expect(attempt(() => adam.minimize(() => tensor(1), variables))).toThrow('no variable has a gradient');
    expect(attempt(() => adam.minimize(loss, [tensor(1)]))).toThrow('only a Variable');
    expect(attempt(() => adam.minimize(async () => loss(), variables))).toThrow('synchronous');
    expect(
      attempt(() =>
        adam.applyGradients(
          [
            [1, 1],
            [1, 1],
          ],
          variables,
        ),
      ),
    ).toThrow('variable "b"');
    expect(attempt(() => adam.applyGradients([1], variables))).toThrow('as many variables');
    expect(plain([...variables, adam.iterations])).toEqual([[1, -2], 0.5, 0n]);
  });

  test('takes the gradients of valueAndGrad', () => {
    const { variables, loss } = problem();
    const adam = new Adam();
    times(
      5,
      mode(() => adam.applyGradients(valueAndGrad(loss, variables).grads, variables)),
    );
    expectClose(variables, keras[3].variables);
  });
});

test('slots that the first trace makes need no second one', () => {
  const { variables, loss } = problem();
  const adam = new Adam();
  const step = tw.traced(() => adam.minimize(loss, variables));
  times(3, step);
  expect([step.traceCount, adam.slots.length]).toEqual([1, 4]);
});

test('bad options, an unknown slot and a hand-built graph are refused', () => {
  expect(() => new Adam(0.01)).toThrow('options such as { learningRate: 0.01 }');
  expect(() => new Adam({ lr: 0.01 })).toThrow('no option "lr"');
  expect(() => new AdamW({ beta1: 1 })).toThrow('beta1 must be a number in [0, 1), got 1');
  expect(() => new SGD({ learningRate: Number.NaN })).toThrow('learningRate');
  expect(() => new SGD().getSlot(new tw.Variable(1), 'm')).toThrow('no slot "m"');
  const sgd = new SGD();
  expect(() => tw.withGraph(new Graph(), () => sgd.applyGradients([1], [new tw.Variable(1)]))).toThrow(
    'traced function',
  );
});
