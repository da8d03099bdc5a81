// Reads of variables. The gradient of a handle is that of the variable's value, and is dense.
import type { GradientTable } from '../gradient.js';
import { ungather } from '../support/gather.js';
import { ints } from '../support/ops.js';
import { variableShapeOf } from '../support/shapes.js';

export const variablesGradients: GradientTable = {
  ReadVariableOp: ({ dy }) => dy,
  ResourceGather: ({ dy, inputs: [handle, indices], attrs: { batch_dims } }) =>
    ungather(dy, variableShapeOf(handle), indices, ints(batch_dims), batch_dims),
};
