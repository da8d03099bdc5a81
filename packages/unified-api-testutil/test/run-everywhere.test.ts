import { standardKernels } from '@tensorweave/kernels';
import { profile } from '@tensorweave/runtime';
import { tensor } from '@tensorweave/tensor';
import * as tw from '@tensorweave/unified-api';
import { expect, test } from 'vitest';
import { ALL_MODES, runEverywhere } from '../src/index.js';

const abs = (_, [x]) => [null, tw.abs(x)];
const withAbs = (kernel) => standardKernels.extend().register('Abs', kernel, { replace: true });
const mismatch = (message, index?) =>
  expect.objectContaining({ name: 'MismatchError', index, message: expect.stringContaining(message) });

test('runs eagerly and traced on both backends, and gives the outputs', () => {
  const tracing = [];
  const outputs = runEverywhere(
    (ctx, inputs) => {
      tracing.push(ctx.isTracing);
      return abs(ctx, inputs);
    },
    [[1, -2]],
  );
  expect(outputs.map((y) => y?.array())).toEqual([undefined, [1, 2]]);
  expect(tracing).toEqual([false, true, false, true, false, true]);
  expect(new Set(ALL_MODES.map(({ backend }) => backend))).toEqual(new Set(['reference', 'wasm']));
});

test('runs generated code, eagerly and traced, however small the inputs', () => {
  const { ops } = profile(() => runEverywhere((_, [x]) => [tw.square(x)], [[1, 2]]));
  expect(ops).toContainEqual(expect.objectContaining({ op: 'Square', backend: 'wasm', calls: 2 }));
});

test('fails on a kernel that is wrong everywhere, given the right outputs', () => {
  const options = { kernels: withAbs(([x]) => x), expected: [null, [1, 2]] };
  expect(() => runEverywhere(abs, [[1, -2]], options)).toThrow(
    mismatch('eager on reference: output 1: element [1] is -2, expected 2', [1]),
  );
});

test.each(ALL_MODES.slice(1))('fails on a kernel that is wrong only when $name', (wrong) => {
  const modes = ALL_MODES.map((mode) => (mode === wrong ? { ...mode, kernels: withAbs(([x]) => x) } : mode));
  expect(() =>
    runEverywhere(
      abs,
      [
        [
          [1, 2],
          [-3, -4],
        ],
      ],
      { modes },
    ),
  ).toThrow(
    mismatch(`${wrong.name}, compared with eager on reference: output 1: element [1,0] is -3`, [1, 0]),
  );
});

test('fails on a kernel that keeps state between calls', () => {
  let calls = 0;
  const kernels = withAbs(() => tensor(calls++));
  expect(() => runEverywhere(abs, [1], { kernels })).toThrow(mismatch('traced on reference', []));
});

test('fails on a model whose outputs are other ones when it is traced', () => {
  expect(() => runEverywhere((ctx, [x]) => (ctx.isTracing ? [x, x] : [x]), [1])).toThrow(
    mismatch('got 2 outputs, expected 1'),
  );
  expect(() => runEverywhere((ctx, [x]) => [ctx.isTracing ? null : x], [1])).toThrow(mismatch('got null'));
});

test('takes a tolerance', () => {
  const drifting = (ctx, [x]) => [tw.add(x, ctx.isTracing ? 0.01 : 0)];
  expect(() => runEverywhere(drifting, [1])).toThrow(mismatch('traced', []));
  expect(runEverywhere(drifting, [1], { atol: 0.02 })[0].item()).toBe(1);
});

test('gives each mode its own copy of a variable that the model makes', () => {
  const count = (_, [x]) => {
    const v = new tw.Variable(1);
    v.assignAdd(x);
    return [v.read()];
  };
  expect(runEverywhere(count, [2])[0].item()).toBe(3);
});

test('names the mode in which the model throws', () => {
  expect(() => runEverywhere((_, [x]) => [tensor(x.item())], [1])).toThrow(/^traced on reference: /);
});

test('refuses options with which it would check nothing', () => {
  expect(() => runEverywhere(abs, [1], { modes: [] })).toThrow(/must not be empty/);
  expect(() => runEverywhere(abs, [1], { expected: tensor(1) })).toThrow(/an item per output/);
});
