// The flags of `saved_model_cli`. The expected listings are what that of TensorFlow 2.19 prints.
import { readFileSync } from 'node:fs';
import { encodeNpy, encodeNpz, loadNpy } from '@tensorweave/model-io';
import { tensor } from '@tensorweave/tensor';
import { expect, test } from 'vitest';
import { DIGITS, echo, file, fixture, scratch, tensorweave } from './command.js';

const show = async (...args: string[]): Promise<string> =>
  (await tensorweave('show', '--dir', ...args)).stdout;

const SIGNATURE = `The given SavedModel SignatureDef contains the following input(s):
  inputs['image'] tensor_info:
      dtype: DT_FLOAT
      shape: (-1, 8, 8, 1)
      name: serve_image:0
The given SavedModel SignatureDef contains the following output(s):
  outputs['output_0'] tensor_info:
      dtype: DT_FLOAT
      shape: (-1, 10)
      name: StatefulPartitionedCall:0
Method name is: tensorflow/serving/predict
`;

test('show --dir lists the tag sets', async () => {
  expect(await show(fixture('session'))).toBe(
    "The given SavedModel contains the following tag-sets:\n'serve'\n'train'\n",
  );
});

test('show --tag_set lists the signatures', async () => {
  expect(
    await show(DIGITS, '--tag_set=serve'),
  ).toBe(`The given SavedModel MetaGraphDef contains SignatureDefs with the following keys:
SignatureDef key: "__saved_model_init_op"
SignatureDef key: "serve"
SignatureDef key: "serving_default"
`);
});

test('show --signature_def describes one', async () => {
  expect(await show(DIGITS, '--tag_set', 'serve', '--signature_def', 'serve')).toBe(SIGNATURE);
});

test('show --all describes every signature, and lists the ops', async () => {
  const listing = await show(DIGITS, '--all');
  expect(listing).toMatch(/^\nMetaGraphDef with tag-set: 'serve' contains the following SignatureDefs:\n/);
  expect(listing).toContain(`\nsignature_def['serve']:\n${SIGNATURE.replace(/^(?=.)/gm, '  ')}`);
  expect(listing).toMatch(
    /The MetaGraph with tag set \['serve'\] contains the following ops: \{.*'Conv2D', /,
  );
});

test.each([
  [['--tag_set', 'gpu'], /no tag set "gpu".*"serve"/],
  [['--tag_set', 'serve', '--signature_def', 'constructor'], /no signature "constructor".*"serving_default"/],
])('show %j fails and lists the choices', async (args, message) => {
  expect(await tensorweave('show', '--dir', DIGITS, ...args)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(message),
  });
});

test('run takes --inputs, writes KEY.npy to --outdir, and replaces it only with --overwrite', async () => {
  const outdir = scratch('out/nested');
  const archive = file('b.npz', await encodeNpz({ two: tensor(2), three: tensor(3) }));
  const x = file('a.npy', encodeNpy(tensor(5, { dtype: 'float64' })));
  const run = (key: string, ...more: string[]) =>
    tensorweave(
      'run',
      '--dir',
      fixture('affine'),
      '--tag_set',
      'serve',
      '--signature_def',
      'scale',
      '--inputs',
      `x=${x};factor=${archive}[${key}];`,
      '--outdir',
      outdir,
      ...more,
    );

  expect(await run('two')).toEqual({
    status: 0,
    stdout: `Result for output key y:\n10.0\nOutput y is saved to ${outdir}/y.npy\n`,
    stderr: '',
  });
  const first = readFileSync(`${outdir}/y.npy`);
  expect(await run('three')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Add "--overwrite"'),
  });
  expect(readFileSync(`${outdir}/y.npy`)).toEqual(first);
  expect((await run('three', '--overwrite')).status).toBe(0);
  expect((await loadNpy(`${outdir}/y.npy`)).item()).toBe(15);
});

test('run --tag_set chooses the graph', async () => {
  const { status, stdout } = await tensorweave(
    'run',
    '--dir',
    fixture('session'),
    '--tag_set',
    'train',
    '--signature_def',
    'train',
    '--inputs',
    'x=[[1, 2, 3]]',
  );
  expect([status, stdout]).toEqual([0, expect.stringMatching(/^Result for output key y:\n\[\[.*\]\]\n$/)]);
});

test.each(['--input_exprs', '--input_examples'])('run %s says what to use instead', async (flag) => {
  const { status, stderr } = await tensorweave('run', '--dir', DIGITS, flag, 'image=np.ones((1, 8, 8, 1))');
  expect([status, stderr]).toEqual([2, expect.stringMatching(/takes Python.*--input /)]);
});

test.each([
  ['DT_FLOAT', '[[2.5], [3], [-10.125]]', '[[  2.5  ]\n [  3.   ]\n [-10.125]]'],
  ['DT_FLOAT', '[0.1, 1e-5, NaN]', '[1.e-01 1.e-05    nan]'],
  ['DT_DOUBLE', '[[[0.123456789]], [[2]]]', '[[[0.12345679]]\n\n [[2.        ]]]'],
  ['DT_DOUBLE', '1e-7', '1e-07'],
  ['DT_INT64', '[-3, 100]', '[ -3 100]'],
  ['DT_INT32', JSON.stringify(Array(1001).fill(7)), '[7 7 7 ... 7 7 7]'],
  [
    'DT_INT32',
    JSON.stringify(Array(8).fill(1e9)),
    `[${'1000000000 '.repeat(6).trim()}\n 1000000000 1000000000]`,
  ],
  ['DT_BOOL', '[true, false]', '[ True False]'],
  ['DT_STRING', '["é\\n", "it\'s"]', `[b'\\xc3\\xa9\\n' b"it's"]`],
])('run prints %s as NumPy does (%#)', async (dtype, given, printed) => {
  const { stdout } = await tensorweave('run', '--dir', echo(dtype), '--input', given);
  expect(stdout).toBe(`Result for output key y:\n${printed}\n`);
});
