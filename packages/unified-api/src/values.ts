// What ops take and give.
import { type GraphTensor, isGraphTensor } from '@tensorweave/graph-core';
import {
  baseDType,
  type DType,
  describe,
  invalidArgument,
  isTensor,
  type Tensor,
  type TensorValue,
} from '@tensorweave/tensor';

/** A value, or the symbol that stands for one in a graph. */
export type TensorHandle = Tensor | GraphTensor;

/** The method by which a variable is usable as a tensor. */
export const TO_TENSOR: unique symbol = Symbol.for('tensorweave.toTensor');

export interface TensorSource {
  readonly dtype: DType;
  readonly handle: Tensor;
  [TO_TENSOR](): Tensor;
}

/** What an op function accepts: a tensor, a variable, plain data, or an array of these. */
export type TensorLike = TensorHandle | TensorSource | TensorValue | readonly TensorLike[];

/** `T` as it is in a graph: each tensor in it is a graph tensor. */
export type Symbolic<T> = T extends Tensor
  ? GraphTensor
  : T extends readonly unknown[] | Record<string, unknown>
    ? { [Key in keyof T]: Symbolic<T[Key]> }
    : T;

export function isTensorHandle(value: unknown): value is TensorHandle {
  return isTensor(value) || isGraphTensor(value);
}

export function isTensorSource(value: unknown): value is TensorSource {
  return typeof value === 'object' && value !== null && TO_TENSOR in value;
}

/** A function is written once for both kinds of tensor, so in its types a graph tensor goes by the name `Tensor`. */
export function asTensor(handle: TensorHandle): Tensor {
  return handle as Tensor;
}

/** The dtype of the values that a handle stands for, which for a TF1 reference is that of its variable. */
export function dtypeOf({ dtype }: TensorHandle | TensorSource): DType {
  return baseDType(dtype) as DType;
}

/** @internal */
export { describe };

/** Refuses a misspelt option, or a bare value where the options belong, which would otherwise be ignored. */
export function checkOptions(options: unknown, owner: string, names: readonly string[]): void {
  const isObject = typeof options === 'object' && options !== null && !Array.isArray(options);
  const unknown = isObject ? Object.keys(options).find((key) => !names.includes(key)) : undefined;
  if (isObject && unknown === undefined) return;
  throw invalidArgument(
    `the options of ${owner} are { ${names.join(', ')} }, got ${describe(unknown ?? options)}`,
  );
}
