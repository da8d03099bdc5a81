// Checks one attr against its definition, and puts it in its standard form.

import {
  errorAt,
  invalidArgument,
  isGraphDType,
  isTensor,
  type ShapeLike,
  TensorShape,
} from '@tensorweave/tensor';
import { stringAttrFromBytes } from './attr-bytes.js';
import type { AttrDef, AttrKind, AttrScalar, AttrValue, FunctionRef } from './op-def.js';

/** For each kind: the standard form of a value, or undefined if it is of another kind. */
const READERS: Readonly<Record<AttrKind, (value: unknown) => AttrScalar | undefined>> = {
  string: (value) =>
    typeof value === 'string' ? value : value instanceof Uint8Array ? stringAttrFromBytes(value) : undefined,
  bool: (value) => (typeof value === 'boolean' ? value : undefined),
  // TensorFlow stores every float attr in 32 bits.
  float: (value) => (typeof value === 'number' ? Math.fround(value) : undefined),
  int(value) {
    if (typeof value !== 'bigint') return Number.isInteger(value) ? (value as number) : undefined;
    return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  },
  type: (value) => (isGraphDType(value) ? value : undefined),
  shape: (value) => (typeof value === 'object' ? TensorShape.from(value as ShapeLike) : undefined),
  tensor: (value) => (isTensor(value) ? value : undefined),
  func(value) {
    if (typeof value === 'string') return { name: value, attrs: {} };
    const { name, attrs = {} } = (value ?? {}) as Partial<FunctionRef>;
    return typeof name === 'string' ? { name, attrs } : undefined;
  },
};

const show = (value: unknown): string =>
  typeof value === 'string'
    ? `'${value}'`
    : Array.isArray(value)
      ? `[${value.map(show).join(', ')}]`
      : String(value);

function checkScalar({ kind, allowed }: AttrDef, given: unknown): AttrScalar {
  const value = READERS[kind](given);
  if (value === undefined) throw invalidArgument(`expected a value of kind ${kind}, got ${show(given)}`);
  if (allowed && value !== 'unknown' && !allowed.includes(value as string)) {
    throw invalidArgument(`must be one of ${allowed.join(', ')}, got ${show(value)}`);
  }
  return value;
}

export function checkAttr(def: AttrDef, given: unknown): AttrValue {
  const { minimum = Number.NEGATIVE_INFINITY } = def;
  try {
    if (!def.isList) {
      const value = checkScalar(def, given);
      if (def.kind === 'int' && (value as number) < minimum)
        throw invalidArgument(`must be at least ${minimum}, got ${value}`);
      return value;
    }
    if (!Array.isArray(given)) throw invalidArgument(`expected a list of ${def.kind}, got ${show(given)}`);
    if (given.length < minimum) throw invalidArgument(`needs at least ${minimum} items, got ${given.length}`);
    return given.map((item) => checkScalar(def, item));
  } catch (cause) {
    throw errorAt(`attr "${def.name}"`, cause);
  }
}
