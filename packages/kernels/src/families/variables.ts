// Variables. TF1's references are handles at run time too, so both kinds are one resource.
import {
  type DType,
  type ErrorCode,
  invalidArgument,
  type Tensor,
  TensorShape,
  TensorweaveError,
} from '@tensorweave/tensor';
import { defineFamily } from '../built-in.js';
import type { Kernel, KernelContext, KernelTable } from '../kernel.js';
import { ANONYMOUS_NAME, handleTo, VariableResource, variableOf } from '../resources.js';
import { requireDims } from '../support/operands.js';
import { scalar, vector, zeros } from '../support/results.js';

interface Declaration {
  readonly container: string;
  readonly shared_name: string;
  readonly dtype: DType;
  readonly shape: TensorShape;
}

function declare({ container, shared_name, dtype, shape }: Declaration, context: KernelContext): Tensor {
  if (shared_name === ANONYMOUS_NAME) return handleTo(new VariableResource(context.nodeName, dtype, shape));
  const name = shared_name || context.nodeName;
  return handleTo(
    context.resources.getOrCreate(container, name, () => new VariableResource(name, dtype, shape)),
  );
}

/** A TF1 variable with no elements needs no initializer. */
function declareRef(declaration: Declaration, context: KernelContext): Tensor {
  const handle = declare(declaration, context);
  const dims = declaration.shape.knownDims;
  if (dims?.includes(0)) variableOf(handle).value ??= zeros(declaration.dtype, dims);
  return handle;
}

/** The variable behind a handle, which the op expects to be of `dtype`. */
export function variableOfType(handle: Tensor, dtype: DType): VariableResource {
  const variable = variableOf(handle);
  if (variable.dtype === dtype) return variable;
  throw invalidArgument(`variable "${variable.name}" is ${variable.dtype}, not ${dtype}`);
}

/** To TensorFlow a resource variable exists only once it is assigned, so most ops say that it is not found. */
export function existingValue(variable: VariableResource, code: ErrorCode = 'NOT_FOUND'): Tensor {
  if (variable.value) return variable.value;
  throw new TensorweaveError(code, `variable "${variable.name}" is not initialized`);
}

const isInitialized: Kernel<unknown> = ([handle]) =>
  scalar('bool', Number(variableOf(handle).value !== undefined));

export const variablesKernels: KernelTable = defineFamily({
  VarHandleOp: (_, attrs, context) => declare(attrs, context),
  VarIsInitializedOp: isInitialized,
  ReadVariableOp: ([handle], { dtype }) => variableOfType(handle, dtype).read(),
  VariableShape: ([handle], { out_type }) => vector(out_type, existingValue(variableOf(handle)).dims),

  // Values are immutable, so a read never copies.
  DisableCopyOnRead([handle]) {
    variableOf(handle).read();
    return [];
  },

  // Other resources need no help: the garbage collector frees them.
  DestroyResourceOp([handle], { ignore_lookup_error }) {
    const [target] = handle.values as object[];
    if (!(target instanceof VariableResource)) return [];
    if (!ignore_lookup_error) existingValue(target);
    target.value = undefined;
    return [];
  },

  AssignVariableOp([handle, value], { dtype, validate_shape }) {
    const variable = variableOfType(handle, dtype);
    if (validate_shape && variable.value) requireDims(value, variable.value.dims, 'the new value');
    variable.value = value;
    return [];
  },

  VariableV2: (_, attrs, context) => declareRef(attrs, context),
  // The first version could not tell a scalar from an unknown shape.
  Variable: (_, attrs, context) =>
    declareRef(attrs.shape.rank === 0 ? { ...attrs, shape: TensorShape.UNKNOWN } : attrs, context),
  IsVariableInitialized: isInitialized,
  DestroyTemporaryVariable: ([handle]) => variableOf(handle).read(),

  TemporaryVariable(_, { dtype, shape }, { nodeName }) {
    const variable = new VariableResource(nodeName, dtype, shape);
    variable.value = shape.knownDims && zeros(dtype, shape.knownDims);
    return handleTo(variable);
  },

  Assign([handle, value], { validate_shape }) {
    const variable = variableOfType(handle, value.dtype);
    const dims = variable.value?.dims ?? variable.shape.knownDims;
    if (validate_shape && dims) requireDims(value, dims, 'the new value');
    variable.value = value;
    return handle;
  },
});
