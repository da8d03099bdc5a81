// Which ops a run needs, and in what order.
import type { GraphTensor, Operation } from '@tensorweave/graph-core';
import { invalidArgument } from '@tensorweave/tensor';

/** Everything that `roots` depend on, dependencies first. `dependenciesOf` may add roots as it goes. */
export function dependenciesFirst<Item extends { readonly name: string }>(
  roots: readonly Item[],
  dependenciesOf: (item: Item) => readonly Item[],
): Item[] {
  const order: Item[] = [];
  const isFinished = new Map<Item, boolean>();
  const path: { item: Item; dependencies: readonly Item[]; next: number }[] = [];
  const visit = (item: Item): void => {
    const finished = isFinished.get(item);
    if (finished === false)
      throw invalidArgument(`"${item.name}" depends on itself, and not through a NextIteration op`);
    if (finished) return;
    isFinished.set(item, false);
    path.push({ item, dependencies: dependenciesOf(item), next: 0 });
  };
  for (const root of roots) {
    visit(root);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      if (top.next < top.dependencies.length) {
        visit(top.dependencies[top.next++]);
      } else {
        isFinished.set(top.item, true);
        order.push(top.item);
        path.pop();
      }
    }
  }
  return order;
}

const REF_FORMS = /^Ref(?=(Switch|Merge|Enter|Exit|NextIteration|Identity)$)/;

/** An op's type, with `RefSwitch` and its like read as their plain forms: a reference runs as a handle. */
export function plainType({ type }: Operation): string {
  return type.startsWith('Ref') ? type.replace(REF_FORMS, '') : type;
}

/** Tells whether a run is given a tensor's value. */
export type IsFed = (tensor: GraphTensor) => boolean;

/** Whether a feed stands in for the whole op, so that a control edge from it needs nothing. */
export function isReplaced(op: Operation, isFed: IsFed): boolean {
  return op.type.startsWith('Placeholder') && isFed(op.outputs[0]);
}

/** The ops that must run before `op`. The back edge of a loop is not among them. */
export function prerequisites(op: Operation, isFed: IsFed): Operation[] {
  const producers = op.inputs.filter((input) => !isFed(input)).map((input) => input.op);
  const before = op.type.endsWith('Merge')
    ? producers.filter((producer) => plainType(producer) !== 'NextIteration')
    : producers;
  return op.controlInputs.length === 0
    ? before
    : [...op.controlInputs.filter((control) => !isReplaced(control, isFed)), ...before];
}

/** The ops that `roots` need, in an order in which they can run. */
export function neededOps(roots: readonly Operation[], isFed: IsFed): Operation[] {
  const pending = [...roots];
  return dependenciesFirst(pending, (op) => {
    if (plainType(op) === 'Merge') for (const input of op.inputs) if (!isFed(input)) pending.push(input.op);
    return prerequisites(op, isFed);
  });
}
