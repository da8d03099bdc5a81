// What TensorFlow's recorded answers cannot show: printing, limits, and what its CPU kernels lack.
import { tensor } from '@tensorweave/tensor';
import { afterEach, expect, test, vi } from 'vitest';
import { node } from './run-node.js';

const int32 = (value) => tensor(value, { dtype: 'int32' });
const int64 = (value) => tensor(value, { dtype: 'int64' });
const refusal = (code, message = /./) =>
  expect.objectContaining({ code, message: expect.stringMatching(message) });

afterEach(() => vi.restoreAllMocks());

test.each(['Placeholder', 'PlaceholderV2'])('a %s that was not fed names its dtype and shape', (op) => {
  expect(node(op, { dtype: 'int64', shape: [null, 2] })).toThrow(
    refusal('INVALID_ARGUMENT', /int64 and shape \[\?,2\]/),
  );
});

test('a failed Assert shows the start of its data', () => {
  expect(() => node('Assert')(tensor(false), tensor('x is bad:'), tensor([0.1, 2, 3, 4]))).toThrow(
    'assertion failed: [x is bad:] [0.1 2 3...]',
  );
});

test('Print passes its input on, and prints only the first first_n times', () => {
  const printed = vi.spyOn(console, 'error').mockImplementation(() => {});
  const [print, x] = [node('Print', { message: 'seen ', first_n: 1 }), tensor(1)];
  expect([print(x, int64([1, 2])), print(x, int64([3]))]).toEqual([x, x]);
  expect(printed.mock.calls).toEqual([['seen [1 2]']]);
});

test('PrintV2 prints on the console, even when asked for a file', () => {
  const [out, err] = ['log', 'error'].map((method) => vi.spyOn(console, method).mockImplementation(() => {}));
  node('PrintV2', { output_stream: 'stdout' })(tensor('one'));
  node('PrintV2', { output_stream: 'file://log.txt' })(tensor('two'));
  expect([out.mock.calls, err.mock.calls]).toEqual([[['one']], [['two']]]);
});

test('DepthToSpace and SpaceToDepth take channels first', () => {
  const attrs = { block_size: 2, data_format: 'NCHW' };
  const deep = tensor([1, 2, 3, 4, 5, 6, 7, 8], { shape: [1, 4, 1, 2] });
  const wide = node('DepthToSpace', attrs)(deep);
  expect([wide.dims, [...wide.data()]]).toEqual([
    [1, 1, 2, 4],
    [1, 3, 2, 4, 5, 7, 6, 8],
  ]);
  expect(node('SpaceToDepth', attrs)(wide).array()).toEqual(deep.array());
});

const [one, huge] = [tensor(1), int64(2 ** 50)];
const emptyRows = tensor([], { shape: [2 ** 50, 0] });

test.each([
  ['Fill', [int64([2 ** 25, 2 ** 25]), one]],
  ['Range', [int64(0), huge, int64(1)]],
  ['LinSpace', [one, one, huge]],
  ['Tile', [tensor([1]), int64([2 ** 50])]],
  ['BroadcastTo', [one, int64([2 ** 50])]],
  ['Pad', [tensor([1]), int64([[0, 2 ** 50]])]],
  ['Sum', [emptyRows, int32(1)]],
  ['UniqueV2', [emptyRows, int32([0])]],
  ['OneHot', [int32([0, 1]), int32(2 ** 31 - 1), one, one]],
  ['DenseBincount', [int64([0]), huge, tensor([1])]],
  ['DynamicStitch', [int32([2 ** 31 - 1]), tensor([1])]],
  ['ScatterNd', [int64([[0]]), tensor([1]), int64([2 ** 50])]],
  ['SegmentSum', [tensor([1]), int64([2 ** 50])]],
  ['SpaceToBatchND', [tensor([[1]]), int32([1]), int64([[0, 2 ** 50]])]],
  ['SparseFillEmptyRows', [int64([[0]]), tensor([1]), int64([2 ** 50]), one]],
  ['RaggedRange', [int64(0), huge, int64(1)]],
])('%s refuses to make a tensor that is over the limit', (op, inputs) => {
  expect(() => node(op)(...inputs)).toThrow(refusal('RESOURCE_EXHAUSTED'));
});
