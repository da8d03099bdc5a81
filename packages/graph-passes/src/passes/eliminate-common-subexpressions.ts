// Common subexpression elimination (CSE): computes once what the graph computes twice.

import { type BareGraph, colocationsOf, type Operation, sameAttrs } from '@tensorweave/graph-core';
import { bytesOf, type Tensor } from '@tensorweave/tensor';
import { isPure } from '../effects.js';
import { pattern } from '../pattern.js';
import { type RewriteOptions, rewrite, rule } from '../rewrite.js';
import { isConstant } from '../standard-ops.js';

/** A constant is hashed by this many of its bytes, evenly spread, and compared whole only if those agree. */
const SAMPLED_BYTES = 256;

const partsOf = ({ values }: Tensor): readonly Uint8Array[] =>
  Array.isArray(values) ? (values as Uint8Array[]) : [bytesOf(values)];

function hashOf(value: Tensor): string {
  let hash = 0;
  for (const bytes of partsOf(value)) {
    const step = Math.ceil(bytes.length / SAMPLED_BYTES) | 1;
    for (let i = 0; i < bytes.length; i += step) hash = (Math.imul(hash, 31) + bytes[i]) | 0;
  }
  return `${value.dtype}[${value.dims}]${hash}`;
}

/** By their bytes, which tell 0 from -0, and find a NaN equal to itself. */
function sameContent(a: Tensor, b: Tensor): boolean {
  const others = partsOf(b);
  return partsOf(a).every(
    (bytes, i) => bytes.length === others[i].length && bytes.every((byte, j) => byte === others[i][j]),
  );
}

function keyOf(op: Operation): string {
  const { type, device, inputs, controlInputs, attrs } = op;
  const edges = [inputs.map(({ name }) => name), controlInputs.map(({ name }) => name).sort()];
  const content = isConstant(op) && hashOf(attrs.value as Tensor);
  return JSON.stringify([type, device, colocationsOf(op), op.getAttr('_gradient_op_type'), edges, content]);
}

const computeAlike = (a: Operation, b: Operation): boolean =>
  isConstant(a) ? sameContent(a.attrs.value as Tensor, b.attrs.value as Tensor) : sameAttrs(a.attrs, b.attrs);

const isMergeable = (op: Operation): boolean =>
  op.outputCount > 0 && isPure(op) && (!isConstant(op) || !/resource|variant/.test(op.tensors[0].dtype));

/** Merges stateless ops that have the same type, inputs, attrs, device and control inputs. Gives how many went. */
export function eliminateCommonSubexpressions(graph: BareGraph, options?: RewriteOptions): number {
  const seen = new Map<BareGraph, Map<string, Operation[]>>();
  const merge = rule(pattern.op(null, null, { where: isMergeable }), (_, site) => {
    const { op } = site;
    if (site.isKept(op)) return undefined;
    const byKey = seen.get(op.graph) ?? new Map<string, Operation[]>();
    const key = keyOf(op);
    const alike = byKey.get(key) ?? [];
    const twin = alike.find((other) => other === op || (!other.isRemoved && computeAlike(other, op)));
    if (twin) return twin === op ? undefined : twin.outputs;
    seen.set(op.graph, byKey.set(key, [...alike, op]));
    return undefined;
  });
  return rewrite(graph, [merge], options);
}
