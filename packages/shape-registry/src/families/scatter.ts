// Ops that write slices into a tensor by their coordinates.

import { gatherNdDims } from '@tensorweave/op-defs';
import { invalidArgument, type TensorShape } from '@tensorweave/tensor';
import { unchangedShape } from '../common.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { withMinRank } from '../vocabulary.js';

/** Checks that `updates` has a slice of `target` for each run of coordinates in `indices`, and gives `target`. */
export function scatterNdShape(target: TensorShape, indices: TensorShape, updates: TensorShape): TensorShape {
  const outer = withMinRank(indices, 1, 'indices')?.slice(0, -1);
  if (target.dims?.includes(0) && (indices.size || updates.size))
    throw invalidArgument('cannot scatter into an empty tensor');
  const depth = indices.dim(-1);
  if (outer && depth !== null && updates.rank)
    updates.merge(
      target.dims
        ? gatherNdDims(target.dims, outer, depth)
        : outer.concat(updates.dims?.slice(outer.length) ?? []),
    );
  return target;
}

const tensorScatter: ShapeFunction<unknown> = (c) => {
  withMinRank(c.input(0), 1);
  return [scatterNdShape(c.input(0), c.input(1), c.input(2))];
};

export const scatterShapes: ShapeTable = {
  ScatterNd(c) {
    withMinRank(c.input(1), 1, 'updates');
    return [scatterNdShape(c.inputAsShape(2), c.input(0), c.input(1))];
  },
  ScatterNdNonAliasingAdd: tensorScatter,
  TensorScatterUpdate: tensorScatter,
  TensorScatterAdd: tensorScatter,
  TensorScatterSub: tensorScatter,
  TensorScatterMin: tensorScatter,
  TensorScatterMax: tensorScatter,
  InplaceUpdate: unchangedShape,
  InplaceAdd: unchangedShape,
  InplaceSub: unchangedShape,
};
