// What may stand for what. The runtime's planner and the passes over a graph both go by these rules.
import { TensorShape } from '@tensorweave/tensor';

/** Folding leaves an op whose result has this many more elements than its inputs: it is made on each run instead. */
export const MAX_GROWTH_ELEMENTS = 2 ** 16;

/** Compares attr values, or records or lists of them. Tensors are equal only to themselves. */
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
