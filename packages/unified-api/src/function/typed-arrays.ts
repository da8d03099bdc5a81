// A typed array among a call's arguments is passed as a tensor. Keyed by identity, its content would go stale.
import { Tensor, type TypedArray, tensor } from '@tensorweave/tensor';
import { TRACE_TYPE } from '@tensorweave/trace-type';
import { fieldsOf } from '../structure.js';

/** Looks into all that a trace type looks into, but the keys of a Map. Only containers that change are copied. */
export function withTypedArraysAsTensors(args: readonly unknown[]): readonly unknown[] {
  return convert(args, []) as unknown[];
}

function convert(value: unknown, ancestors: object[]): unknown {
  if (typeof value !== 'object' || value === null || value instanceof Tensor) return value;
  // A DataView has no dtype, and inside a structure is an object like any other.
  if (value instanceof DataView && ancestors.length > 1) return value;
  if (ArrayBuffer.isView(value)) return tensor(value as TypedArray);
  // Typing the arguments reports a cycle.
  if (TRACE_TYPE in value || ancestors.includes(value)) return value;
  ancestors.push(value);
  const result = convertItems(value, (items) => {
    const converted = items.map((item) => convert(item, ancestors));
    return converted.some((item, i) => !Object.is(item, items[i])) ? converted : undefined;
  });
  ancestors.pop();
  return result ?? value;
}

/** A copy of a container with changed items; undefined if none changes. */
function convertItems(
  container: object,
  change: (items: readonly unknown[]) => unknown[] | undefined,
): unknown {
  if (Array.isArray(container)) {
    const items = change(container);
    return items && Object.isFrozen(container) ? Object.freeze(items) : items;
  }
  const prototype = Object.getPrototypeOf(container);
  if (prototype === Set.prototype) {
    const members = change([...(container as Set<unknown>)]);
    return members && new Set(members);
  }
  if (prototype === Map.prototype) {
    const map = container as Map<unknown, unknown>;
    const values = change([...map.values()]);
    return values && new Map([...map.keys()].map((key, i) => [key, values[i]]));
  }
  const fields = fieldsOf(container);
  const values = Array.isArray(fields) ? change(fields.map((key) => Reflect.get(container, key))) : undefined;
  if (!fields || !values) return undefined;
  const copy = { ...container, ...Object.fromEntries(fields.map((key, i) => [key, values[i]])) };
  return Object.setPrototypeOf(copy, prototype);
}
