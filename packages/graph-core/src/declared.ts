// The attrs in which a node carries what is declared about its outputs: shapes and handle data.
import { type AttrValue, checkAttr, isStandardOp } from '@tensorweave/op-defs';
import { invalidArgument, type TensorShape } from '@tensorweave/tensor';
import type { GraphTensor } from './graph-tensor.js';
import type { Operation } from './operation.js';

export const OUTPUT_SHAPES = '_output_shapes';
/** The serialized handle data of each output. The attr is our own: TensorFlow has none for this, and ignores it. */
export const OUTPUT_HANDLE_DATA = '_output_handle_data';

/** The shape that a function's parameter was made with. Only its shape function knows that for an op of one's own. */
export function parameterShape(parameter: GraphTensor): TensorShape {
  const { op } = parameter;
  return isStandardOp(op) ? (op.attrs.shape as TensorShape) : parameter.shape;
}

/** Declares the shapes of an `_output_shapes` attr. Nothing changes if it is malformed. */
export function declareShapes({ tensors: outputs, def }: Operation, attr: AttrValue): void {
  const shapes = checkAttr(
    { name: OUTPUT_SHAPES, kind: 'shape', isList: true },
    attr,
  ) as readonly TensorShape[];
  if (def && shapes.length < outputs.length) {
    throw invalidArgument(
      `attr "${OUTPUT_SHAPES}" has ${shapes.length} shapes for ${outputs.length} outputs`,
    );
  }
  for (const output of outputs) output.declared = { ...output.declared, shape: shapes[output.index] };
}
