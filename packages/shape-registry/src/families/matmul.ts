// Matrix products.
import { broadcastDims, mergeDims, parseEinsum, resolveEinsum } from '@tensorweave/op-defs';
import { type Dim, TensorShape } from '@tensorweave/tensor';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { concatDims, withMinRank, withRank } from '../vocabulary.js';

/** The rows and columns of the product of the matrices in the last two axes of `a` and `b`. */
function productDims(a: TensorShape, transposeA: boolean, b: TensorShape, transposeB: boolean): Dim[] {
  mergeDims(a.dim(transposeA ? -2 : -1), b.dim(transposeB ? -1 : -2), 'inner dimensions');
  return [a.dim(transposeA ? -1 : -2), b.dim(transposeB ? -2 : -1)];
}

export const matMulShape: ShapeFunction<{ transpose_a: boolean; transpose_b: boolean }> = (c) => {
  withRank(c.input(0), 2, 'a');
  withRank(c.input(1), 2, 'b');
  return [productDims(c.input(0), c.attrs.transpose_a, c.input(1), c.attrs.transpose_b)];
};

const batchMatMul =
  (
    combine: (a: Dim[] | null, b: Dim[] | null) => readonly Dim[] | null,
  ): ShapeFunction<{ adj_x: boolean; adj_y: boolean }> =>
  (c) => {
    const [x, y] = c.inputs.map((shape) => withMinRank(shape, 2)?.slice(0, -2) ?? null);
    return [concatDims(combine(x, y), productDims(c.input(0), c.attrs.adj_x, c.input(1), c.attrs.adj_y))];
  };

const broadcastingMatMul = batchMatMul((x, y) => x && y && broadcastDims(x, y));

export const matmulShapes: ShapeTable = {
  MatMul: matMulShape,
  BatchMatMul: batchMatMul((x, y) => new TensorShape(x).merge(y).dims),
  BatchMatMulV2: broadcastingMatMul,
  BatchMatMulV3: broadcastingMatMul,

  Einsum(c) {
    const { inputs, output } = parseEinsum(c.attrs.equation, c.inputs.length);
    const operands = c.inputs.map(
      (shape, i) => shape.dims ?? withRank(shape, inputs[i].replace('...', '').length),
    );
    const { dims } = resolveEinsum(c.attrs.equation, operands);
    const hasOpenEllipsis = c.inputs.some((shape, i) => shape.rank === null && inputs[i].includes('...'));
    return [hasOpenEllipsis && output.includes('...') ? null : dims];
  },
};
