import { cpSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { echo, file, fixture, jsonFrom, scratch, tensorweave } from './command.js';

const x = () => file('x.json', '[[1, 2, 3]]');
const onlyOutput = async (...args) => Object.values(await jsonFrom('run', ...args, '--input', x()))[0];

test.each(['out.pb', 'out.pbtxt'])(
  'writes %s, which gives the same answer, and says what changed',
  async (name) => {
    const output = scratch(name);
    const { stdout, status } = await tensorweave('optimize', fixture('keras'), '-o', output);
    expect([status, readdirSync(dirname(output))]).toEqual([0, [name]]);
    expect(stdout).toMatch(/x +float32\[\?,3\] +serving_default_x:0/);
    expect(stdout).toMatch(/ReadVariableOp +\d+ +-> +0/);
    expect(await onlyOutput(output)).toEqual(await onlyOutput(fixture('keras')));
  },
);

test('cuts at an inner tensor, which run can fetch too', async () => {
  const [output, middle] = [scratch('out.pb'), 'hidden_1/Relu:0'];
  const { ops, outputs } = await jsonFrom('optimize', fixture('keras'), '--to', middle, '-o', output);
  expect([ops.after, Object.keys(outputs)]).toEqual([6, [middle]]);
  expect(await onlyOutput(output)).toEqual(await onlyOutput(fixture('keras'), '--fetch', middle));
  const { inputs } = await jsonFrom('optimize', fixture('keras'), '--from', middle, '-o', output);
  expect(Object.keys(inputs)).toEqual([middle]);
});

test('never writes over the model, by any path', async () => {
  const [model, link, graph] = [scratch('model'), scratch('link.pb'), echo('DT_FLOAT')];
  cpSync(fixture('keras'), model, { recursive: true });
  symlinkSync(graph, link);
  const calls = [
    [model, join(model, 'saved_model.pb')],
    [model, join(model, 'variables/variables.index')],
    [graph, graph],
    [graph, link],
    [dirname(graph), graph],
  ];
  for (const [source, output] of calls) {
    const before = readFileSync(output);
    const { status, stderr } = await tensorweave('optimize', source, '-o', output);
    expect([status, stderr, readFileSync(output)]).toEqual([
      2,
      expect.stringContaining('part of the model'),
      before,
    ]);
  }
});

test('a refusal leaves an earlier result as it was', async () => {
  const output = file('out.pb', 'earlier');
  const { status, stderr } = await tensorweave(
    'optimize',
    fixture('affine'),
    '--signature',
    'count',
    '-o',
    output,
  );
  expect([status, readFileSync(output, 'utf8')]).toEqual([1, 'earlier']);
  expect(stderr).toContain('it writes the variable "calls"');
});
