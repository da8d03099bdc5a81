// Shape functions that many ops share.
import { type Dim, invalidArgument, type ShapeLike, TensorShape } from '@tensorweave/tensor';
import type { InferenceContext } from './context.js';
import type { InferredOutput, ShapeFunction } from './shape-function.js';
import { broadcastShapes, withRank } from './vocabulary.js';

/** One output, shaped like the first input. */
export const unchangedShape: ShapeFunction<unknown> = (c) => [c.input(0)];

/** One output: the first two inputs, broadcast together. */
export const broadcastShape: ShapeFunction<unknown> = (c) => [broadcastShapes(c.input(0), c.input(1))];

/** Every output, if there is any, is a scalar. */
export const scalarShapes: ShapeFunction<unknown> = (c) =>
  new Array<TensorShape>(c.outputCount).fill(TensorShape.SCALAR);

/** Nothing is known of any output. */
export const unknownShapes: ShapeFunction<unknown> = (c) =>
  new Array<TensorShape>(c.outputCount).fill(TensorShape.UNKNOWN);

/** An output of `shape` made of an input's elements: if they are handles, they point at the same things. */
export function sameElements(c: InferenceContext<unknown>, shape: ShapeLike, input = 0): InferredOutput {
  return { shape, handleData: c.handleData(input) };
}

/** The dim that a scalar input gives, such as a depth or a number of rows. `what` names it in the error. */
export function countInput(c: InferenceContext<unknown>, index: number, what: string): Dim {
  withRank(c.input(index), 0, what);
  const count = c.int(index) ?? null;
  if (count !== null && count < 0) throw invalidArgument(`${what} must not be negative, got ${count}`);
  return count;
}
