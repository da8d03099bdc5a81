import { tensor } from '@tensorweave/tensor';
import { expect, test } from 'vitest';
import { profile, Session } from '../src/index.js';
import { builder, withCode } from './build.js';

const SIZE = 2000;
const wave = (phase, size = SIZE) => tensor(new Float32Array(size).map((_, i) => 1.5 + Math.sin(i + phase)));

/** Gives a function that takes a step and gives the variables. In `operands`, null stands for the gradient. */
function trainer(backend, type, variableCount, operands, attrs = {}) {
  const { graph, op, input, variable, read } = builder();
  const handles = Array.from({ length: variableCount }, (_, i) => variable(`v${i}`));
  const step = op(type, [...handles, ...operands.map((operand) => operand ?? input('grad'))], attrs);
  const results = handles.map((handle) => read(handle, [step]));
  const session = new Session(graph, { backend });
  session.run([], { targets: handles.map((handle, i) => op('AssignVariableOp', [handle, wave(i)])) });
  return (grad) => session.run(results, { feeds: { grad } });
}

const ADAM = [0.81, 0.98, 0.1, 0.9, 0.99, 0.001, null];

test.each([
  ['ResourceApplyGradientDescent', 1, [0.1, null], {}],
  ...[false, true].flatMap((flag) => [
    ['ResourceApplyMomentum', 2, [0.1, null, 0.9], { use_nesterov: flag }],
    ['ResourceApplyKerasMomentum', 2, [0.1, null, 0.9], { use_nesterov: flag }],
    ['ResourceApplyAdagradV2', 2, [0.1, 0.001, null], { update_slots: flag }],
    ['ResourceApplyAdam', 3, ADAM, { use_nesterov: flag }],
  ]),
  ['ResourceApplyRMSProp', 3, [0.1, 0.9, 0.5, 0.001, null], {}],
])('%s runs as generated code, and agrees with its kernel (case %#)', (type, ...rest) => {
  const [fused, plain] = ['wasm', 'reference'].map((backend) => trainer(backend, type, ...rest));
  for (const grad of [wave(7), wave(8)]) {
    const { result, ops } = profile(() => fused(grad));
    expect(ops.map(({ op }) => op)).not.toContain(type);
    expect(ops.map(({ backend }) => backend)).toContain('wasm');
    for (const [i, { values }] of plain(grad).entries()) {
      expect(values.every((value, j) => Math.abs(result[i].values[j] - value) < 1e-5)).toBe(true);
    }
  }
});

test('a gradient of the wrong shape is still refused', () => {
  expect(() => trainer('wasm', 'ResourceApplyAdam', 3, ADAM)(wave(0, SIZE + 1))).toThrow(
    withCode('INVALID_ARGUMENT', 'the gradient'),
  );
});
