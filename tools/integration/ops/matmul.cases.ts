import { any, f32, op } from '../../oracle/cases.js';

export default [
  op('MatMul', [f32([2, 3]), f32([3, 4])]),
  op('MatMul', [f32([3, 2]), f32([4, 3])], { transpose_a: true, transpose_b: true }),
  op('MatMul', [f32([2, 0]), f32([0, 4])]),
  op('MatMul', [f32([2, 3]), f32([4, 2])]),
  ...['float16', 'float64', 'int64', 'complex64'].map((dtype) =>
    op('MatMul', [any(dtype, [2, 3]), any(dtype, [3, 1])]),
  ),
];
