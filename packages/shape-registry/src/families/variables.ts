// Variables: resource variables, whose shape is in their handle data, and TF1's references, which have it themselves.
import type { DType, TensorShape } from '@tensorweave/tensor';
import { scalarShapes, unchangedShape } from '../common.js';
import type { InferenceContext } from '../context.js';
import { handleTo, heldShape, innerHandleData } from '../handles.js';
import type { InferredOutput, ShapeFunction, ShapeTable } from '../shape-function.js';

type Context = InferenceContext<{ dtype: DType }>;

export const variableShape = (c: Context): TensorShape => heldShape(c.handleData(0), c.attrs.dtype);

/** All or part of the value of a variable, which may hold lists. */
export const valueOfShape = (c: Context, shape: TensorShape | TensorShape['dims']): InferredOutput => ({
  shape,
  handleData: innerHandleData(c.handleData(0)),
});

export const assignVariable: ShapeFunction<{ dtype: DType }> = (c) => {
  variableShape(c).merge(c.input(1));
  return [];
};

export const sameShapes: ShapeFunction<unknown> = (c) => [c.input(0).merge(c.input(1))];

export const variablesShapes: ShapeTable = {
  VarHandleOp: ({ attrs: { dtype, shape } }) => [handleTo({ dtype, shape })],
  VarIsInitializedOp: scalarShapes,
  DisableCopyOnRead: scalarShapes,
  DestroyResourceOp: scalarShapes,
  ReadVariableOp: (c) => [valueOfShape(c, variableShape(c))],
  VariableShape: (c) => [[heldShape(c.handleData(0)).rank]],
  AssignVariableOp: assignVariable,

  VariableV2: (c) => [c.attrs.shape],
  // The first version could not tell a scalar from an unknown shape.
  Variable: (c) => [c.attrs.shape.rank === 0 ? null : c.attrs.shape],
  TemporaryVariable: (c) => [c.attrs.shape],
  DestroyTemporaryVariable: unchangedShape,
  IsVariableInitialized: scalarShapes,
  Assign: (c) => (c.attrs.validate_shape ? sameShapes(c) : [c.input(1)]),
};
