// The edges of the call graph: the functions that an op runs.
import { type FunctionRef, type OpTraits, traitsOf } from '@tensorweave/op-defs';
import type { GraphFunction } from './function-library.js';
import type { Operation } from './operation.js';

export interface Callee {
  /** The attr that names the function, such as `then_branch`; `f` where the op's type does. */
  readonly role: string;
  readonly ref: FunctionRef;
}

/** Whether the op's type is the name of a function in its graph's library. */
const isDirectCall = ({ graph, type }: Operation): boolean =>
  graph.library.get(type) !== undefined && !graph.ops.has(type);

/** Whether the op is a call, a conditional or a loop over functions, and which. */
export function functionalKindOf(op: Operation): OpTraits['functional'] {
  return traitsOf(op).functional ?? (isDirectCall(op) ? 'call' : undefined);
}

/** The functions that an op names, by its type or in its attrs, in the order of its signature. */
export function functionRefsOf(op: Operation): Callee[] {
  const { type, def, attrs } = op;
  if (isDirectCall(op)) return [{ role: 'f', ref: { name: type, attrs } }];
  return (def?.attrs ?? []).flatMap(({ name: role, kind }) =>
    kind === 'func' ? ([attrs[role] ?? []].flat() as FunctionRef[]).map((ref) => ({ role, ref })) : [],
  );
}

/** Those of them that the library has, with their bodies. */
export function functionsCalledBy(op: Operation): (Callee & { readonly fn: GraphFunction })[] {
  return functionRefsOf(op).flatMap(({ role, ref }) => {
    const fn = op.graph.getFunction(ref.name, ref.attrs);
    return fn ? { role, ref, fn } : [];
  });
}
