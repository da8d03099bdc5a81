// Tells the functions that only read their variables and tables from those that may change them.
import type { GraphFunction, Operation } from '@tensorweave/graph-core';
import type { FunctionRef } from '@tensorweave/op-defs';

/** The ops that take a resource and read it, or only hand it on. */
const HARMLESS = new Set([
  ...['ReadVariableOp', 'ResourceGather', 'ResourceGatherNd', 'VariableShape', 'VarIsInitializedOp'],
  ...['LookupTableFindV2', 'LookupTableSizeV2', 'LookupTableExportV2', 'DisableCopyOnRead'],
  ...['Identity', 'IdentityN', 'Switch', 'Merge', 'Enter', 'Exit', 'NextIteration'],
]);

const verdicts = new WeakMap<GraphFunction, boolean>();

function calleesOf({ graph, type, def, attrs }: Operation): GraphFunction[] {
  const refs = (def?.attrs ?? []).flatMap(({ name, kind }) =>
    kind === 'func' ? (attrs[name] as FunctionRef | FunctionRef[]) : [],
  );
  return [{ name: type, attrs }, ...refs].flatMap((ref) => graph.getFunction(ref.name, ref.attrs) ?? []);
}

function examine(root: GraphFunction): boolean {
  const functions = new Set([root]);
  for (const { graph } of functions) {
    for (const op of graph.operations) {
      const callees = calleesOf(op);
      for (const callee of callees) functions.add(callee);
      const takesResource = op.inputs.some(({ dtype }) => dtype === 'resource');
      if (takesResource && callees.length === 0 && !HARMLESS.has(op.type)) return false;
    }
  }
  return true;
}

export function onlyReads(fn: GraphFunction): boolean {
  const verdict = verdicts.get(fn) ?? examine(fn);
  verdicts.set(fn, verdict);
  return verdict;
}
