// Finds parts of a graph: what some ops need, and the functions that an op calls.
import type { Graph, GraphFunction, GraphTensor, Operation } from '@tensorweave/graph-core';
import type { ValueSpec } from '@tensorweave/model-io';
import type { FunctionRef } from '@tensorweave/op-defs';

export const isPlaceholder = ({ type }: Operation): boolean => /^Placeholder(V2|WithDefault)?$/.test(type);
export const isVariable = ({ type }: Operation): boolean => /^(VarHandleOp|Variable(V2)?)$/.test(type);

/** These ops and all that they need. What only the `fed` tensors need is left out. */
export function neededFor(
  results: Iterable<Operation>,
  fed?: { has(tensor: GraphTensor): boolean },
): Set<Operation> {
  const needed = new Set(results);
  for (const { inputs, controlInputs } of needed) {
    const sources = inputs.filter((input) => !fed?.has(input)).map((input) => input.op);
    for (const op of sources.concat(controlInputs)) needed.add(op);
  }
  return needed;
}

/** The ops behind a signature's inputs or outputs. An output may name an op that has no value. */
export function opsOf(graph: Graph, values: Readonly<Record<string, ValueSpec>>): Operation[] {
  const names = Object.values(values).flatMap((value) => value.tensorNames);
  return names.map((name) => graph.findOperation(name) ?? graph.getTensor(name).op);
}

export interface Callee {
  /** The attr that names the function, such as `then_branch`. */
  readonly role: string;
  readonly fn: GraphFunction;
}

/** The functions of the library that an op names, by its type or in its attrs. */
export function calleesOf({ graph, type, def, attrs }: Operation): Callee[] {
  const direct = graph.getFunction(type, attrs);
  if (direct) return [{ role: 'f', fn: direct }];
  return (def?.attrs ?? [])
    .filter(({ kind }) => kind === 'func')
    .flatMap(({ name: role }) =>
      ([attrs[role]].flat() as FunctionRef[]).flatMap((ref) => {
        const fn = graph.getFunction(ref.name, ref.attrs);
        return fn ? { role, fn } : [];
      }),
    );
}

/** Whether the op does nothing but run its callee once. */
export function isCall({ type }: Operation, [callee]: readonly Callee[]): boolean {
  return callee !== undefined && (callee.fn.name === type || /^(Stateful)?PartitionedCall$/.test(type));
}
