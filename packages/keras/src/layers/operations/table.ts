// The nodes that arithmetic on a functional model's tensors leaves among its layers.
import { attrFromProto } from '@tensorweave/graph-core';
import { standardOps } from '@tensorweave/op-defs';
import { decodeMessage, jsonToBinary, NodeDef } from '@tensorweave/protos';
import * as tf from '@tensorweave/unified-api';
import { Config } from '../../config.js';
import type { LayerClass, LayerTable } from '../../layer.js';
import { isRecord } from '../../nest.js';
import { KERAS_ARRAYS } from './keras-arrays.js';
import { KERAS_MATH } from './keras-math.js';
import { KERAS_NN } from './keras-nn.js';
import { applyOperation, type Operations } from './operation.js';
import { TF_ARRAYS } from './tf-arrays.js';
import { TF_MATH } from './tf-math.js';
import { TF_NN } from './tf-nn.js';
import { KERAS_WINDOWS, TF_WINDOWS } from './windows.js';

/** Keras 3 has a class for each function of `keras.ops`. */
export const KERAS_OPERATIONS: LayerTable = Object.fromEntries(
  Object.entries({ ...KERAS_MATH, ...KERAS_ARRAYS, ...KERAS_NN, ...KERAS_WINDOWS }).map(
    ([name, operation]) => [
      name,
      ({ config }) => ({ call: ({ args, kwargs }) => applyOperation(operation, args, kwargs, config.json) }),
    ],
  ),
);

export const TF_FUNCTIONS: Operations = { ...TF_MATH, ...TF_ARRAYS, ...TF_NN, ...TF_WINDOWS };

const opLambda: LayerClass = (layer) => {
  const given = layer.config.string('function');
  // Most functions go by the name of their first version, whose arguments are a superset.
  const name = [given, given.replace(/^compat\.v1\./, '')].find((one) => Object.hasOwn(TF_FUNCTIONS, one));
  if (name === undefined) return layer.unsupported(`tf.${given}`);
  return { autocast: false, call: ({ args, kwargs }) => applyOperation(TF_FUNCTIONS[name], args, kwargs) };
};

/** Up to TensorFlow 2.3, each op is a layer that holds its NodeDef and those of its inputs that are constants. */
const opLayer: LayerClass = (layer) => {
  const node = decodeMessage(NodeDef, jsonToBinary('NodeDef', layer.config.get('node_def')));
  if (!standardOps.get(node.op)) return layer.unsupported(`the TensorFlow op ${node.op}`);
  const given = Object.entries(node.attr).filter(([name]) => !name.startsWith('_'));
  const attrs = Object.fromEntries(given.map(([name, value]) => [name, attrFromProto(value)]));
  const constants = Object.entries(Config.from(layer.config.get('constants') ?? {}).json);
  return {
    autocast: false,
    call({ inputs }) {
      const operands: tf.TensorLike[] = [...inputs];
      for (const [position, value] of constants)
        operands.splice(Number(position), 0, isRecord(value) ? Object(value.config).value : value);
      const outputs = tf.executeOp(node.op, operands, attrs);
      return outputs.length === 1 ? outputs[0] : outputs;
    },
  };
};

export const TF_OP_LAYERS: LayerTable = {
  SlicingOpLambda: opLambda,
  TensorFlowOpLayer: opLayer,
  TFOpLambda: opLambda,
};
