// Shapes and dtypes that get code of their own, and that random graphs are too small or too plain to meet.
import { EagerExecutor } from '@tensorweave/runtime';
import { sizeOf, tensor } from '@tensorweave/tensor';
import { configure, executeOp, profile, traced } from 'tensorweave';
import { beforeAll, describe, expect, test } from 'vitest';
import { BACKENDS } from './backends.js';

const reference = new EagerExecutor({ backend: 'reference' });

/** Small integers, on which arithmetic is exact in any order. */
const sample = (...shape) =>
  tensor(
    Float32Array.from({ length: sizeOf(shape) }, (_, i) => ((i * i) % 23) - 11),
    { shape },
  );
const cycling = (shape, items) =>
  tensor(
    Float32Array.from({ length: sizeOf(shape) }, (_, i) => items[((i * i) >> 3) % items.length]),
    { shape },
  );
const int = (value) => tensor(value, { dtype: 'int32' });
const sliding = (stride, padding) => ({ strides: [1, stride, stride, 1], padding });

const SPECIALS = [Number.NaN, -Infinity, Infinity, 0, -0, 1.5, -1.5];

describe.each(BACKENDS)('$label', ({ name, backend, isAbsent }) => {
  const check = test.skipIf(isAbsent);
  beforeAll(() => {
    const previous = configure({ backend });
    return () => configure(previous);
  });

  check.each([
    ['DepthwiseConv2dNative', [sample(2, 5, 11, 512), sample(3, 3, 512, 1)], sliding(1, 'SAME')],
    ['DepthwiseConv2dNative', [sample(1, 6, 14, 1024), sample(5, 5, 1024, 1)], sliding(2, 'SAME')],
    ['MaxPool', [sample(1, 7, 9, 512)], { ksize: [1, 3, 3, 1], ...sliding(2, 'VALID') }],
    ['ArgMax', [sample(301, 11), int(1)], {}],
    ['ArgMin', [cycling([7, 301], SPECIALS), int(0)], {}],
    ['ArgMax', [cycling([1000, 3], SPECIALS), int(1)], {}],
    ['ArgMin', [cycling([2, 1500], SPECIALS), int(0)], {}],
    ['ArgMax', [sample(3, 5000), int(-1)], { output_type: 'int32' }],
    ['Cast', [cycling([3000], [...SPECIALS, 2 ** 31, -(2 ** 31), 2 ** 31 - 128, -3e9])], { DstT: 'int32' }],
    ['Bitcast', [cycling([3000], SPECIALS)], { type: 'int32' }],
    ['BitwiseAnd', [int(sample(3000).array()), int(0x7f800006)], {}],
    ['BitwiseOr', [int(sample(1000, 3).array()), int([1, -8, 256])], {}],
    ['ResizeNearestNeighbor', [int(sample(1, 30, 30, 3).array()), int([41, 23])], {}],
    ['ResizeBilinear', [sample(2, 8, 8, 5), int([32, 16])], { half_pixel_centers: true }],
    ['ResizeBilinear', [sample(1, 64, 16, 3), int([16, 32])], { half_pixel_centers: true }],
  ])('%s (%#) is compiled, and equals the reference', (op, inputs, attrs) => {
    const apply = traced((x) => executeOp(op, [x, ...inputs.slice(1)], attrs)[0]);
    const { result, ops } = profile(() => apply(inputs[0]));
    expect(ops.map((each) => each.backend)).toEqual([name]);
    const [expected] = reference.execute(op, inputs, attrs);
    expect([result.dtype, result.dims]).toEqual([expected.dtype, expected.dims]);
    expect(result.values.findIndex((value, i) => value !== expected.values[i])).toBe(-1);
  });

  check.each([1, 3, 8])('%i rows times a large matrix that is fed equal the reference', (rows) => {
    const inputs = [sample(rows, 650), sample(650, 411)];
    const product = traced((x, y) => executeOp('MatMul', [x, y])[0])(...inputs);
    expect(product.values).toEqual(reference.execute('MatMul', inputs, {})[0].values);
  });

  check.each([2, 3, 4, 5, 7, 10, 16, 21, 32, 33])('many softmaxes of %i equal the reference', (length) => {
    const logits = cycling([259, length], [...sample(97).values, Number.NaN, -Infinity, Infinity]);
    const { result, ops } = profile(() => traced((x) => executeOp('Softmax', [x])[0])(logits));
    expect(ops.map((each) => each.backend)).toEqual([name]);
    const [{ values }] = reference.execute('Softmax', [logits], {});
    const differs = (value, i) => !Object.is(value, values[i]) && !(Math.abs(value - values[i]) < 1e-6);
    expect(result.values.findIndex(differs)).toBe(-1);
  });
});
