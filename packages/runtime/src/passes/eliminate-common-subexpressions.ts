// Common subexpression elimination (CSE): runs once what the program computes twice.
import { bytesOf, sameDims, type Tensor, TensorShape } from '@tensorweave/tensor';
import { Effect, type Node, type Value } from '../program.js';
import type { Rule } from './rule.js';

/** Constants up to this size are compared by content, and larger ones by identity. */
const MAX_COMPARED_SIZE = 16;

function contentKey({ dtype, dims, size, values }: Tensor): string | undefined {
  return size <= MAX_COMPARED_SIZE && !Array.isArray(values)
    ? `${dtype}[${dims}]${bytesOf(values).join()}`
    : undefined;
}

export function sameConstant(a: Tensor, b: Tensor): boolean {
  return (
    a === b || (sameDims(a.dims, b.dims) && contentKey(a) !== undefined && contentKey(a) === contentKey(b))
  );
}

/** Compares attr values, or records or lists of them. Tensors and functions are equal only to themselves. */
export function sameAttrs(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, i) => sameAttrs(item, b[i]));
  if (a instanceof TensorShape) return b instanceof TensorShape && a.equals(b);
  if (!isRecord(a) || !isRecord(b)) return false;
  const names = Object.keys(a);
  return (
    names.length === Object.keys(b).length &&
    names.every((name) => Object.hasOwn(b, name) && sameAttrs(a[name], b[name]))
  );
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

export class CommonSubexpressions {
  private readonly constants = new Map<string | Tensor, Value>();
  private readonly ids = new Map<Value, number>();
  private readonly nodes = new Map<string, Node[]>();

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
    const key = `${node.op} ${node.inputs.map((input) => this.idOf(input))}`;
    const alike = this.nodes.get(key) ?? [];
    const twin = alike.find((other) => other.effect >= node.effect && sameAttrs(other.attrs, node.attrs));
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
