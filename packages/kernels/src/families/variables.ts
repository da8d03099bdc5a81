// Resource variables.
import { type DType, invalidArgument, type Tensor } from '@tensorweave/tensor';
import type { KernelTable } from '../kernel.js';
import { handleTo, VariableResource, variableOf } from '../resources.js';
import { requireDims } from '../support/operands.js';
import { scalar, vector } from '../support/results.js';

/** The `shared_name` by which TensorFlow asks for a new resource on every run. */
const ANONYMOUS_NAME = 'cd2c89b7-88b7-44c8-ad83-06c2a9158347';

/** The variable behind a handle, which the op expects to be of `dtype`. */
export function variableOfType(handle: Tensor, dtype: DType): VariableResource {
  const variable = variableOf(handle);
  if (variable.dtype === dtype) return variable;
  throw invalidArgument(`variable "${variable.name}" is ${variable.dtype}, not ${dtype}`);
}

export const variablesKernels: KernelTable = {
  VarHandleOp(_, { container, shared_name, dtype, shape }, { nodeName, resources }) {
    if (shared_name === ANONYMOUS_NAME) return handleTo(new VariableResource(nodeName, dtype, shape));
    const name = shared_name || nodeName;
    return handleTo(resources.getOrCreate(container, name, () => new VariableResource(name, dtype, shape)));
  },

  ReadVariableOp: ([handle], { dtype }) => variableOfType(handle, dtype).read(),
  VarIsInitializedOp: ([handle]) => scalar('bool', Number(variableOf(handle).value !== undefined)),
  VariableShape: ([handle], { out_type }) => vector(out_type, variableOf(handle).read().dims),

  AssignVariableOp([handle, value], { dtype, validate_shape }) {
    const variable = variableOfType(handle, dtype);
    if (validate_shape && variable.value) requireDims(value, variable.value.dims, 'the new value');
    variable.value = value;
    return [];
  },
};
