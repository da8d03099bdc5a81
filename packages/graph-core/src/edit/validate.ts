// The checks that edits put off, since a graph may pass through such a state on its way to a valid one.
import { invalidArgument, TensorweaveError } from '@tensorweave/tensor';
import type { BareGraph } from '../bare-graph.js';
import { functionRefsOf } from '../callees.js';
import { topologicalOrder } from '../order.js';
import { COLOCATION_PREFIX, colocationsOf } from './edit-index.js';

export function validate(graph: BareGraph): void {
  for (const entry of graph.library.entries) {
    if (entry.edits > 0 && entry.signature.attrs.length === 0)
      topologicalOrder(entry.instantiate().graph.operations);
  }
  for (const op of topologicalOrder(graph.operations)) {
    for (const { ref } of functionRefsOf(op)) {
      if (ref.name && !graph.signatureOf(ref.name))
        throw new TensorweaveError('NOT_FOUND', `${op}: there is no function "${ref.name}"`);
    }
    for (const group of colocationsOf(op)) {
      if (!graph.findOperation(group.slice(COLOCATION_PREFIX.length)))
        throw invalidArgument(`${op} is colocated with "${group}", and there is no such op`);
    }
    graph.inference.factsOf(op);
  }
}
