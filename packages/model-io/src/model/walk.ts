// The part of a graph that some of its ops need.
import type { Graph, Operation } from '@tensorweave/graph-core';
import type { TargetRef } from '@tensorweave/runtime';

export { ancestorsOf } from '@tensorweave/graph-core';

export function isVariableOp({ type }: Pick<Operation, 'type'>): boolean {
  return type === 'VarHandleOp' || type === 'VariableV2' || type === 'Variable';
}

/** Whether the op stands for a variable, a table or other state that outlives a run. */
export function isResourceOp({ inputs, outputs, type }: Operation): boolean {
  // A dense table takes the keys that mark its free buckets.
  const isSource = inputs.length === 0 || type.startsWith('MutableDenseHashTable');
  return isSource && !type.startsWith('Placeholder') && /_ref$|^resource$/.test(outputs[0]?.dtype ?? '');
}

export function operationNamed(graph: Graph, name: string): Operation {
  return graph.getOperation(name.replace(/^\^|:\d+$/g, ''));
}

/** The ops that these stand for, with each NoOp replaced by what it waits for. */
export function ungrouped(ops: readonly Operation[]): Operation[] {
  const all = new Set(ops);
  for (const op of all) if (op.type === 'NoOp') for (const other of op.controlInputs) all.add(other);
  return [...all].filter(({ type }) => type !== 'NoOp');
}

export const nameOf = (ref: TargetRef): string => (typeof ref === 'string' ? ref : ref?.name);
