// `tensorweave run` and `bench` with `--backend webgpu`.
import { expect, test } from 'vitest';
import { DIGITS, file, fixture, jsonFrom, tensorweave } from '../../packages/cli/test/command.js';
import { IMAGES, PREDICTIONS } from '../install/digits.js';

const ON_GPU = ['--backend', 'webgpu'];

test('run calls a signature', async () => {
  const { output_0 } = await jsonFrom('run', DIGITS, '-i', file('x.json', JSON.stringify(IMAGES)), ...ON_GPU);
  expect(output_0.map((row) => row.indexOf(Math.max(...row))).join('')).toBe(PREDICTIONS);
});

test("run calls a function of the model's object", async () => {
  const args = ['run', fixture('objects/keras3'), '--function', 'serve', '-i', '[[1, 2]]'];
  const [[expected], [actual]] = [await jsonFrom(...args), await jsonFrom(...args, ...ON_GPU)].map(
    Object.values,
  );
  expect(actual.flat()).toEqual(expected.flat().map((value) => expect.closeTo(value, 5)));
});

test('bench shows what ran on the GPU', async () => {
  const report = await jsonFrom(
    'bench',
    DIGITS,
    '--shape',
    'image=64,8,8,1',
    '-n',
    '2',
    '--warmup',
    '0',
    ...ON_GPU,
  );
  expect(report).toMatchObject({ backend: 'webgpu', runs: 2 });
  expect(report.profile.map(({ backend }) => backend)).toContain('webgpu');
});

test('--threads is refused', async () => {
  const { stderr } = await tensorweave('bench', DIGITS, '--threads', '2', ...ON_GPU);
  expect(stderr).toContain('--threads is not for --backend webgpu');
});
