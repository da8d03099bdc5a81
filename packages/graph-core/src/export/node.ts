// Turns an operation into a NodeDef.
import type { MessageInit, NodeDef } from '@tensorweave/protos';
import { errorAt, type TensorShape } from '@tensorweave/tensor';
import { OUTPUT_HANDLE_DATA, OUTPUT_SHAPES } from '../declared.js';
import type { GraphTensor } from '../graph-tensor.js';
import type { Operation } from '../operation.js';
import { attrsToProto } from '../proto/attr.js';
import { handleDataAttr, outputShapesAttr } from '../proto/declared.js';

/** How a graph or a function's body writes its nodes. */
export interface NodeStyle {
  nameOfTensor(tensor: GraphTensor): string;
  nameOfOp(op: Operation): string;
  /** The shapes to record for an op in place of those declared, if any. */
  shapesOf?(op: Operation): readonly TensorShape[] | undefined;
}

export function nodeToProto(op: Operation, style: NodeStyle): MessageInit<NodeDef> {
  const encoded = op.extras?.encoded;
  const input = op.inputs.map(style.nameOfTensor);
  for (const control of op.controlInputs) input.push(`^${style.nameOfOp(control)}`);
  return {
    name: op.name,
    op: op.type,
    input,
    device: op.device,
    attr: attrsOf(op, style),
    experimentalDebugInfo: encoded?.experimentalDebugInfo,
    experimentalType: encoded?.experimentalType,
    $unknowns: encoded?.$unknowns,
  };
}

function attrsOf(op: Operation, style: NodeStyle): MessageInit<NodeDef['attr']> {
  const encoded = op.extras?.encoded?.attr;
  const outputs = op.tensors;
  let attr: ReturnType<typeof attrsToProto>;
  try {
    attr = attrsToProto(op.attrs, op.def?.attrs, encoded);
  } catch (cause) {
    throw errorAt(String(op), cause);
  }
  const shapes = style.shapesOf?.(op);
  if (shapes?.length) attr[OUTPUT_SHAPES] = outputShapesAttr(shapes);
  else if (!encoded?.[OUTPUT_SHAPES] && outputs.some(({ declared }) => declared?.shape)) {
    attr[OUTPUT_SHAPES] = outputShapesAttr(outputs.map(({ declared }) => declared?.shape));
  }
  if (outputs.some(({ declared }) => declared?.handleData))
    attr[OUTPUT_HANDLE_DATA] ??= handleDataAttr(outputs);
  return attr;
}
