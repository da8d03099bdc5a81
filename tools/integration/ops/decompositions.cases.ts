import { any, constant, f32, fed, op, program } from '../../oracle/cases.js';

const DTYPES = ['float32', 'float64', 'complex128'] as const;
const l2 = (value: number) => constant(value, 'float64');
const rankOne = fed([1, 2, 2, 4, 3, 6], 'float64', [3, 2]);

/** Vectors have an arbitrary sign or phase, so these check q diag(w) pᴴ, which does not depend on it. */
const weighted = (add, q, w, p) =>
  add('BatchMatMulV2', [add('Mul', [q, add('ExpandDims', [w, -2])[0]])[0], p], { adj_y: true })[0];

const svd = (x, full_matrices = false) =>
  program(`Svd of ${x.label}, full_matrices ${full_matrices}`, (add) => {
    const [s, u, v] = add('Svd', [x], { full_matrices });
    if (!full_matrices)
      return [
        s,
        weighted(
          add,
          u,
          (x.label.startsWith('complex') ? add('Mul', [s, add('Conj', [s])[0]]) : add('Square', [s]))[0],
          v,
        ),
      ];
    return [s, ...[u, v].map((q) => add('BatchMatMulV2', [q, q], { adj_y: true })[0])];
  });

/** Without vectors, TensorFlow's other outputs are uninitialized. */
const valuesOf = (type, x) => {
  const { label, build } = op(type, [x], { [type === 'Svd' ? 'compute_uv' : 'compute_v']: false });
  return program(label, (add, graph) => build(add, graph).slice(0, 1));
};

const eigen = (x) =>
  program(`SelfAdjointEigV2 of ${x.label}`, (add) => {
    const [e, v] = add('SelfAdjointEigV2', [x]);
    return [e, weighted(add, v, add('Square', [e])[0], v)];
  });

export default [
  ...DTYPES.flatMap((dtype) => [
    svd(any(dtype, [2, 4, 2], [-1, 1])),
    svd(any(dtype, [3, 5], [-1, 1])),
    eigen(any(dtype, [2, 3, 3], [-1, 1])),
    valuesOf('Svd', any(dtype, [3, 3])),
    valuesOf('SelfAdjointEigV2', any(dtype, [4, 4])),
    op('Lu', [any(dtype, [2, 3, 3])]),
    op('MatrixSolveLs', [any(dtype, [2, 4, 2]), any(dtype, [2, 4, 3]), l2(0.5)], {
      fast: dtype !== 'complex128',
    }),
    op('MatrixSolveLs', [any(dtype, [2, 4]), any(dtype, [2, 1]), l2(0)]),
  ]),
  svd(any('float64', [2, 3]), true),
  svd(any('complex128', [5, 2]), true),
  svd(fed([0, 0, 0, 0, 0, 0], 'float64', [3, 2]), true),
  op('Svd', [f32([0, 2, 3])]),
  op('Svd', [f32([2, 0])]),
  op('Svd', [f32([0, 2])], { full_matrices: true }),
  op('Svd', [f32([3])]),
  valuesOf('Svd', constant([1, Number.NaN, 2, 3], 'float32', [2, 2])),
  valuesOf('Svd', constant([1e200, 2e200, -3e200, 1e200], 'float64', [2, 2])),
  valuesOf('SelfAdjointEigV2', constant([0, 9, 1, 0], 'float32', [2, 2])),
  valuesOf('SelfAdjointEigV2', constant([1, 0, Number.NaN, 3], 'float32', [2, 2])),
  op('SelfAdjointEigV2', [f32([2, 0, 0])]),
  op('SelfAdjointEigV2', [f32([2, 3])]),
  op('Lu', [f32([3, 3])], { output_idx_type: 'int64' }),
  op('Lu', [f32([2, 0, 0])]),
  op('Lu', [fed([1, 2, 2, 4], 'float32', [2, 2])]),
  op('Lu', [f32([2, 3])]),
  op('MatrixSolveLs', [rankOne, any('float64', [3, 2]), l2(0)], { fast: false }),
  op('MatrixSolveLs', [fed([1, 0, 0, 0], 'float32', [2, 2]), f32([2, 1]), l2(0)]),
  op('MatrixSolveLs', [f32([2, 2]), f32([3, 1]), l2(0)]),
  op('MatrixSolveLs', [f32([2, 2]), f32([2, 1]), l2(-1)]),
  ...(['float32', 'int64', 'uint8'] as const).map((dtype) =>
    op('Cross', [any(dtype, [2, 3]), any(dtype, [2, 3])]),
  ),
  op('Cross', [f32([4]), f32([4])]),
];
