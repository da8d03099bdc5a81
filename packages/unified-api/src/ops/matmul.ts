// Products of vectors and matrices.
import { isComplex, type Tensor } from '@tensorweave/tensor';
import { convertAll, op } from '../execute.js';
import { describe, dtypeOf, type TensorLike } from '../values.js';
import { expandDims, reshape, squeeze } from './array.js';
import { mul } from './elementwise-binary.js';
import { conj } from './elementwise-cast.js';
import { argumentError, knownRank } from './support.js';

/** The matrix product of the last two axes. Any axes before them are a batch, and broadcast. */
export function matMul(a: TensorLike, b: TensorLike, transposeA = false, transposeB = false): Tensor {
  const operands = convertAll([a, b]);
  const isPlain = !transposeA && !transposeB;
  if (operands.every(({ shape }) => shape.rank !== null && shape.rank <= 2)) {
    return op('MatMul', operands, isPlain ? undefined : { transpose_a: transposeA, transpose_b: transposeB });
  }
  // The batched op also conjugates what it transposes.
  const inputs = operands.map((x, i) => ([transposeA, transposeB][i] && isComplex(dtypeOf(x)) ? conj(x) : x));
  return op('BatchMatMulV2', inputs, { adj_x: transposeA, adj_y: transposeB });
}

/** The product of two vectors, of a matrix and a vector, or of two matrices. */
export function dot(a: TensorLike, b: TensorLike): Tensor {
  const [left, right] = convertAll([a, b]);
  const ranks = [left, right].map((x) => knownRank(x, 'dot'));
  if (ranks.some((rank) => rank !== 1 && rank !== 2)) {
    throw argumentError(`dot takes vectors and matrices, got shapes ${left.shape} and ${right.shape}`);
  }
  const product = matMul(
    ranks[0] === 1 ? expandDims(left, 0) : left,
    ranks[1] === 1 ? expandDims(right, 1) : right,
  );
  const added = [0, 1].filter((axis) => ranks[axis] === 1);
  return added.length === 0 ? product : squeeze(product, added);
}

/** The matrix of the products of each element of one vector with each of another. */
export function outerProduct(a: TensorLike, b: TensorLike): Tensor {
  const [column, row] = convertAll([a, b]);
  return mul(reshape(column, [-1, 1]), reshape(row, [1, -1]));
}

const EQUATION = /^([a-z.,]*)(?:->([a-z.]*))?$/i;

/**
 * Sums products of tensors over the labels that the result lacks.
 *
 * @example einsum('bij,bjk->bik', a, b)
 */
export function einsum(equation: string, ...tensors: TensorLike[]): Tensor {
  const parts = typeof equation === 'string' && EQUATION.exec(equation.replace(/\s/g, ''));
  if (!parts) throw argumentError(`expected an equation such as 'ij,jk->ik', got ${describe(equation)}`);
  const [, left, result = implicitResult(left)] = parts;
  const terms = left.split(',');
  if (terms.length !== tensors.length) {
    throw argumentError(`the equation '${equation}' takes ${terms.length} tensors, got ${tensors.length}`);
  }
  const operands = convertAll(tensors);
  // The op takes two operands at most, so each step keeps the labels that later ones need.
  while (operands.length > 2) {
    const pair = terms.splice(0, 2);
    const later = terms.join('') + result;
    const kept = [...new Set(labelsOf(pair.join('')))].filter((label) => later.includes(label)).join('');
    operands.unshift(op('Einsum', operands.splice(0, 2), { equation: `${pair.join(',')}->${kept}` }));
    terms.unshift(kept);
  }
  return op('Einsum', operands, { equation: `${terms.join(',')}->${result}` });
}

const labelsOf = (text: string): string[] => text.match(/\.\.\.|[a-zA-Z]/g) ?? [];

/** With no arrow, the result has the ellipsis and then the labels that appear once, in alphabetical order. */
function implicitResult(left: string): string {
  const isKept = (label: string): boolean =>
    label === '...' || left.indexOf(label) === left.lastIndexOf(label);
  return [...new Set(labelsOf(left))].filter(isKept).sort().join('');
}
