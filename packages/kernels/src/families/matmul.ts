// Matrix products, and Einsum, which rearranges its operands into one.
import { broadcastDims, type Einsum, mergeDims, resolveEinsum, stridesOf } from '@tensorweave/op-defs';
import { invalidArgument, sameDims, sizeOf, type Tensor } from '@tensorweave/tensor';
import { addProduct, type MatrixView, matrixView, transposedView } from '../algorithms/matrix-product.js';
import { defineFamily } from '../built-in.js';
import type { Kernel, KernelContext, KernelTable } from '../kernel.js';
import { arithmeticOf } from '../support/arithmetic.js';
import { broadcastPositions, copyStrided, readStrided } from '../support/move.js';
import { requireMinRank, requireRank } from '../support/operands.js';
import { conjugated, reshaped, zeros } from '../support/results.js';
import { cast } from './elementwise/cast.js';

/** Multiplies the matrices in the last two axes, broadcasting the other axes. */
function multiply(
  a: Tensor,
  transposeA: boolean,
  b: Tensor,
  transposeB: boolean,
  context: KernelContext,
): Tensor {
  const [batchA, batchB] = [[...a.dims], [...b.dims]];
  const [heightA, widthA] = batchA.splice(-2);
  const [heightB, widthB] = batchB.splice(-2);
  const rows = transposeA ? widthA : heightA;
  const columns = transposeB ? heightB : widthB;
  const inner = mergeDims(transposeA ? heightA : widthA, transposeB ? widthB : heightB, 'inner dimensions');
  const batch = broadcastDims(batchA, batchB);
  const dims = [...batch, rows, columns];
  if (a.size === 0 || b.size === 0) return zeros(a.dtype, dims);

  const arithmetic = arithmeticOf(a.dtype);
  const sums = arithmetic.filled(sizeOf(dims), arithmetic.zero);
  const [left, right] = [arithmetic.read(a), arithmetic.read(b)];
  const view = (matrix: MatrixView, transpose: boolean): MatrixView =>
    transpose ? transposedView(matrix) : matrix;
  const addAt = (size: number, i: number, j: number, to: number): void =>
    addProduct(
      a.dtype,
      { rows: size, inner, columns },
      view(matrixView(left, i * rows * inner, widthA), transposeA),
      view(matrixView(right, j * inner * columns, widthB), transposeB),
      matrixView(sums, to * rows * columns, columns),
      context,
    );
  if (sizeOf(batchB) === 1 && (!transposeA || sizeOf(batchA) === 1)) {
    // Against one matrix, a whole batch is one tall matrix.
    addAt(sizeOf(batchA) * rows, 0, 0, 0);
  } else {
    const [fromA, fromB] = [broadcastPositions(batchA, batch), broadcastPositions(batchB, batch)];
    for (let to = 0; to < fromA.length; to++) addAt(rows, fromA[to], fromB[to], to);
  }
  return arithmetic.toTensor(dims, sums);
}

export function matMul(
  [a, b]: readonly Tensor[],
  attrs: { transpose_a: boolean; transpose_b: boolean },
  context: KernelContext,
): Tensor {
  requireRank(a, 2, 'a');
  requireRank(b, 2, 'b');
  return multiply(a, attrs.transpose_a, b, attrs.transpose_b, context);
}

const batchMatMul: Kernel<{ adj_x: boolean; adj_y: boolean }> = ([x, y], { adj_x, adj_y }, context) => {
  requireMinRank(x, 2, 'x');
  requireMinRank(y, 2, 'y');
  return multiply(adj_x ? conjugated(x) : x, adj_x, adj_y ? conjugated(y) : y, adj_y, context);
};

/** A tensor with a label for each axis. A label that repeats stands for the diagonal of its axes. */
interface Term {
  readonly tensor: Tensor;
  readonly labels: readonly string[];
}

/** The step in the term's storage for a step along each of `labels`; 0 where the term is broadcast. */
function labelStrides({ tensor, labels: own }: Term, labels: readonly string[]): number[] {
  const strides = stridesOf(tensor.dims);
  return labels.map((label) =>
    own.reduce(
      (sum, other, axis) => (other === label && tensor.dims[axis] > 1 ? sum + strides[axis] : sum),
      0,
    ),
  );
}

const distinct = (labels: readonly string[]): string[] => [...new Set(labels)];

function einsum(operands: readonly Tensor[], equation: Einsum, context: KernelContext): Tensor {
  const { dtype } = operands[0];
  const dimsOf = (labels: readonly string[]): number[] =>
    labels.map((label) => equation.sizes.get(label) ?? 1);

  /** The term with an axis for each group of labels. */
  function arrange(term: Term, groups: readonly (readonly string[])[]): Tensor {
    const labels = groups.flat();
    const dims = dimsOf(labels);
    const isInOrder =
      sameDims(dims, term.tensor.dims) && labels.every((label, i) => label === term.labels[i]);
    return reshaped(
      isInOrder ? term.tensor : readStrided(term.tensor, dims, labelStrides(term, labels)),
      groups.map((group) => sizeOf(dimsOf(group))),
    );
  }

  /** Sums over the labels that nothing else has, as a product with a column of ones. */
  function reduce(term: Term, needed: readonly string[]): Term {
    const summed = distinct(term.labels).filter((label) => !needed.includes(label));
    if (summed.length === 0) return term;
    const labels = distinct(term.labels).filter((label) => needed.includes(label));
    const matrix = arrange(term, [labels, summed]);
    const { filled, one, toTensor } = arithmeticOf(dtype);
    const ones = toTensor([matrix.dims[1], 1], filled(matrix.dims[1], one));
    return { tensor: reshaped(multiply(matrix, false, ones, false, context), dimsOf(labels)), labels };
  }

  function contract(a: Term, b: Term): Term {
    const shared = distinct(a.labels).filter((label) => b.labels.includes(label));
    const batch = shared.filter((label) => equation.output.includes(label));
    const inner = shared.filter((label) => !batch.includes(label));
    const [rows, columns] = [a, b].map((term) =>
      distinct(term.labels).filter((label) => !shared.includes(label)),
    );
    const [left, right] = [arrange(a, [batch, rows, inner]), arrange(b, [batch, inner, columns])];
    const labels = [...batch, ...rows, ...columns];
    return { tensor: reshaped(multiply(left, false, right, false, context), dimsOf(labels)), labels };
  }

  const [first, second] = operands.map((tensor, i) =>
    reduce({ tensor, labels: equation.inputs[i] }, [...equation.output, ...(equation.inputs[1 - i] ?? [])]),
  );
  const result = second ? contract(first, second) : first;
  const labels = distinct(equation.output);
  if (labels.length === equation.output.length) return reshaped(arrange(result, [labels]), equation.dims);
  const tensor = zeros(dtype, equation.dims);
  copyStrided(
    dimsOf(labels),
    { tensor: result.tensor, offset: 0, strides: labelStrides(result, labels) },
    { tensor, offset: 0, strides: labelStrides({ tensor, labels: equation.output }, labels) },
  );
  return tensor;
}

export const matmulKernels: KernelTable = defineFamily({
  MatMul: matMul,
  BatchMatMulV2: batchMatMul,
  BatchMatMulV3: (inputs, attrs, context) =>
    batchMatMul(
      inputs.map((x) => cast(x, attrs.Tout)),
      attrs,
      context,
    ),

  BatchMatMul([x, y], attrs, context) {
    if (!sameDims(x.dims.slice(0, -2), y.dims.slice(0, -2)))
      throw invalidArgument(`x and y must have the same batch dims, got shapes ${x.shape} and ${y.shape}`);
    return batchMatMul([x, y], attrs, context);
  },

  Einsum(operands, { equation }, context) {
    const dims = operands.map((x) => x.dims);
    return einsum(operands, resolveEinsum(equation, dims), context);
  },
});
