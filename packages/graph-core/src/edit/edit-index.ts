// What removing and renaming must look up. A graph builds it on first need, so one that is only run never pays for it.
import type { Operation } from '../operation.js';

export const COLOCATION_ATTR = '_class';
/** Each item of that attr is this, and the name of an op. */
export const COLOCATION_PREFIX = 'loc:@';

export function colocationsOf(op: Operation): string[] {
  return [op.getAttr(COLOCATION_ATTR) ?? []].flat() as string[];
}

export function setColocations(op: Operation, groups: readonly string[]): void {
  op.setAttr(COLOCATION_ATTR, groups.length > 0 ? groups : undefined);
}

export class EditIndex {
  /** In the graph's order, which its table of names loses when one is renamed. */
  readonly operations = new Set<Operation>();
  /** For each name, the ops that have given it up, and the graph's version just after. */
  readonly renamed = new Map<string, readonly { op: Operation; version: number }[]>();
  /** Reverse edges: by control input, and by colocation group. */
  readonly #referrers = new Map<Operation | string, Set<Operation>>();

  constructor(operations: Iterable<Operation>) {
    for (const op of operations) this.add(op);
  }

  add(op: Operation): void {
    this.operations.add(op);
    for (const key of [...op.controlInputs, ...colocationsOf(op)])
      this.#referrers.set(key, (this.#referrers.get(key) ?? new Set<Operation>()).add(op));
  }

  /** Drops the op's edges, before they change. */
  unlink(op: Operation): void {
    for (const key of [...op.controlInputs, ...colocationsOf(op)]) {
      const referrers = this.#referrers.get(key);
      if (referrers?.delete(op) && referrers.size === 0) this.#referrers.delete(key);
    }
  }

  referrersOf(key: Operation | string): Iterable<Operation> {
    return this.#referrers.get(key) ?? [];
  }

  /** Makes the ops that are colocated with `name` follow it to `newName`, or without one, forget it. */
  moveColocations(name: string, newName?: string): void {
    const group = COLOCATION_PREFIX + name;
    const moved = newName ? COLOCATION_PREFIX + newName : [];
    for (const op of [...this.referrersOf(group)])
      setColocations(
        op,
        colocationsOf(op).flatMap((other) => (other === group ? moved : other)),
      );
  }
}

/** For a copy of an op: TensorFlow refuses a graph that names an op which is not in it. */
export function dropMissingColocations(op: Operation): void {
  const groups = colocationsOf(op);
  const present = groups.filter((group) => op.graph.findOperation(group.slice(COLOCATION_PREFIX.length)));
  if (present.length < groups.length) setColocations(op, present);
}
