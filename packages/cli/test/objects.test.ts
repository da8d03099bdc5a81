// `show`, `check` and `run` on the functions of a model's object.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { edited, scratch } from '../../model-io/test/support.js';
import { fixture, jsonFrom, tensorweave } from './command.js';

const [REUSABLE, CALLS] = [fixture('objects/reusable'), fixture('objects/calls')];
const answers = JSON.parse(readFileSync(fixture('objects/answers.json'), 'utf8'));
const X = JSON.stringify(answers.x);

test('show prints the tree, with each trace and each shared member once', async () => {
  const { stdout } = await tensorweave('show', REUSABLE);
  expect(stdout).toContain(
    '\n  blocks  list\n    0  module, the same as encoder\n    1  module\n      w  variable float32[2,2]\n',
  );
  expect(stdout).toContain('\n    (x: float32[?,2], training: true) => float32[?,2]\n');
  expect(stdout).toContain('owner  module, the same as the root');
});

test('check judges the functions of a model that has no signature', async () => {
  const { status, stdout } = await tensorweave('check', CALLS);
  expect(stdout).toContain('ok    function odd/__call__ will run');
  expect(stdout).toContain('no trace, and so not to be called: "untraced"');
  expect(status).toBe(0);
});

test('check fails only the functions that need a missing op', async () => {
  const folder = scratch('objects/reusable');
  const files = edited('objects/reusable', ({ graphDef }) => {
    for (const node of graphDef?.library?.function.flatMap(({ nodeDef }) => nodeDef) ?? [])
      if (node.op === 'Tanh') node.op = 'MyTanh';
  });
  writeFileSync(`${folder}/saved_model.pb`, files['saved_model.pb']);
  const { ok, functions } = await jsonFrom('check', folder);
  const missing = Object.fromEntries(functions.map(({ name, missingOps }) => [name, missingOps]));
  expect([ok, missing.__call__, missing.clipped]).toEqual([false, ['MyTanh'], []]);
});

test('check fails a function whose asset is missing', async () => {
  const folder = scratch('objects/tables');
  rmSync(`${folder}/assets/words.txt`);
  expect((await tensorweave('check', folder)).stdout).toContain('FAIL  function read will not run');
});

test.each([
  [[], 'inference'],
  [['--arg', 'training=true'], 'training'],
  [['--function', 'blocks.0'], 'encoder'],
])('run with %j calls the trace for %s', async (args, answer) => {
  const { output_0 } = await jsonFrom('run', REUSABLE, '--input', X, ...args);
  expect(output_0.flat()).toEqual(answers[answer].y.flat().map((value) => expect.closeTo(value, 5)));
});

test('run takes the most specific trace, and nested values by their paths', async () => {
  expect(await jsonFrom('run', CALLS, '--function', 'which', '-i', '[1, 2]')).toEqual({
    output_0: 'float32 (2,)',
  });
  const inputs = '{"v.list.0": 5, "v.list.1": 3, "v.pair.second": 1, "v.pair.first": [2]}';
  expect(await jsonFrom('run', CALLS, '--function', 'nested', '-i', inputs)).toEqual({
    'a.0': 2,
    n: 7,
    'z.first': [4],
    'z.second': 1,
  });
});

test.each([
  [['--function', 'steps'], 'no function "steps"'],
  [['--input', '[1]'], 'training: false) => float32[?,2]'],
])('run with %j says what there is', async (args, message) => {
  const { status, stderr } = await tensorweave('run', REUSABLE, ...args);
  expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
});
