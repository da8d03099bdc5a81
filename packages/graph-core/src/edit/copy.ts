// Copies ops and functions into another graph, under the same names.
import type { BareGraph } from '../bare-graph.js';
import type { GraphFunction } from '../function-library.js';
import { type GraphTensor, isGraphTensor } from '../graph-tensor.js';
import { Operation } from '../operation.js';

/** An op like `source` that is not yet attached. */
export function likeness(
  source: Operation,
  graph: BareGraph,
  name: string,
  inputs: readonly GraphTensor[],
  controlInputs: readonly Operation[],
): Operation {
  const { type, def, attrs, device, extras, tensors } = source;
  const op = new Operation(graph, name, type, def, attrs, inputs, controlInputs, device);
  op.extras = extras && { ...extras, factsBeforeEdit: undefined };
  op.addOutputs(tensors.map(({ dtype }) => dtype));
  for (const { index, declared } of tensors) op.tensors[index].declared = declared;
  return op;
}

/** The op or tensor of `graph` that has the item's name. Any other value stands for itself. */
export function counterpart<Item>(graph: BareGraph, item: Item): Item {
  if (isGraphTensor(item)) return counterpart(graph, item.op).tensors[item.index] as Item;
  return item instanceof Operation ? (graph.getOperation(item.name) as Item) : item;
}

/** Copies `ops` in their order, which may be any. `inCopy` gives what they read and wait for there. */
export function copyOperations(
  ops: readonly Operation[],
  graph: BareGraph,
  inCopy = <Item>(item: Item): Item => counterpart(graph, item),
): void {
  const copies = ops.map((op) => likeness(op, graph, op.name, [], []));
  for (const copy of copies) graph.attach(copy);
  for (const [i, { inputs, controlInputs, rank }] of ops.entries()) {
    copies[i].rank = rank;
    copies[i].rewire(inputs.map(inCopy), controlInputs.map(inCopy));
  }
}

/** A copy of a function whose body finds its callees in the library of `owner`. */
export function copyFunction(fn: GraphFunction, owner: BareGraph): GraphFunction {
  const graph = fn.graph.emptyLike();
  graph.library = owner.library;
  copyOperations(fn.graph.operations, graph);
  const inCopy = <Item>(items: readonly Item[]): readonly Item[] =>
    Object.freeze(items.map((item) => counterpart(graph, item)));
  const { inputs, outputs, controlOutputs } = fn;
  return {
    ...fn,
    graph,
    inputs: inCopy(inputs),
    outputs: inCopy(outputs),
    controlOutputs: inCopy(controlOutputs),
  };
}
