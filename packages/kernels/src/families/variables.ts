// Variables. TF1's references are handles at run time too, so each update is written once for both kinds.
import type { SliceMasks } from '@tensorweave/op-defs';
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
import { gather, gatherNd } from '../support/gather.js';
import { requireDims, scalarOf } from '../support/operands.js';
import { scalar, vector, zeros } from '../support/results.js';
import { type ScatterOperation, scatterNd, scatterRows, withBlocks } from '../support/scatter.js';
import { withStridedSlice } from '../support/slice.js';
import { sparseRowsOf } from '../support/sparsity.js';
import { add, subtract } from './elementwise/binary.js';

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

/** A variable's next value, from its present one and the op's inputs, of which the last is of its dtype. */
type Update<A = unknown> = (value: Tensor, inputs: readonly Tensor[], attrs: A) => Tensor;

function onResource<A>(update: Update<A>): Kernel<A> {
  return (inputs, attrs) => {
    const variable = variableOfType(inputs[0], inputs[inputs.length - 1].dtype);
    variable.value = update(existingValue(variable), inputs, attrs);
    return [];
  };
}

function onRef<A>(update: Update<A>): Kernel<A> {
  return (inputs, attrs) => {
    const variable = variableOfType(inputs[0], inputs[inputs.length - 1].dtype);
    variable.value = update(variable.read(), inputs, attrs);
    return inputs[0];
  };
}

const combining =
  (operation: 'add' | 'subtract'): Update =>
  (value, [, operand]) => {
    requireDims(operand, value.dims, 'the value');
    const sparse = sparseRowsOf(operand);
    if (sparse?.background === 0) return withBlocks(value, sparse.indices, sparse.rows, operation);
    return (operation === 'add' ? add : subtract)([value, operand]);
  };

const rows =
  (operation: ScatterOperation): Update =>
  (value, [, indices, updates]) =>
    scatterRows(value, indices, updates, operation);

const slices =
  (operation: ScatterOperation): Update<{ bad_indices_policy: string }> =>
  (value, [, indices, updates], { bad_indices_policy }) =>
    scatterNd(value, indices, updates, operation, bad_indices_policy);

const stridedSlice: Update<SliceMasks> = (value, inputs, masks) =>
  withStridedSlice(value, inputs.slice(1, 4), masks, inputs[4]);

/** Adds 1, and gives the count from before. */
function countUpTo(variable: VariableResource, count: Tensor, limit: number): Tensor {
  if (scalarOf(count, 'the variable') >= limit) {
    throw new TensorweaveError(
      'OUT_OF_RANGE',
      `variable "${variable.name}" has reached its limit of ${limit}`,
    );
  }
  variable.value = add([count, scalar(count.dtype, 1)]);
  return count;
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

  ResourceGather: ([handle, indices], { dtype, batch_dims }) =>
    gather(existingValue(variableOfType(handle, dtype)), indices, batch_dims, batch_dims),
  ResourceGatherNd: ([handle, indices], { dtype }) =>
    gatherNd(existingValue(variableOfType(handle, dtype)), indices),

  ResourceCountUpTo([handle], { T, limit }) {
    const variable = variableOfType(handle, T);
    return countUpTo(variable, existingValue(variable), limit);
  },

  AssignAddVariableOp: onResource(combining('add')),
  AssignSubVariableOp: onResource(combining('subtract')),
  ResourceStridedSliceAssign: onResource(stridedSlice),
  ResourceScatterUpdate: onResource(rows('update')),
  ResourceScatterAdd: onResource(rows('add')),
  ResourceScatterSub: onResource(rows('subtract')),
  ResourceScatterMul: onResource(rows('multiply')),
  ResourceScatterDiv: onResource(rows('divide')),
  ResourceScatterMin: onResource(rows('min')),
  ResourceScatterMax: onResource(rows('max')),
  ResourceScatterNdUpdate: onResource(slices('update')),
  ResourceScatterNdAdd: onResource(slices('add')),
  ResourceScatterNdSub: onResource(slices('subtract')),
  ResourceScatterNdMin: onResource(slices('min')),
  ResourceScatterNdMax: onResource(slices('max')),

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

  CountUpTo([handle], { T, limit }) {
    const variable = variableOfType(handle, T);
    return countUpTo(variable, variable.read(), limit);
  },

  AssignAdd: onRef(combining('add')),
  AssignSub: onRef(combining('subtract')),
  StridedSliceAssign: onRef(stridedSlice),
  ScatterUpdate: onRef(rows('update')),
  ScatterAdd: onRef(rows('add')),
  ScatterSub: onRef(rows('subtract')),
  ScatterMul: onRef(rows('multiply')),
  ScatterDiv: onRef(rows('divide')),
  ScatterMin: onRef(rows('min')),
  ScatterMax: onRef(rows('max')),
  ScatterNdUpdate: onRef(slices('update')),
  ScatterNdAdd: onRef(slices('add')),
  ScatterNdSub: onRef(slices('subtract')),
  ScatterNdMin: onRef(slices('min')),
  ScatterNdMax: onRef(slices('max')),
});
