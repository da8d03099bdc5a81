// Reads of parts of variables, and updates from their present value.
import { gatherNdDims } from '@tensorweave/op-defs';
import { type DType, invalidArgument, type TensorShape } from '@tensorweave/tensor';
import { scalarShapes, unchangedShape } from '../common.js';
import type { InferenceContext } from '../context.js';
import { heldShape } from '../handles.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { concatDims, withMinRank, withRank } from '../vocabulary.js';
import { scatterNdShape } from './scatter.js';
import { assignVariable, sameShapes, valueOfShape, variableShape } from './variables.js';

/** The updates are a row for each index, or one scalar. */
function checkScatter(c: InferenceContext<unknown>, variable: TensorShape): void {
  const rows = concatDims(c.input(1).dims, variable.dims?.slice(1));
  if (c.input(2).rank !== 0) c.input(2).merge(rows);
}

const resourceScatter: ShapeFunction<{ dtype: DType }> = (c) => {
  checkScatter(c, variableShape(c));
  return [];
};

const refScatter: ShapeFunction<unknown> = (c) => {
  checkScatter(c, c.input(0));
  return [c.input(0)];
};

function checkScatterNd(c: InferenceContext<unknown>, variable: TensorShape): void {
  withMinRank(c.input(2), 1, 'updates');
  scatterNdShape(variable, c.input(1), c.input(2));
}

const resourceScatterNd: ShapeFunction<unknown> = (c) => {
  checkScatterNd(c, heldShape(c.handleData(0)));
  return [];
};

const refScatterNd: ShapeFunction<unknown> = (c) => {
  checkScatterNd(c, c.input(0));
  return [c.input(0)];
};

export const variableAccessShapes: ShapeTable = {
  AssignAddVariableOp: assignVariable,
  AssignSubVariableOp: assignVariable,
  ResourceStridedSliceAssign: scalarShapes,
  ResourceCountUpTo: (c) => [withRank(heldShape(c.handleData(0), c.attrs.T), 0, 'the variable')],

  ResourceGather(c) {
    const batchDims = c.attrs.batch_dims;
    if (batchDims < 0) throw invalidArgument(`batch_dims must not be negative, got ${batchDims}`);
    const params = withMinRank(variableShape(c), batchDims + 1, 'the variable');
    const indices = withMinRank(c.input(1), batchDims, 'indices');
    const dims = concatDims(
      params?.slice(0, batchDims),
      indices?.slice(batchDims),
      params?.slice(batchDims + 1),
    );
    return [valueOfShape(c, dims)];
  },

  ResourceGatherNd(c) {
    const params = variableShape(c).dims;
    const outer = withMinRank(c.input(1), 1, 'indices')?.slice(0, -1);
    const depth = c.input(1).dim(-1);
    return [params && outer && depth !== null ? gatherNdDims(params, outer, depth) : null];
  },

  ResourceScatterUpdate: resourceScatter,
  ResourceScatterAdd: resourceScatter,
  ResourceScatterSub: resourceScatter,
  ResourceScatterMul: resourceScatter,
  ResourceScatterDiv: resourceScatter,
  ResourceScatterMin: resourceScatter,
  ResourceScatterMax: resourceScatter,
  ResourceScatterNdUpdate: resourceScatterNd,
  ResourceScatterNdAdd: resourceScatterNd,
  ResourceScatterNdSub: resourceScatterNd,
  ResourceScatterNdMin: resourceScatterNd,
  ResourceScatterNdMax: resourceScatterNd,

  AssignAdd: sameShapes,
  AssignSub: sameShapes,
  StridedSliceAssign: unchangedShape,
  CountUpTo: (c) => [withRank(c.input(0), 0, 'the variable')],
  ScatterUpdate: refScatter,
  ScatterAdd: refScatter,
  ScatterSub: refScatter,
  ScatterMul: refScatter,
  ScatterDiv: refScatter,
  ScatterMin: refScatter,
  ScatterMax: refScatter,
  ScatterNdUpdate: refScatterNd,
  ScatterNdAdd: refScatterNd,
  ScatterNdSub: refScatterNd,
  ScatterNdMin: refScatterNd,
  ScatterNdMax: refScatterNd,
};
