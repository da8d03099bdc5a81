// The order of ops: TF1 back edges, topological sorting, and how a cycle is reported.
import { standardTypeOf, type TypedOp } from '@tensorweave/op-defs';
import { invalidArgument } from '@tensorweave/tensor';
import type { Operation } from './operation.js';
import { type Walk, walkFrom } from './walk.js';

const MAX_NAMES_IN_CYCLE = 8;

const typeOf = (op: TypedOp | string): string | undefined =>
  typeof op === 'string' ? op : standardTypeOf(op);

export function isMerge(op: TypedOp | string): boolean {
  const type = typeOf(op);
  return type === 'Merge' || type === 'RefMerge';
}

/** Whether an edge between these ops, or TensorFlow's of these types, closes a TF1 loop, which is the only legal cycle. */
export function isBackEdge(from: TypedOp | string, to: TypedOp | string): boolean {
  return isMerge(to) && (typeOf(from) === 'NextIteration' || typeOf(from) === 'RefNextIteration');
}

export function checkOperation(op: Operation): Operation {
  if (op?.tensors) return op;
  throw invalidArgument(`expected an op, got ${String(op)}`);
}

/** The error for nodes that each depend on the next. */
export function cycleError(names: readonly string[]): Error {
  const shown = names.slice(0, MAX_NAMES_IN_CYCLE).map((name) => `"${name}"`);
  if (names.length > shown.length) shown.push(`${names.length - shown.length} more`);
  return invalidArgument(
    `illegal cycle: ${[...shown, shown[0]].join(' needs ')}; only an edge from NextIteration to Merge may close one`,
  );
}

/**
 * A topological sort of `roots` and their transitive dependencies. `dependenciesOf` may add to `roots` as it goes.
 * A cycle is an error.
 */
export function dependenciesFirst<Item extends { readonly name: string }>(
  roots: readonly Item[],
  dependenciesOf: (item: Item) => readonly Item[],
): Item[] {
  const ordered = new Set<Item>();
  const walk: Walk<Item> = {
    dependencies: dependenciesOf,
    isDone: (item) => ordered.has(item),
    visit: (item) => ordered.add(item),
    breakCycle(cycle) {
      throw cycleError(cycle.map((item) => item.name));
    },
  };
  for (const root of roots) walkFrom(root, walk);
  return [...ordered];
}

/**
 * These ops and their ancestors, each after its inputs and control inputs. The NextIteration of a TF1 loop
 * comes after the Merge that it feeds. Any other cycle is an error.
 */
export function topologicalOrder(ops: Iterable<Operation>): Operation[] {
  if (typeof ops?.[Symbol.iterator] !== 'function')
    throw invalidArgument(`expected a list of ops, such as graph.operations, got ${String(ops)}`);
  const roots = Array.from(ops, checkOperation);
  return dependenciesFirst(roots, (op) => {
    const needed = [...op.controlInputs];
    for (const input of op.inputs) (isBackEdge(input.op, op) ? roots : needed).push(input.op);
    return needed;
  });
}
