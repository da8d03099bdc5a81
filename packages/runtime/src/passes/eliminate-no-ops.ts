// No-op elimination: drops ops that give back their input for these shapes and dtypes.
import { sameDims } from '@tensorweave/tensor';
import { isSized, type Node } from '../program.js';
import type { Rule } from './rule.js';

/** These do nothing if their output has the dtype and dims of their first input. */
const NO_OPS_IF_ALIKE = new Set([
  'PlaceholderWithDefault',
  'EnsureShape',
  'Cast',
  'Reshape',
  'Squeeze',
  'BroadcastTo',
  'Tile',
  'Pad',
  'PadV2',
  'Sum',
  'Mean',
]);

/** A shape function can know these ops' output dims without the values that their kernels check. */
const hasConstantParameters = ({ inputs }: Node): boolean =>
  inputs.every((input, i) => i === 0 || input.constant);

export const eliminateNoOps: Rule = (node) => {
  const { op, inputs, outputs } = node;
  if (op === 'Identity' && node.guards.length === 0) return inputs;
  if (op === 'AddN' && inputs.length === 1 && node.guards.length === 0) return inputs;
  if (!NO_OPS_IF_ALIKE.has(op) || !isSized(node) || !hasConstantParameters(node)) return undefined;
  return inputs[0].dtype === outputs[0].dtype && sameDims(node.inputs[0].dims, node.outputs[0].dims)
    ? [inputs[0]]
    : undefined;
};
