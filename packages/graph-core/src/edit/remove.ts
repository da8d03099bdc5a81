// What may be removed from a graph, and what must stay.
import { TensorweaveError } from '@tensorweave/tensor';
import type { BareGraph } from '../bare-graph.js';
import type { GraphFunction } from '../function-library.js';
import type { GraphTensor } from '../graph-tensor.js';
import type { Operation } from '../operation.js';

const MAX_USERS_SHOWN = 5;

/** These ops and all that they need, in no particular order. The ops upstream of `fed` tensors are left out. */
export function ancestorsOf(ops: Iterable<Operation>, fed?: ReadonlySet<GraphTensor>): Set<Operation> {
  const needed = new Set(ops);
  for (const op of needed) {
    for (const input of op.inputs) if (!fed?.has(input)) needed.add(input.op);
    for (const other of op.controlInputs) needed.add(other);
  }
  return needed;
}

/** What a call runs besides its results. A function that lists no control outputs predates them, and runs all its stateful ops. */
export function targetsOf({ graph, controlOutputs }: GraphFunction): readonly Operation[] {
  return controlOutputs.length > 0 ? controlOutputs : graph.operations.filter((op) => op.def?.isStateful);
}

/** The ops of a function's parameters, results and targets. */
export function interfaceOf(fn: GraphFunction): Operation[] {
  return [...fn.inputs, ...fn.outputs].map(({ op }) => op).concat(targetsOf(fn));
}

export function isInInterface(op: Operation, { inputs, outputs, controlOutputs }: GraphFunction): boolean {
  const isOfOp = (tensor: GraphTensor): boolean => tensor.op === op;
  return inputs.some(isOfOp) || outputs.some(isOfOp) || controlOutputs.includes(op);
}

/** The op that is given, or named: `'init'`, `'^init'` or `'y:0'`. A tensor stands for its op. */
export function operationOf(graph: BareGraph, ref: string | Operation | GraphTensor): Operation {
  if (typeof ref !== 'string') return graph.ownOperation(ref);
  return ref.includes(':') ? graph.getTensor(ref).op : graph.getOperation(ref.replace(/^\^/, ''));
}

export function refuseIfUsed(what: string, users: readonly unknown[]): void {
  if (users.length === 0) return;
  const more = users.length > MAX_USERS_SHOWN ? ` and ${users.length - MAX_USERS_SHOWN} more` : '';
  throw new TensorweaveError(
    'FAILED_PRECONDITION',
    `cannot remove ${what}: it is used by ${users.slice(0, MAX_USERS_SHOWN).join(', ')}${more}`,
  );
}
