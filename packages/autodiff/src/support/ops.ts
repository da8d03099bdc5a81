// Short ways to run the ops that gradients are made of.
import { isGraphTensor, tryEvaluateConstant } from '@tensorweave/graph-core';
import type { AttrsLike, OpName } from '@tensorweave/op-defs';
import { baseDType, type DType, isComplex, type Tensor, tensor } from '@tensorweave/tensor';
import { executeOp, type TensorHandle } from '@tensorweave/unified-api';

/** A tensor, or the int32 constant that an axis, a size or a shape is. */
export type Operand = TensorHandle | number | readonly number[];

const asTensor = (x: Operand): TensorHandle => (typeof x === 'object' && 'dtype' in x ? x : ints(x));

/** All outputs of an op. */
export function runAll(type: OpName, inputs: readonly Operand[], attrs?: AttrsLike): readonly TensorHandle[] {
  return executeOp(type, inputs.map(asTensor), attrs);
}

/** The first output of an op. @example run('Sum', [dy, -1], { keep_dims: true }) */
export function run(type: OpName, inputs: readonly Operand[], attrs?: AttrsLike): TensorHandle {
  return runAll(type, inputs, attrs)[0];
}

/** The dtype of a tensor's elements, also for a TF1 variable. */
export const dtypeOf = (x: TensorHandle): DType => baseDType(x.dtype) as DType;

export const ints = (values: number | readonly number[], dtype: DType = 'int32'): Tensor =>
  tensor(values, { dtype });

/** A scalar of the dtype of `x`. */
export const scalarLike = (value: number, x: TensorHandle): Tensor => tensor(value, { dtype: dtypeOf(x) });

/** The elements of an integer tensor, if they are known before the graph runs. */
export function knownInts(x: TensorHandle): number[] | undefined {
  const value = isGraphTensor(x) ? tryEvaluateConstant(x) : x;
  return value && Array.from(value.values as ArrayLike<number | bigint>, Number);
}

/** Adds no op for a real tensor. */
export const conj = (x: TensorHandle): TensorHandle => (isComplex(dtypeOf(x)) ? run('Conj', [x]) : x);

/** Adds no op for a tensor that has the dtype already. */
export const castTo = (x: TensorHandle, dtype: DType): TensorHandle =>
  dtypeOf(x) === dtype ? x : run('Cast', [x], { DstT: dtype });

/** `x` where the condition holds, and zero elsewhere. */
export const keepWhere = (condition: TensorHandle, x: TensorHandle): TensorHandle =>
  run('SelectV2', [condition, x, scalarLike(0, x)]);

/** Zero where the condition holds, and `x` elsewhere. */
export const zeroWhere = (condition: TensorHandle, x: TensorHandle): TensorHandle =>
  run('SelectV2', [condition, scalarLike(0, x), x]);

/** The sum of tensors of one shape, or of lists. */
export function addAll(terms: readonly TensorHandle[]): TensorHandle {
  return terms.length === 1 ? terms[0] : run('AddN', terms);
}
