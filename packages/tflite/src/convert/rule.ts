// How an operator of TFLite becomes ops of TensorFlow.
import type { GraphTensor } from '@tensorweave/graph-core';
import type { OpName } from '@tensorweave/op-defs';
import type { Builder } from '../graph/builder.js';
import { type Held, held, type Operands } from './operands.js';

/** A plain tensor has the output's real values, and is quantized if the output is. */
export type Output = GraphTensor | Held;

export interface Rule {
  /** The ops that it may add, beyond `COMMON_OPS`. `tensorweave/slim` fetches them before the graph is built. */
  readonly ops: readonly OpName[];
  convert(b: Builder, x: Operands): Output | readonly Output[];
}

export type Rules = Readonly<Record<string, Rule>>;

/** What constants, quantization, fused activations and the arithmetic of shapes take. */
// biome-ignore format: a plain list
export const COMMON_OPS: readonly OpName[] = [
  'AddV2', 'BiasAdd', 'Cast', 'ClipByValue', 'ConcatV2', 'Const', 'ExpandDims', 'Identity', 'Less', 'Maximum', 'Minimum',
  'Mul', 'NoOp', 'Pack', 'Placeholder', 'RealDiv', 'Relu', 'Relu6', 'Reshape', 'Round', 'SelectV2', 'Shape', 'Split',
  'StridedSlice', 'Sub', 'Tanh', 'Transpose', 'Unpack',
];

export const rule = (ops: Rule['ops'], convert: Rule['convert']): Rule => ({ ops, convert });

/** For an operator that is this op on the real values of all its inputs. */
export const same = (op: OpName): Rule =>
  rule([op], (b, x) =>
    b.ops(
      op,
      x.all.map((input) => x.real(input)),
    ),
  );

/** For an operator that only moves the elements of its first input, as this op does by the others. */
export const moving = (op: OpName): Rule =>
  rule([op], (b, x) => held(b.op(op, [x.copied(0), ...x.all.slice(1).map((input) => x.real(input))])));
