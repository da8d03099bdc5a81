// `run` and `bench`: what they read, print and write.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { encodeNpy, encodeNpz, loadNpy, loadNpz } from '@tensorweave/model-io';
import { tensor } from '@tensorweave/tensor';
import { describe, expect, test } from 'vitest';
import {
  DIGITS,
  echo,
  file,
  fixture,
  frozen,
  graphText,
  jsonFrom,
  namedModel,
  node,
  placeholder,
  scratch,
  tensorweave,
  tensorweaveIn,
} from './command.js';

const answers = JSON.parse(readFileSync(fixture('answers.json'), 'utf8'));
const AFFINE = fixture('affine');
const X = answers.affine.inputs.x;
const closeTo = (rows: number[][]) => rows.map((row) => row.map((value) => expect.closeTo(value, 5)));
const Y = closeTo(answers.affine.outputs.y);
const json = (value: unknown): string => file('input.json', JSON.stringify(value));
const subtraction = (): string =>
  frozen([placeholder('a', [-1]), placeholder('b', [-1]), node('y', 'Sub', ['a', 'b'])]);

async function failure(...args: string[]): Promise<string> {
  const { status, stdout, stderr } = await tensorweave(...args);
  expect([status, stdout]).toEqual([1, '']);
  return stderr;
}

describe('run reads', () => {
  test.each([
    ['.npy', async () => file('x.npy', encodeNpy(tensor(X)))],
    [
      "a .npy of NumPy's default float64",
      async () => file('x.npy', encodeNpy(tensor(X, { dtype: 'float64' }))),
    ],
    ['.npz', async () => file('x.npz', await encodeNpz({ arr_0: tensor(X) }))],
    [
      'one array of a .npz',
      async () => `${file('x.npz', await encodeNpz({ other: tensor(1), rows: tensor(X) }))}[rows]`,
    ],
    ['nested arrays', async () => json(X)],
    ['JSON by name', async () => json({ x: X })],
    ['instances', async () => json({ instances: X })],
    ['instances by name', async () => json({ instances: X.map((x) => ({ x })) })],
    ['a request with other fields', async () => json({ id: 7, instances: X })],
    ['inputs', async () => json({ inputs: X })],
    ['inputs by name', async () => json({ signature_name: 'serving_default', inputs: { x: X } })],
    ['JSON written in place', async () => JSON.stringify(X)],
    ['a file with = and brackets in its name', async () => file('a=b[1]', JSON.stringify(X))],
  ])('%s, with or without the name of the only input', async (_, make) => {
    const source = await make();
    expect(await jsonFrom('run', AFFINE, '--input', `x=${source}`)).toEqual({ y: Y });
    expect(await jsonFrom('run', AFFINE, '--input', source)).toEqual({ y: Y });
  });

  test('standard input', async () => {
    const { stdout } = await tensorweaveIn({ stdin: JSON.stringify(X) }, 'run', AFFINE, '-i', '-', '--json');
    expect(JSON.parse(stdout)).toEqual({ y: Y });
  });

  test('several inputs from one file', async () => {
    const npz = file('both.npz', await encodeNpz({ b: tensor([1, 2]), a: tensor([5, 9]) }));
    for (const source of [
      npz,
      json({
        instances: [
          { a: 5, b: 1 },
          { b: 2, a: 9 },
        ],
      }),
      json({ inputs: { a: [5, 9], b: [1, 2] } }),
    ])
      expect(await jsonFrom('run', subtraction(), '-i', source)).toEqual({ y: [4, 7] });
  });

  test('an input that is named inputs', async () => {
    const model = frozen([
      placeholder('inputs', [1]),
      placeholder('b', [1]),
      node('y', 'Sub', ['inputs', 'b']),
    ]);
    for (const body of [{ inputs: [3], b: [1] }, { inputs: { inputs: [3], b: [1] } }])
      expect(await jsonFrom('run', model, '-i', json(body))).toEqual({ y: [2] });
  });

  test("a request's signature_name", async () => {
    expect(await jsonFrom('run', AFFINE, '-i', json({ signature_name: 'count', inputs: 3 }))).toEqual({
      calls: 3,
    });
  });

  test("a file's raw bytes for a string input, in the input's rank", async () => {
    const photo = file('photo.jpg', Uint8Array.of(0xff, 0xd8, 0));
    expect(await jsonFrom('run', echo('DT_STRING', []), '-i', photo)).toEqual({ y: { b64: '/9gA' } });
    expect(await jsonFrom('run', echo('DT_STRING', [-1]), '-i', `x=${file('a.txt', '[1]\r\n')}`)).toEqual({
      y: ['[1]\r\n'],
    });
    expect(await jsonFrom('run', echo('DT_STRING', []), '-i', json(['a']), '--raw')).toEqual({ y: '["a"]' });
  });

  test('sparse and ragged values by their parts, and writes them so', async () => {
    const parts = { 'sparse.indices': [[0, 1]], 'sparse.dense_shape': [2, 2], 'ragged.row_splits_0': [0, 2] };
    const given = json({ ...parts, 'sparse.values': [3], 'ragged.values': [1, 2] });
    const outputs = await jsonFrom('run', fixture('session'), '--signature', 'double', '-i', given);
    expect(outputs).toEqual({ ...parts, 'sparse.values': [6], 'ragged.values': [2, 4] });
  });

  test('no file for an optional input', async () => {
    expect(await jsonFrom('run', fixture('session'), '-i', json(X))).toEqual({
      y: closeTo(answers.session.outputs.y),
    });
  });

  test('any tensor of the graph, with --fetch', async () => {
    const model = frozen([
      placeholder('x', [1]),
      node('minus', 'Neg', ['x']),
      node('y', 'Square', ['minus']),
    ]);
    expect(await jsonFrom('run', model, '-i', '[3]', '--fetch', 'minus:0')).toEqual({ 'minus:0': [-3] });
    expect(await jsonFrom('run', model, '-i', 'minus=[5]', '--fetch', 'y')).toEqual({ y: [25] });
  });
});

describe('run refuses', () => {
  test.each([
    ['[1, 2, 3]', 'expected float32[?,3], got float32[3]; it lacks the outer dimension of a batch'],
    ['[[1, 2, 3], [4]]', 'expected an array of length 3 at [1]'],
    ['[[1, null, 3]]', 'at [0][1], got null'],
    ['[["1,5", 2, 3]]', 'at [0][0], got "1,5"'],
    ['[[1, 2, 3],\r\n]', 'line 2, column 1'],
    ['{"z": [[1, 2, 3]]}', 'there is no input "z"'],
    ['{"x": [[1, 2, 3]], "x": [[4, 5, 6]]}', "Duplicate key 'x'"],
    ['{"instances": [], "inputs": []}', 'both "instances" and "inputs"'],
    ['{"instances": [{"x": [1, 2, 3]}, {"y": 1}]}', 'instance 0 has "x" and instance 1 has "y"'],
    [' ', 'is empty'],
  ])('%j, and names the cause', async (text, message) => {
    expect(await failure('run', AFFINE, '-i', file('x.json', text))).toContain(message);
  });

  test('to guess which input or which array is meant', async () => {
    expect(await failure('run', subtraction(), '-i', json([1]))).toMatch(
      /say which input .* takes a \(float32\[\?\]\), b/,
    );
    const npz = file('x.npz', await encodeNpz({ p: tensor(X), q: tensor(X) }));
    expect(await failure('run', AFFINE, '-i', `x=${npz}`)).toContain('it has "p", "q"');
  });

  test('a missing, repeated or unreadable input', async () => {
    expect(await failure('run', subtraction(), '-i', 'a=[1]')).toContain('missing input: b (float32[?])');
    expect(await failure('run', subtraction(), '-i', 'a=[1]', '-i', 'a=[2]')).toContain('given twice');
    expect(await failure('run', AFFINE, '-i', 'absent.npy')).toBe(
      'error: cannot read absent.npy: no such file or directory\n',
    );
    expect(await failure('run', AFFINE, '-i', file('x.csv', '1,2,3'))).toContain(
      'Inputs are read from .npy, .npz, JSON',
    );
  });

  test.each(['[1.5]', '[9223372036854775808]', '[9007199254740993.5]'])('%s as int64', async (text) => {
    expect(await failure('run', echo('DT_INT64'), '-i', text)).toContain('a value that int64 can hold');
  });
});

describe('JSON keeps values exact, both ways', () => {
  test.each([
    ['DT_INT64', '[9223372036854775807,-9223372036854775808,9007199254740993]'],
    ['DT_UINT64', '[18446744073709551615]'],
    [
      'DT_INT64',
      '["9007199254740993",9007199254740993.0,1e18]',
      '[9007199254740993,9007199254740993,1000000000000000000]',
    ],
    ['DT_DOUBLE', '[0.1,1e+300,-0.0,"NaN"]'],
    ['DT_FLOAT', '[NaN,-Infinity]', '["NaN","-Infinity"]'],
    ['DT_STRING', '["NaN é",{"b64":"/wA="}]'],
    ['DT_COMPLEX64', '[{"re":1,"im":-2}]'],
    ['DT_BOOL', '[true,false]'],
  ])('%s %s', async (dtype, given, printed = given) => {
    const { stdout } = await tensorweave('run', echo(dtype), '-i', file('x.json', given), '--json');
    expect(stdout).toBe(`{"y":${printed}}\n`);
  });
});

describe('text as people save it reads the same', () => {
  const utf16 = (text: string): Buffer => Buffer.from(`\ufeff${text}`, 'utf16le');
  const negation = graphText([placeholder('x', [1]), node('y', 'Neg', ['x'])]);
  const float = { type: 'DT_FLOAT' };
  const nodes = [
    { name: 'x', op: 'Placeholder', attr: { dtype: float } },
    { name: 'y', op: 'Neg', input: ['x'], attr: { T: float } },
  ];
  const modelJson = JSON.stringify(
    { format: 'graph-model', modelTopology: { node: nodes }, weightsManifest: [] },
    null,
    1,
  );

  test.each([
    ['a byte-order mark', (text: string) => `\ufeff${text}`],
    ['UTF-16LE', utf16],
    ['UTF-16BE', (text: string) => utf16(text).swap16()],
    ['CRLF', (text: string) => text.replaceAll('\n', '\r\n')],
  ])('with %s: JSON, .pbtxt and model.json', async (_, save) => {
    const input = file('x.json', save('{\n"instances": [\n2]\n}\n'));
    for (const model of [file('graph.pbtxt', save(negation)), file('model.json', save(modelJson))])
      expect(await jsonFrom('run', model, '-i', input)).toEqual({ y: [-2] });
  });

  test('and an ambiguous file gets a message that names the cause', async () => {
    const unmarked = (name: string, text: string): string => file(name, Buffer.from(text, 'utf16le'));
    expect(await failure('run', echo('DT_FLOAT'), '-i', unmarked('x.json', '[1]'))).toContain(
      'byte-order mark',
    );
    expect(
      await failure('run', echo('DT_STRING'), '-i', file('x.json', Buffer.from('["é"]', 'latin1'))),
    ).toContain('not valid UTF-8');
    expect(await failure('show', unmarked('graph.pbtxt', negation))).toContain('byte-order mark');
    expect(await failure('show', unmarked('model.json', modelJson))).toContain('byte-order mark');
  });
});

describe('run gives', () => {
  test('a readable summary', async () => {
    expect((await tensorweave('run', echo('DT_FLOAT'), '-i', '[[0.1, 7], [NaN, -2]]')).stdout).toBe(
      'y  float32[2,2]  min -2  mean 1.7  max 7 at [0,1]  1 NaN\n  [[0.1, 7],\n   [NaN, -2]]\n',
    );
  });

  test.each([
    ['y.npy', async (path: string) => (await loadNpy(path)).array()],
    ['y.npz', async (path: string) => (await loadNpz(path)).y.array()],
    ['new/y.json', async (path: string) => JSON.parse(readFileSync(path, 'utf8')).y],
  ])('the file %s', async (name, read) => {
    const path = scratch(name);
    expect(await tensorweave('run', AFFINE, '-i', json(X), '-o', path)).toEqual({
      status: 0,
      stdout: '',
      stderr: `Wrote ${path}\n`,
    });
    expect(await read(path)).toEqual(Y);
  });

  test('no .npy for several outputs', async () => {
    expect(await failure('run', fixture('vocabulary'), '-i', '["red"]', '-o', scratch('y.npy'))).toContain(
      'write a .npz',
    );
  });

  test.each([
    ['../up', '.._up.npy'],
    ['__proto__', '__proto__.npy'],
  ])('an output named %s a file inside --outdir', async (name, written) => {
    const folder = scratch('out');
    const outputs = await jsonFrom('run', namedModel(name), '-i', `{"${name}": 2}`, '--outdir', folder);
    expect(Object.entries(outputs)).toEqual([[name, -2]]);
    expect(readdirSync(dirname(folder), { recursive: true })).toEqual(['out', `out/${written}`]);
  });
});

describe('bench', () => {
  const BRIEFLY = ['--runs', '3', '--warmup', '0'];

  test('reports latency and the profile by op, with its progress on stderr', async () => {
    const { stdout, stderr } = await tensorweave('bench', DIGITS, ...BRIEFLY);
    expect(stdout).toMatch(
      /Latency +over 3 runs[\s\S]*median +[\d.]+ ms[\s\S]*Profile by op[\s\S]*Conv2D.*%/,
    );
    expect(stderr).toBe('Timing...\n');
  });

  test.each([
    [[], [1, 3], true],
    [['--shape', 'x=5,3'], [5, 3], true],
    [['--input', 'x=6,3'], [6, 3], true],
    [['--input', '[[1, 2, 3], [4, 5, 6]]'], [2, 3], false],
  ])('given %j, times an input of shape %j', async (args, shape, generated) => {
    const { inputs, latencyMs, profile } = await jsonFrom(
      'bench',
      AFFINE,
      ...args,
      ...BRIEFLY,
      '--backend',
      'reference',
    );
    expect(inputs).toEqual([{ name: 'x', dtype: 'float32', shape, generated }]);
    expect(latencyMs.min).toBeLessThanOrEqual(latencyMs.median);
    expect(profile).toContainEqual({
      op: 'MatMul',
      backend: 'reference',
      calls: 1,
      milliseconds: expect.any(Number),
    });
  });
});
