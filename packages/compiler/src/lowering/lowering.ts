// What a lowering is, and how it turns down a node.
import type { OpAttrs, OpName } from '@tensorweave/op-defs';
import { isInteger, TensorweaveError, type TypedArray } from '@tensorweave/tensor';
import type { Expr } from '../ir/expression.js';
import type { Padding, StepBuilder } from '../ir/step-builder.js';
import { isWhole, range, type View } from '../ir/view.js';

/** Turns one op into steps, and gives a view of each output. `dims` are those of the first output. */
export type Lowering<Attrs> = (
  b: StepBuilder,
  inputs: View[],
  attrs: Attrs,
  dims: readonly number[],
) => View | View[];

export type Lowerings = { readonly [Op in OpName]?: Lowering<OpAttrs[Op]> };

/** Leaves the node to the plain kernels, unless the condition holds. They have the answer, or the right error. */
export function only(condition: unknown): asserts condition {
  if (!condition) throw new TensorweaveError('UNIMPLEMENTED', 'there is no lowering for this case');
}

/** The items of an operand such as `axis` or `perm`, which has to be a constant. */
export function integersOf(view: View): number[] {
  const { constant } = view.buffer;
  only(constant && isInteger(constant.dtype) && isWhole(view));
  return Array.from<number | bigint, number>(constant.values as TypedArray, Number);
}

export function integerOf(view: View): number {
  const items = integersOf(view);
  only(items.length === 1);
  return items[0];
}

/** Reads `source` from `bytes` further on than the start of each of `axes`. */
export function gathered(source: View, axes: readonly number[], bytes: Expr): Expr {
  const dims = source.dims.map((dim, axis) => (axes.includes(axis) ? 1 : dim));
  return ['gather', { ...source, dims, gathered: true }, bytes];
}

/** The rows of a constant `[count, 2]` matrix of paddings or crops. */
export function paddingsOf(view: View, count: number): Padding[] {
  const items = integersOf(view);
  only(
    view.dims.length === 2 &&
      view.dims[0] === count &&
      view.dims[1] === 2 &&
      items.every((item) => item >= 0),
  );
  return range(count).map((row) => [items[2 * row], items[2 * row + 1]]);
}
