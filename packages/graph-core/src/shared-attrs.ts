// Interns attrs: graphs are repetitive, so a one-entry cache per op type lets equal ops share one object.
import { type Attrs, type AttrsLike, type OpDef, resolveAttrs } from '@tensorweave/op-defs';
import type { GraphTensor } from './graph-tensor.js';

const NO_ATTRS: AttrsLike = {};

interface Resolution {
  readonly dtypes: readonly string[];
  readonly given: readonly [name: string, value: unknown][];
  readonly attrs: Attrs;
}

const latest = new WeakMap<OpDef, Resolution>();

/** `resolveAttrs` for an op with these inputs. An input that is not yet found fits any dtype. */
export function attrsFor(
  def: OpDef,
  inputs: readonly (GraphTensor | undefined)[],
  given: AttrsLike = NO_ATTRS,
): Attrs {
  const last = latest.get(def);
  if (last && matches(last, inputs, given)) return last.attrs;
  const dtypes = inputs.map((input) => input?.dtype ?? 'unknown');
  const attrs = resolveAttrs(def, dtypes, given);
  for (const { name, isList } of def.attrs) if (isList) Object.freeze(attrs[name]);
  Object.freeze(attrs);
  const entries = Object.entries(given);
  // An array could change later, and a tensor should not be kept alive.
  if (entries.every(([, value]) => typeof value !== 'object'))
    latest.set(def, { dtypes, given: entries, attrs });
  return attrs;
}

function matches(last: Resolution, inputs: readonly (GraphTensor | undefined)[], given: AttrsLike): boolean {
  if (inputs.length !== last.dtypes.length) return false;
  for (let i = 0; i < inputs.length; i++) if (inputs[i]?.dtype !== last.dtypes[i]) return false;
  let count = 0;
  for (const name in given) {
    const entry = last.given[count++];
    if (entry?.[0] !== name || !Object.is(entry[1], given[name])) return false;
  }
  return count === last.given.length;
}
