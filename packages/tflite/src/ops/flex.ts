// Select TensorFlow ops: a custom operator `FlexErf` is TensorFlow's `Erf`, and its options hold the NodeDef.
import { attrFromProto } from '@tensorweave/graph-core';
import type { OpName } from '@tensorweave/op-defs';
import { decodeMessage, NodeDef, withNestingLimit } from '@tensorweave/protos';
import { limits } from '@tensorweave/tensor';
import { type Rule, rule } from '../convert/rule.js';
import { corrupt, unsupported } from '../errors.js';
import { bytesOption } from '../file/custom-options.js';

function nodeIn(options: Uint8Array): NodeDef {
  const bytes = bytesOption(options, 1);
  try {
    return withNestingLimit(limits.maxNesting, () => decodeMessage(NodeDef, bytes));
  } catch (cause) {
    throw corrupt(`its NodeDef cannot be decoded (${cause})`);
  }
}

export const flexRule = (op: OpName): Rule =>
  rule([op], (b, x) => {
    const def = b.graph.ops.get(op);
    if (!def) throw unsupported(`the TensorFlow op ${op}`);
    const { attr } = nodeIn(x.operator.customOptions);
    const given = def.attrs.filter(({ name }) => Object.hasOwn(attr, name));
    const attrs = Object.fromEntries(given.map(({ name }) => [name, attrFromProto(attr[name])]));
    const results = b.ops(
      op,
      x.all.map((input) => x.stored(input)),
      attrs,
    );
    return results.slice(0, x.operator.outputs.length).map((result, output) => x.fromStored(result, output));
  });
