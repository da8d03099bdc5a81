// Declared shapes and handle data, to and from their attrs' messages.
import { decodeHandleData, encodeHandleData, NO_HANDLE_DATA } from '@tensorweave/handle-data';
import type { AttrValue as AttrProto, MessageInit } from '@tensorweave/protos';
import type { TensorShape } from '@tensorweave/tensor';
import type { GraphTensor } from '../graph-tensor.js';
import type { Operation } from '../operation.js';
import { shapeToProto } from './shape.js';

export function declareHandleData({ tensors: outputs }: Operation, attr: AttrProto): void {
  for (const output of outputs) {
    const bytes = attr.list?.s[output.index];
    if (bytes?.length) output.declared = { ...output.declared, handleData: decodeHandleData(bytes) };
  }
}

export function outputShapesAttr(shapes: readonly (TensorShape | undefined)[]): MessageInit<AttrProto> {
  return { list: { shape: shapes.map((shape) => shapeToProto(shape ?? null)) } };
}

export function handleDataAttr(outputs: readonly GraphTensor[]): MessageInit<AttrProto> {
  return {
    list: { s: outputs.map(({ declared }) => encodeHandleData(declared?.handleData ?? NO_HANDLE_DATA)) },
  };
}
