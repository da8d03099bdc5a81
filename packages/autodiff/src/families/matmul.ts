// Matrix products.
import type { TensorHandle } from '@tensorweave/unified-api';
import type { Gradient, GradientTable } from '../gradient.js';
import { einsumGradient } from '../support/einsum.js';
import { castTo, conj, dtypeOf, run } from '../support/ops.js';
import { unbroadcast } from '../support/shapes.js';

type Product = (a: TensorHandle, b: TensorHandle, flipA: boolean, flipB: boolean) => TensorHandle;

/** For y = a b: da = dy bᵀ and db = aᵀ dy, each flipped if its operand was. */
function productGradients(
  product: Product,
  dy: TensorHandle,
  [a, b]: readonly TensorHandle[],
  flipA: boolean,
  flipB: boolean,
): (() => TensorHandle)[] {
  return [
    () => (flipA ? product(b, dy, flipB, true) : product(dy, b, false, !flipB)),
    () => (flipB ? product(dy, a, true, flipA) : product(a, dy, !flipA, false)),
  ];
}

const matMul: Product = (a, b, transpose_a, transpose_b) =>
  run('MatMul', [a, b], { transpose_a, transpose_b });
const batchMatMul: Product = (a, b, adj_x, adj_y) => run('BatchMatMulV2', [a, b], { adj_x, adj_y });

/** BatchMatMulV3 may give another dtype than it takes. */
const batchMatMulGradient: Gradient<{ adj_x: boolean; adj_y: boolean }> = ({ dy, inputs, attrs }) => {
  const operands = inputs.map((x) => castTo(x, dtypeOf(dy)));
  return productGradients(batchMatMul, dy, operands, attrs.adj_x, attrs.adj_y).map(
    (gradient, i) => () => castTo(unbroadcast(gradient(), inputs[i]), dtypeOf(inputs[i])),
  );
};

export const matmulGradients: GradientTable = {
  MatMul: ({ dy, inputs, attrs }) =>
    productGradients(matMul, dy, inputs.map(conj), attrs.transpose_a, attrs.transpose_b),
  BatchMatMul: batchMatMulGradient,
  BatchMatMulV2: batchMatMulGradient,
  BatchMatMulV3: batchMatMulGradient,
  Einsum: ({ dy, inputs, attrs }) =>
    inputs.map((_, i) => () => einsumGradient(attrs.equation, inputs, i, dy)),
};
