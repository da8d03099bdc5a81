import { abs, linalg } from '@tensorweave/unified-api';
import { any, constant, f32, fed } from '../../oracle/cases.js';
import { twin } from '../../oracle/twins.js';
import { DTYPES } from './inputs.js';

const square = fed([
  [4, 1],
  [1, 3],
]);
const f64 = (dims) => any('float64', dims);
const complex = (dims) => any('complex64', dims);

// biome-ignore format: one case a line
export default [
  twin('matMul', 'tf.matmul', [
    ...DTYPES.filter((dtype) => dtype !== 'uint8').map((dtype) => [any(dtype, [2, 3]), any(dtype, [3, 1])]),
    [f32([3, 2]), f32([1, 3]), true, true],
    [f32([2, 1, 3]), f32([3, 2])],
    [f32([2, 1, 3, 2]), f32([2, 3, 1]), true],
    [complex([2, 2]), complex([2, 2]), true],
    [complex([2, 2, 1]), complex([1, 2, 2]), true, true],
    [f32([2, 0]), f32([0, 2])],
    [f32([2, 3]), f32([2, 3])],
    [f32([3]), f32([3, 1])],
    [f32([2, 1, 1]), f32([3, 1, 1])],
  ]),
  twin('dot', 'lambda a, b: tf.tensordot(a, b, 1)', [
    ...['float32', 'float64', 'float16', 'int32', 'complex64'].map((dtype) => [any(dtype, [3]), any(dtype, [3])]),
    [f32([1, 3]), f32([3])], [f32([2]), f32([2, 3])], [f32([1, 2]), f32([2, 1])], [f32([0]), f32([0])], [f32([3]), f32([1])], [f32([]), f32([2])],
  ]),
  twin('outerProduct', 'lambda a, b: tf.tensordot(a, b, 0)', [
    ...['float32', 'float16', 'int32', 'complex64'].map((dtype) => [any(dtype, [2]), any(dtype, [3])]),
    [f32([0]), f32([2])], [f32([2]), any('int32', [2])],
  ]),
  twin('einsum', 'tf.einsum', [
    ...['float32', 'float64', 'float16', 'int32', 'complex64'].map((dtype) => ['ij, jk', any(dtype, [2, 3]), any(dtype, [3, 1])]),
    ['ba', f32([2, 3])], ['aB', f32([2, 3])], ['ii', square], ['ii->i', square], ['...i,...i->...', f32([2, 3]), f32([3])], [',i->i', f32([]), f32([2])],
    ['ij,jk,k->i', f32([2, 3]), f32([3, 2]), f32([2])],
    ['i,i,i', f32([2]), f32([2]), f32([2])],
    ['i,j,k,j->ki', f32([2]), f32([3]), f32([2]), f32([3])],
    ['...ij,jk,...k->...i', f32([2, 1, 3]), f32([3, 2]), f32([2, 2])],
    ['ij,j->i', f32([2, 0]), f32([0])],
    ['ij,j->i', f32([2, 3]), f32([2])], ['ij,jk', square], ['ij->k', square], ['ijk', square], ['ij->ji->ij', square], ['i1->i', square],
  ]),
  // With no arrow, Python refuses to keep the axes of an ellipsis.
  twin('einsum', 'lambda _, a, b: tf.einsum("...i,...i->...", a, b)', [['...i,...i', f32([2, 3]), f32([3])]]),
  twin('linalg.bandPart', 'tf.linalg.band_part', [[f32([2, 3, 3]), 0, 1], [square, -1, 0], [square, 3, 0]]),
  twin('linalg.diagPart', 'tf.linalg.diag_part', [[f32([2, 2, 3])], [f32([2])]]),
  twin('linalg.trace', 'tf.linalg.trace', [...['float32', 'float64', 'float16', 'int32', 'complex64'].map((dtype) => [any(dtype, [2, 2, 3])]), [f32([0, 2, 2])], [f32([2])]]),
  ...['det', 'inv', 'cholesky'].map((name) => twin(`linalg.${name}`, `tf.linalg.${name}`, [[square], [f32([0, 0])], [f32([2, 3])]])),
  twin('linalg.solve', 'tf.linalg.solve', [[square, f32([2, 1])], [fed([[1, 1], [1, 1]]), f32([2, 1])], [square, f32([2])]]),
  twin('linalg.triangularSolve', 'tf.linalg.triangular_solve', [[square, f32([2, 1])], [square, f32([2, 2, 1]), false], [square, f32([3, 1])]]),
  twin('linalg.qr', 'tf.linalg.qr', [[f32([3, 2])], [f32([3, 2]), true], [f32([2])]]),
  // Vectors have an arbitrary sign, so their magnitudes are compared.
  twin('linalg.svd', 'lambda x, full=False: [tf.abs(y) for y in tf.linalg.svd(x, full)]', [[f64([2, 3, 2])], [f64([2, 3]), true], [any('complex128', [2, 2])], [f32([2])]],
    (x, full) => linalg.svd(x, full).map((y) => abs(y))),
  twin('linalg.eigh', 'lambda x: [tf.abs(y) for y in tf.linalg.eigh(x)]', [[f64([2, 3, 3])], [f32([2, 3])]], (x) => linalg.eigh(x).map((y) => abs(y))),
  twin('linalg.lu', 'lambda x: list(tf.linalg.lu(x))', [[f32([2, 3, 3])], [f32([2, 3])]]),
  twin('linalg.lstsq', 'tf.linalg.lstsq', [[f64([3, 2]), f64([3, 1])], [f64([2, 2, 3]), f64([2, 2, 1]), 0.5], [f64([3, 2]), f64([3, 1]), 0, false], [f32([3, 2]), f32([2, 1])]]),
  twin('linalg.pinv', 'tf.linalg.pinv', [[f64([2, 3, 2])], [f64([2, 4]), 0.9], [constant([[1, 2], [2, 4]], 'float32')], [f32([2])]]),
  twin('linalg.cross', 'tf.linalg.cross', [[f32([2, 3]), f32([2, 3])], [f32([2]), f32([2])]]),
];
