// Common subexpression elimination (CSE): runs once what the program computes twice.
import { sameAttrs } from '@tensorweave/graph-core';
import { bytesOf, sameDims, type Tensor } from '@tensorweave/tensor';
import { Effect, type Node, type Value } from '../program.js';
import type { Rule } from './rule.js';

/** Constants up to this size are compared by content, and larger ones by identity. */
const MAX_COMPARED_SIZE = 16;

/** Every plan of a program asks about the same constants. */
const contentKeys = new WeakMap<Tensor, string>();

function contentKey(x: Tensor): string | undefined {
  if (x.size > MAX_COMPARED_SIZE || Array.isArray(x.values)) return undefined;
  const key = contentKeys.get(x) ?? `${x.dtype}[${x.dims}]${bytesOf(x.values).join()}`;
  contentKeys.set(x, key);
  return key;
}

export function sameConstant(a: Tensor, b: Tensor): boolean {
  return (
    a === b || (sameDims(a.dims, b.dims) && contentKey(a) !== undefined && contentKey(a) === contentKey(b))
  );
}

export class CommonSubexpressions {
  private readonly constants = new Map<string | Tensor, Value>();
  private readonly ids = new Map<Value, number>();
  private readonly nodes = new Map<number, Node[]>();

  /** One value for all equal constants. */
  canonical(value: Value): Value {
    if (!value.constant) return value;
    const key = contentKey(value.constant) ?? value.constant;
    const first = this.constants.get(key) ?? value;
    this.constants.set(key, first);
    return first;
  }

  /** The rule: the outputs of an earlier node with the same op, inputs and attrs, or else what `otherwise` gives. */
  eliminate(node: Node, otherwise: Rule): readonly Value[] | undefined {
    if (node.effect >= Effect.Ordered || node.guards.length > 0 || node.inputs.length === 0)
      return otherwise(node);
    const { op, attrs, inputs, effect } = node;
    const key = inputs.reduce((hash, input) => (hash * 8191 + this.idOf(input)) & 0x3fffffff, op.length);
    const alike = this.nodes.get(key) ?? [];
    const twin = alike.find(
      (other) =>
        other.op === op &&
        other.effect >= effect &&
        other.inputs.length === inputs.length &&
        other.inputs.every((input, i) => input === inputs[i]) &&
        sameAttrs(other.attrs, attrs),
    );
    if (twin) return twin.outputs;
    const outputs = otherwise(node);
    alike.push(outputs ? { ...node, outputs } : node);
    this.nodes.set(key, alike);
    return outputs;
  }

  private idOf(value: Value): number {
    const id = this.ids.get(value) ?? this.ids.size;
    this.ids.set(value, id);
    return id;
  }
}
