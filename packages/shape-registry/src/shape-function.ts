// The contract of a shape function, and the one place that calls one.
import type { HandleData } from '@tensorweave/handle-data';
import type { Attrs, OpAttrs, OpName } from '@tensorweave/op-defs';
import { invalidArgument, type ShapeLike, TensorShape } from '@tensorweave/tensor';
import { InferenceContext, type InferenceNode, type TensorFacts } from './context.js';

/** One output: its shape, or for a handle, its shape and what it points at. */
export type InferredOutput =
  ShapeLike | { readonly shape: ShapeLike; readonly handleData?: HandleData | undefined };

/** Gives an item per output, and throws if no tensors of these shapes could be valid inputs. */
export type ShapeFunction<A = Attrs> = (c: InferenceContext<A>) => readonly InferredOutput[];

/** The shape functions of a family of ops. Each sees its own op's attrs, typed. */
export type ShapeTable = { readonly [Op in OpName]?: ShapeFunction<OpAttrs[Op]> };

function toFacts(output: InferredOutput): TensorFacts {
  return typeof output === 'object' && output !== null && 'shape' in output
    ? { shape: TensorShape.from(output.shape), handleData: output.handleData }
    : { shape: TensorShape.from(output), handleData: undefined };
}

/** Runs a shape function. The caller, which knows the node's name, adds it to any error. */
export function inferOutputs(shapeFunction: ShapeFunction, node: InferenceNode): TensorFacts[] {
  const outputs = shapeFunction(new InferenceContext(node));
  if (Array.isArray(outputs) && outputs.length === (node.outputCount ?? outputs.length))
    return outputs.map(toFacts);
  const returned = Array.isArray(outputs)
    ? `${outputs.length} shapes`
    : `${String(outputs)} instead of an array`;
  throw invalidArgument(
    `shape function "${shapeFunction.name || '(anonymous)'}" returned ${returned}, but op ${node.op} has ${node.outputCount ?? 'a list of'} outputs`,
  );
}
