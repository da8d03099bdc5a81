// Turns a function's graph into a FunctionDef.
import { type ArgDef, argLength, type OpDef } from '@tensorweave/op-defs';
import type { FunctionDef, MessageInit, OpDef as OpDefProto } from '@tensorweave/protos';
import { dtypeToNumber } from '@tensorweave/tensor';
import { OUTPUT_SHAPES, parameterShape } from '../declared.js';
import type { GraphFunction, LibraryEntry } from '../function-library.js';
import type { GraphTensor } from '../graph-tensor.js';
import { UniqueNames } from '../names.js';
import type { Operation } from '../operation.js';
import { topologicalOrder } from '../order.js';
import { outputShapesAttr } from '../proto/declared.js';
import { shapeToProto } from '../proto/shape.js';
import { type NodeStyle, nodeToProto } from './node.js';

export function entryToProto(entry: LibraryEntry): MessageInit<FunctionDef> {
  return entry.toProto?.() ?? functionToProto(entry.instantiate(), entry.signature);
}

/** `imported` is the message that an edited function came from, whose other fields are kept. */
export function functionToProto(
  fn: GraphFunction,
  signature: OpDef,
  imported?: FunctionDef,
): MessageInit<FunctionDef> {
  if (fn.graph.edits > 0) topologicalOrder(fn.graph.operations);
  const parameters = parameterNames(fn, signature);
  const style: NodeStyle = {
    nameOfTensor: (tensor) => parameters.get(tensor.op) ?? `${tensor.op.name}:${portOf(tensor)}`,
    nameOfOp: (op) => parameters.get(op) ?? op.name,
  };
  const controlKeys = Object.keys(imported?.controlRet ?? {});
  const controlRet = Object.fromEntries(
    fn.controlOutputs.map(style.nameOfOp).map((name, i) => [controlKeys[i] ?? name, name]),
  );
  const shapes = fn.inputs.map(({ original }) =>
    parameterShape(original).merge(original.declared?.shape ?? null),
  );
  const argAttr = shapes.map((shape, i) => ({
    attr: {
      ...imported?.argAttr[i]?.attr,
      ...(shape.dims && { [OUTPUT_SHAPES]: outputShapesAttr([shape]) }),
    },
  }));
  return {
    ...imported,
    signature: {
      ...imported?.signature,
      name: signature.name,
      inputArg: signature.inputs.map((arg, i) =>
        argToProto({ ...arg, name: style.nameOfOp(fn.inputs[i].op) }, fn.inputs[i]),
      ),
      outputArg:
        imported?.signature?.outputArg ?? signature.outputs.map((arg, i) => argToProto(arg, fn.outputs[i])),
      isStateful: signature.isStateful || fn.graph.operations.some(({ def }) => def?.isStateful),
      controlOutput: imported?.signature?.controlOutput ?? Object.keys(controlRet),
    },
    nodeDef: fn.graph.operations.filter((op) => !parameters.has(op)).map((op) => nodeToProto(op, style)),
    ret: Object.fromEntries(
      signature.outputs.map(({ name }, i) => [name, style.nameOfTensor(fn.outputs[i])]),
    ),
    controlRet,
    argAttr: Object.fromEntries(
      [...argAttr.entries()].filter(([, { attr }]) => Object.keys(attr).length > 0),
    ),
    $unknowns: imported?.$unknowns,
  };
}

/** Each parameter has its name in the signature, unless an edit has given that to a node. */
function parameterNames({ graph, inputs }: GraphFunction, signature: OpDef): Map<Operation, string> {
  const parameters = new Set(inputs.map(({ op }) => op));
  const names = new UniqueNames((name) => {
    const op = graph.findOperation(name);
    return op !== undefined && !parameters.has(op);
  });
  return new Map(inputs.map(({ op }, i) => [op, names.reserve(names.find(signature.inputs[i].name))]));
}

function argToProto({ name, dtype }: ArgDef, { original }: GraphTensor): MessageInit<OpDefProto.ArgDef> {
  return {
    name,
    type: dtypeToNumber(dtype ?? 'unknown'),
    handleData: original.declared?.handleData?.shapeAndType.map((entry) => ({
      dtype: dtypeToNumber(entry.dtype),
      shape: shapeToProto(entry.shape),
    })),
  };
}

/** An output as a body names it: its name in the op's signature, and its position under that name. */
function portOf({ op, index }: GraphTensor): string {
  let position = index;
  for (const arg of op.def?.outputs ?? []) {
    const length = argLength(arg, op.attrs);
    if (position < length) return `${arg.name}:${position}`;
    position -= length;
  }
  return [...(op.extras?.ports?.keys() ?? [])][index] ?? String(index);
}
