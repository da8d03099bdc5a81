// The names by which an op may refer to a function.
import type { Attrs, FunctionRef } from '@tensorweave/op-defs';
import type { NodeDef } from '@tensorweave/protos';
import type { BareGraph } from './bare-graph.js';
import type { Operation } from './operation.js';

export function isFunctionRef(value: unknown): value is FunctionRef {
  const { name, attrs } = (value ?? {}) as Partial<FunctionRef>;
  return typeof name === 'string' && typeof attrs === 'object';
}

/** The functions that encoded attrs name. */
export function* functionNamesIn(attr: Readonly<NodeDef['attr']>): Iterable<string> {
  for (const { func, list } of Object.values(attr)) {
    for (const named of func ? [func] : (list?.func ?? [])) {
      yield named.name;
      yield* functionNamesIn(named.attr);
    }
  }
}

/** The functions that attrs name, including those in the attrs of such functions. */
function functionsIn(attrs: Attrs): FunctionRef[] {
  // A Const's value is decoded when it is read, and is no function.
  return Object.keys(attrs)
    .flatMap((name) => (name === 'value' && 'dtype' in attrs ? [] : attrs[name]))
    .filter(isFunctionRef)
    .flatMap((ref) => [ref, ...functionsIn(ref.attrs)]);
}

/** All that could be the name of a function that the op needs. An undeclared attr may name one too. */
export function* namesMentionedBy({ type, attrs, extras }: Operation): Iterable<string> {
  yield type;
  for (const ref of functionsIn(attrs)) yield ref.name;
  if (extras?.encoded) yield* functionNamesIn(extras.encoded.attr);
}

export function namesMentionedIn(graph: BareGraph): Set<string> {
  const names = new Set<string>();
  for (const op of graph.operations) for (const name of namesMentionedBy(op)) names.add(name);
  return names;
}
