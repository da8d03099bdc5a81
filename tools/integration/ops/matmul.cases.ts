import { any, f32, fed, op } from '../../oracle/cases.js';

const einsum = (equation: string, ...operands: number[][]) =>
  op(
    'Einsum',
    operands.map((dims) => f32(dims)),
    { equation },
  );

export default [
  op('MatMul', [f32([2, 3]), f32([3, 4])]),
  op('MatMul', [f32([3, 2]), f32([4, 3])], { transpose_a: true, transpose_b: true }),
  op('MatMul', [f32([5, 6]), f32([7, 6])], { transpose_b: true }),
  op('MatMul', [f32([6, 5]), f32([6, 9])], { transpose_a: true }),
  op('MatMul', [f32([2, 0]), f32([0, 4])]),
  op('MatMul', [f32([2, 3]), f32([4, 2])]),
  op('MatMul', [f32([3]), f32([3, 2])]),
  op('MatMul', [
    fed([[0, 1]]),
    fed([
      [Number.POSITIVE_INFINITY, 1],
      [2, 3],
    ]),
  ]),
  op('MatMul', [fed([[2 ** 31 - 1, 3]], 'int32'), fed([[2 ** 31 - 3], [5]], 'int32')]),
  ...['float16', 'float64', 'int64', 'complex64'].map((dtype) =>
    op('MatMul', [any(dtype, [2, 3]), any(dtype, [3, 1])]),
  ),
  op('MatMul', [any('complex64', [3, 2]), any('complex64', [3, 1])], { transpose_a: true }),

  op('BatchMatMul', [f32([2, 2, 3]), f32([2, 4, 3])], { adj_y: true }),
  op('BatchMatMul', [f32([2, 2, 3]), f32([1, 3, 4])]),
  op('BatchMatMulV2', [f32([2, 1, 2, 3]), f32([3, 3, 2])]),
  op('BatchMatMulV2', [f32([3, 2, 3]), f32([3, 4])]),
  op('BatchMatMulV2', [f32([2, 3, 2]), f32([3, 4])], { adj_x: true }),
  op('BatchMatMulV2', [f32([0, 2, 3]), f32([1, 3, 4])]),
  op('BatchMatMulV2', [f32([2, 2, 3]), f32([3, 3, 4])]),
  op('BatchMatMulV2', [any('complex128', [2, 3, 2]), any('complex128', [1, 3])], {
    adj_x: true,
    adj_y: true,
  }),
  op('BatchMatMulV3', [f32([2, 2, 3]), f32([2, 3, 1])], { Tout: 'float32' }),
  op('BatchMatMulV3', [any('int8', [2, 3], [-128, 128]), any('uint8', [3, 2], [0, 256])], { Tout: 'int32' }),

  einsum('ij,jk->ik', [2, 3], [3, 4]),
  einsum('bhqd,bhkd->bhqk', [2, 2, 3, 2], [2, 2, 1, 2]),
  einsum('...ij,...jk->...ik', [2, 1, 2, 3], [3, 3, 2]),
  einsum('a...,a...->...', [2, 3], [2, 2, 1]),
  einsum('iij,jk->ki', [2, 2, 3], [3, 2]),
  einsum('ij,kl->il', [2, 3], [4, 2]),
  einsum('ij,kl->il', [1, 0], [3, 3]),
  einsum(',i->i', [], [3]),
  einsum('ijk->kj', [2, 3, 2]),
  einsum('ii->', [3, 3]),
  einsum('ij->iji', [2, 3]),
  einsum('ij,jk->ik', [2, 3], [1, 4]),
  einsum('ij->z', [2, 3]),
  op('Einsum', [any('int32', [3]), any('int32', [3])], { equation: 'i,i->' }),
];
