// Ops that reduce or scan along axes.
import { reducedDims } from '@tensorweave/op-defs';
import { TensorShape } from '@tensorweave/tensor';
import { unchangedShape } from '../common.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { withMaxRank, withRank } from '../vocabulary.js';

export const reduction: ShapeFunction<{ keep_dims: boolean }> = (c) => {
  withMaxRank(c.input(1), 1, 'the axes');
  const [{ dims }, axes] = [c.input(0), c.ints(1)];
  if (dims === null) return [null];
  if (axes) return [reducedDims(dims, axes, c.attrs.keep_dims)];
  if (c.attrs.keep_dims) return [dims.map((dim) => (dim === 1 ? 1 : null))];
  // No axis may be named twice, so their number decides the rank.
  const count = c.input(1).size;
  return [TensorShape.ofRank(count === null || count > dims.length ? null : dims.length - count)];
};

const argReduction: ShapeFunction<unknown> = (c) => {
  withRank(c.input(1), 0, 'the axis');
  const { dims } = c.input(0);
  if (dims === null || dims.length <= 1) return [dims && []];
  const axis = c.int(1);
  return [axis === undefined ? TensorShape.ofRank(dims.length - 1) : reducedDims(dims, [axis], false)];
};

export const reductionShapes: ShapeTable = {
  Sum: reduction,
  Prod: reduction,
  Mean: reduction,
  Max: reduction,
  Min: reduction,
  All: reduction,
  Any: reduction,
  EuclideanNorm: reduction,
  ArgMax: argReduction,
  ArgMin: argReduction,
  Cumsum: unchangedShape,
  Cumprod: unchangedShape,
  CumulativeLogsumexp: unchangedShape,
};
