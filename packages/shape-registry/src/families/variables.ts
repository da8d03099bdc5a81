// Variables: resource variables, whose shape is in their handle data, and TF1's references, which have it themselves.
import { gatherNdDims } from '@tensorweave/op-defs';
import { type DType, invalidArgument, type TensorShape } from '@tensorweave/tensor';
import { scalarShapes, unchangedShape } from '../common.js';
import type { InferenceContext } from '../context.js';
import { handleTo, heldShape, innerHandleData } from '../handles.js';
import type { InferredOutput, ShapeFunction, ShapeTable } from '../shape-function.js';
import { concatDims, withMinRank, withRank } from '../vocabulary.js';
import { scatterNdShape } from './scatter.js';

type Context = InferenceContext<{ dtype: DType }>;

const variableShape = (c: Context): TensorShape => heldShape(c.handleData(0), c.attrs.dtype);

/** All or part of the value of a variable, which may hold lists. */
const valueOfShape = (c: Context, shape: TensorShape | TensorShape['dims']): InferredOutput => ({
  shape,
  handleData: innerHandleData(c.handleData(0)),
});

const assignVariable: ShapeFunction<{ dtype: DType }> = (c) => {
  variableShape(c).merge(c.input(1));
  return [];
};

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

const sameShapes: ShapeFunction<unknown> = (c) => [c.input(0).merge(c.input(1))];

export const variablesShapes: ShapeTable = {
  VarHandleOp: ({ attrs: { dtype, shape } }) => [handleTo({ dtype, shape })],
  VarIsInitializedOp: scalarShapes,
  DisableCopyOnRead: scalarShapes,
  DestroyResourceOp: scalarShapes,
  ReadVariableOp: (c) => [valueOfShape(c, variableShape(c))],
  VariableShape: (c) => [[heldShape(c.handleData(0)).rank]],
  AssignVariableOp: assignVariable,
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

  VariableV2: (c) => [c.attrs.shape],
  // The first version could not tell a scalar from an unknown shape.
  Variable: (c) => [c.attrs.shape.rank === 0 ? null : c.attrs.shape],
  TemporaryVariable: (c) => [c.attrs.shape],
  DestroyTemporaryVariable: unchangedShape,
  IsVariableInitialized: scalarShapes,
  Assign: (c) => (c.attrs.validate_shape ? sameShapes(c) : [c.input(1)]),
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
