// `show`, `shapes` and `check`.
import { cpSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import {
  DIGITS,
  file,
  fixture,
  frozen,
  jsonFrom,
  node,
  placeholder,
  scratch,
  tensorweave,
} from './command.js';

function withoutCheckpoint(): string {
  const folder = scratch('model');
  cpSync(fixture('affine'), folder, { recursive: true });
  rmSync(`${folder}/variables`, { recursive: true });
  return folder;
}

const call = (name: string, fn: string, input: string): string =>
  node(name, 'PartitionedCall', [input], {
    Tin: 'list { type: DT_FLOAT }',
    Tout: 'list { type: DT_FLOAT }',
    f: `func { name: "${fn}" }`,
  });

/** A function from `a` to the tensor `result`. */
const fn = (name: string, nodes: string[], result: string): string =>
  `function { signature { name: "${name}" input_arg { name: "a" type: DT_FLOAT } output_arg { name: "r" type: DT_FLOAT } }
    ${nodes.map((one) => `node_def ${one}`).join(' ')} ret { key: "r" value: "${result}" } }`;

const SQUARE = fn('square', [node('mm', 'MatMul', ['a', 'a'])], 'mm:product:0');

describe('show', () => {
  test('prints tag sets, signatures, variables, op counts, parameters and flops', async () => {
    const { status, stdout, stderr } = await tensorweave('show', DIGITS);
    expect([status, stderr]).toEqual([0, '']);
    expect(stdout).toMatch(/^Tag sets {2}serve$/m);
    expect(stdout).toMatch(
      /Signature serving_default.*\n +input +image +float32\[\?,8,8,1\].*\n +output +output_0 +float32\[\?,10\]/,
    );
    expect(stdout).toMatch(/digits\/conv2\/kernel +float32\[3,3,16,32\] +4,608/);
    expect(stdout).toContain('6, with 9,930 parameters');
    expect(stdout).toContain('2  Conv2D');
    expect(stdout).toContain('626,748 for a batch of 1');
  });

  test('prints the scale and zero point of a TFLite model', async () => {
    const { stdout } = await tensorweave('show', fixture('../../../tflite/test/fixtures/int4.tflite'));
    expect(stdout).toMatch(/^TensorFlow Lite model/);
    expect(stdout).toMatch(/input +t0 +int8\[2,6\] +t0:0 +scale 0.02, zero point -5/);
  });

  test('counts flops inside functions, for the pinned shape', async () => {
    const model = frozen([placeholder('x', [-1, -1]), call('y', 'square', 'x')], SQUARE);
    const flops = async (...pin: string[]) =>
      (await jsonFrom('show', model, ...pin)).graphs[0].signatures.serving_default.flops;
    expect(await flops('--input', 'x=5,5')).toEqual({
      total: 2 * 5 ** 3,
      uncountedOps: 0,
      assumesBatchOfOne: false,
    });
    expect(await flops()).toMatchObject({ total: 0, uncountedOps: 1 });
  });

  test('gives flops in named dims', async () => {
    expect((await tensorweave('show', DIGITS, '--input', 'image=n,8,8,1')).stdout).toMatch(
      /flops +626748\*n$/m,
    );
  });

  test('names the ops that it has no rule for', async () => {
    const model = frozen([placeholder('x', [3, 3]), node('y', 'Cholesky', ['x'])]);
    expect((await tensorweave('show', model)).stdout).toContain(
      'at least 0, without 1 op left uncounted (1 Cholesky)',
    );
  });

  test('says that the flops of a loop are left out', async () => {
    expect((await tensorweave('show', fixture('loop'))).stdout).toMatch(/flops +at least .* without 1 op/);
  });

  test('shows every tag set, or the one asked for', async () => {
    const all = await jsonFrom('show', fixture('session'));
    expect(all.graphs.map(({ tags }) => tags)).toEqual([['serve'], ['train']]);
    const { graphs } = await jsonFrom('show', fixture('session'), '--tags', 'train');
    expect(graphs.map(({ signatures }) => Object.keys(signatures))).toEqual([['train']]);
  });

  test('counts the constants of a frozen graph as its parameters', async () => {
    expect((await jsonFrom('show', fixture('frozen/graph.pb'))).graphs[0].parameters).toBe(3 * 2 + 2);
  });

  test('lists variables from the graph, with a warning, when the checkpoint is missing', async () => {
    const { status, stdout, stderr } = await tensorweave('show', withoutCheckpoint());
    expect(status).toBe(0);
    expect(stdout).toMatch(/w +float32\[3,2\]/);
    expect(stderr).toMatch(/^warning: .*checkpoint/);
  });
});

describe('shapes', () => {
  test('carries names through functions', async () => {
    const model = frozen([placeholder('x', [-1, -1]), call('y', 'square', 'x')], SQUARE);
    const { stdout } = await tensorweave('shapes', model, '--input', 'x=max_len,max_len');
    expect(stdout).toMatch(/mm:0 +MatMul +float32 +\[max_len,max_len\]/);
    const { tensors } = await jsonFrom(
      'shapes',
      DIGITS,
      '--signature',
      'serving_default',
      '--input',
      'batch,8x8,1',
    );
    expect(tensors.at(-1).shape).toEqual(['batch', 10]);
    expect((await tensorweave('view', DIGITS, '--input', 'batch,8,8,1', '-o', '-')).stdout).toContain(
      'batch×4×4×32',
    );
    expect((await tensorweave('check', DIGITS, '--input', 'batch,8,8,1')).status).not.toBe(0);
  });

  test('fails on named dims that can never agree', async () => {
    const ones = 'dtype: DT_INT32 tensor_shape { dim { size: 2 } dim { size: 2 } } int_val: 1';
    const model = frozen([
      placeholder('x', [-1, -1]),
      node('ones', 'Const', [], { dtype: 'type: DT_INT32', value: `tensor { ${ones} }` }),
      node('padded', 'Pad', ['x', 'ones']),
      node('y', 'MatMul', ['x', 'padded']),
    ]);
    expect(await tensorweave('shapes', model, '--input', 'x=n,n')).toMatchObject({
      status: 1,
      stderr: 'error: MatMul "y": inner dimensions must be equal, got n and n + 2\n',
    });
  });

  test("lists every tensor's dtype, shape and handle data, in functions too", async () => {
    const { stdout } = await tensorweave('shapes', DIGITS);
    expect(stdout).toMatch(/conv1\/kernel:0 +VarHandleOp +resource +\[\] +handle to \{float32\[3,3,1,16\]\}/);
    expect(stdout).toMatch(/MaxPool2d:0 +MaxPool +float32 +\[\?,4,4,32\]/);
    expect(stdout).toContain('Function __inference__traced_save');
    const { tensors } = await jsonFrom('shapes', fixture('affine'));
    expect(tensors).toContainEqual({
      name: 'w:0',
      op: 'VarHandleOp',
      dtype: 'resource',
      shape: [],
      handleData: [{ dtype: 'float32', shape: [3, 2] }],
    });
  });

  test.each(['image=7,8,8,1', '7,8,8,1', 'image=[7,?,-1,1]', 'serving_default_image:0=7x8x8x1'])(
    '--input %s pins an input',
    async (pin) => {
      const { stdout } = await tensorweave('shapes', DIGITS, '--input', pin);
      expect(stdout).toMatch(/flatten_1\/Reshape:0 +Reshape +float32 +\[7,512\]/);
    },
  );

  test('a pin reaches the body of a loop', async () => {
    const { stdout } = await tensorweave('shapes', fixture('loop'), '--input', 'x=4,3');
    expect(stdout).toMatch(/Tanh +float32 +\[(4|\?),3\]/);
    expect(stdout).toMatch(/StatefulPartitionedCall +float32 +\[(4|\?),3\]/);
  });

  test.each([
    ['image=1,9,9,1', 1, 'input "image" has shape [?,8,8,1], so it cannot be [1,9,9,1]'],
    ['picture=1,8,8,1', 1, 'no input or tensor "picture"; its inputs are "image"'],
    ['image=1.5', 2, 'such as x=1,224,224,3'],
  ])('refuses the pin %s', async (pin, status, message) => {
    expect(await tensorweave('shapes', DIGITS, '--input', pin)).toEqual({
      status,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });

  test('lists a function once for each set of shapes', async () => {
    const calls = [call('p', 'square', 'x'), call('q', 'square', 'x'), call('r', 'square', 'z')];
    const { functions } = await jsonFrom(
      'shapes',
      frozen([placeholder('x', [2, 2]), placeholder('z', [3, 3]), ...calls], SQUARE),
    );
    expect(functions.map(({ tensors }) => tensors.at(-1).shape)).toEqual([
      [2, 2],
      [3, 3],
    ]);
  });

  test('lists the rest when an op is invalid, and then fails', async () => {
    const model = frozen([
      placeholder('x', [2, 3]),
      node('bad', 'MatMul', ['x', 'x']),
      node('good', 'Neg', ['x']),
    ]);
    const { status, stdout, stderr } = await tensorweave('shapes', model);
    expect(status).toBe(1);
    expect(stdout).toMatch(/good:0 +Neg +float32 +\[2,3\]/);
    expect(stderr).toMatch(/^error: MatMul "bad": .*input shapes: \[2,3\], \[2,3\]/);
  });

  test('ends on a function that calls itself', async () => {
    const model = frozen(
      [placeholder('x', [2]), call('y', 'again', 'x')],
      fn('again', [call('c', 'again', 'a')], 'c:output:0'),
    );
    expect((await jsonFrom('shapes', model)).tensors.at(-1)).toMatchObject({ name: 'y:0', shape: null });
  });
});

describe('check', () => {
  test.each(['affine', 'keras', 'loop', 'session', 'vocabulary', 'frozen/graph.pb'])(
    'says that every signature of %s will run',
    async (name) => {
      const { status, stdout } = await tensorweave('check', fixture(name));
      expect(stdout).toMatch(/^(ok +(function )?\w+ will run\n)+$/);
      expect(status).toBe(0);
    },
  );

  test('lists all missing ops and shape errors at once, and none that only follows from another', async () => {
    const twice = fn(
      'twice',
      [
        node('m1', 'MatMul', ['a', 'a']),
        node('m2', 'MatMul', ['a', 'a']),
        node('odd', 'Oddity', ['a']),
        node('sum', 'AddN', ['m1:product:0', 'm2:product:0', 'odd:y:0'], { T: 'type: DT_FLOAT', N: 'i: 3' }),
      ],
      'sum:sum:0',
    );
    const model = frozen(
      [
        placeholder('x', [2, 3]),
        placeholder('z', [4]),
        node('add', 'AddV2', ['x', 'z']),
        node('after', 'MatMul', ['add', 'add']),
        call('inner', 'twice', 'x'),
        node('custom', 'Mystery', ['x']),
        node('y', 'Neg', ['custom']),
      ],
      twice,
    );
    const { ok, signatures } = await jsonFrom('check', model);
    expect(ok).toBe(false);
    expect(signatures[0].missingOps).toEqual(['Mystery', 'Oddity']);
    expect(signatures[0].shapeErrors.map((error) => error.node).sort()).toEqual(['add', 'm1', 'm2']);
    const { status, stdout } = await tensorweave('check', model);
    expect(status).toBe(1);
    expect(stdout).toContain('missing ops: Mystery, Oddity');
    expect(stdout).toContain('shape error: MatMul "m2" in function "twice"');
  });

  test('finds an unknown op that ends a frozen graph', async () => {
    const { status, stdout } = await tensorweave(
      'check',
      frozen([placeholder('x', [2]), node('y', 'Mystery', ['x'])]),
    );
    expect([status, stdout]).toEqual([1, expect.stringContaining('missing ops: Mystery')]);
  });

  test('finds the errors that a pinned shape causes', async () => {
    const model = frozen([placeholder('x', [-1, -1]), call('y', 'square', 'x')], SQUARE);
    expect((await tensorweave('check', model, '--input', 'x=3,3')).status).toBe(0);
    expect((await tensorweave('check', model, '--input', 'x=3,4')).status).toBe(1);
  });

  test('fails a model whose checkpoint is missing', async () => {
    expect(await jsonFrom('check', withoutCheckpoint())).toMatchObject({
      ok: false,
      loadError: expect.stringContaining('is missing'),
    });
  });
});

test('check fails a signature that leaves a placeholder unfed, and passes one that TensorFlow.js completes', async () => {
  const float = { type: 'DT_FLOAT' };
  const nodes = [
    ...['a', 'b'].map((name) => ({ name, op: 'Placeholder', attr: { dtype: float } })),
    { name: 'y', op: 'AddV2', input: ['a', 'b'], attr: { T: float } },
  ];
  const modelWith = (inputs?: object): string =>
    file(
      'model.json',
      JSON.stringify({
        modelTopology: { node: nodes },
        signature: { inputs, outputs: { sum: { name: 'y:0' } } },
      }),
    );
  const [verdict] = (await jsonFrom('check', modelWith({ a: { name: 'a:0' } }))).signatures;
  expect(verdict).toMatchObject({
    ok: false,
    otherErrors: ['it needs placeholders that are not among its inputs: "b"'],
  });
  expect((await jsonFrom('check', modelWith())).ok).toBe(true);
  for (const more of [[], ['--fetch', 'sum']])
    expect(await jsonFrom('run', modelWith(), '-i', 'a=1', '-i', 'b=2', ...more)).toEqual({ sum: 3 });
});
