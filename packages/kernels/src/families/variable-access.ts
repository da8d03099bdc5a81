// Reads parts of variables, and updates them from their present value. Each update serves resources and TF1's references.
import type { SliceMasks } from '@tensorweave/op-defs';
import { type Tensor, TensorweaveError } from '@tensorweave/tensor';
import { defineFamily } from '../built-in.js';
import type { Kernel, KernelTable } from '../kernel.js';
import type { VariableResource } from '../resources.js';
import { gather, gatherNd } from '../support/gather.js';
import { requireDims, scalarOf } from '../support/operands.js';
import { scalar } from '../support/results.js';
import { type ScatterOperation, scatterNd, scatterRows, withBlocks } from '../support/scatter.js';
import { withStridedSlice } from '../support/slice.js';
import { sparseRowsOf } from '../support/sparsity.js';
import { add, subtract } from './elementwise/binary.js';
import { existingValue, variableOfType } from './variables.js';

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

export const variableAccessKernels: KernelTable = defineFamily({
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
