// Redirects the readers of a tensor.
import { checkNotNull, errorAt, invalidArgument } from '@tensorweave/tensor';
import type { GraphTensor } from '../graph-tensor.js';
import type { Operation } from '../operation.js';
import { isBackEdge } from '../order.js';
import { rankBefore } from './order.js';

export interface ReplaceOptions {
  /** Ops that go on reading the old tensor, such as the one that computes the new one from it. */
  readonly except?: readonly Operation[] | undefined;
}

export function replaceAllUses(tensor: GraphTensor, other: GraphTensor, options: ReplaceOptions = {}): void {
  const { graph } = tensor;
  try {
    graph.checkEditable();
    const [from, to] = [tensor, other].map((value) => graph.ownTensor(value));
    const { except = [] } = checkNotNull(options);
    if (!Array.isArray(except)) throw invalidArgument('"except" must be an array of ops');
    const spared = new Set(except.map((op) => graph.ownOperation(op)));
    const readers = from.consumers.filter((op) => !spared.has(op));
    const functions = graph.bodyOf.filter(({ outputs }) => outputs.some(({ original }) => original === from));
    const swap = (tensors: readonly GraphTensor[]): readonly GraphTensor[] =>
      Object.freeze(tensors.map((item) => (item.original === from ? to : item)));
    if (from.dtype !== to.dtype) {
      if (functions.length > 0)
        throw invalidArgument(`function "${functions[0].name}" must return ${from.dtype}`);
      for (const op of readers) op.checkInputs(swap(op.inputs));
    }
    rankBefore(to.op, new Set(readers.filter((op) => !isBackEdge(to.op, op))));
    for (const op of readers) {
      graph.inference.forget(op);
      op.rewire(swap(op.inputs));
    }
    for (const fn of functions) Object.assign(fn, { outputs: swap(fn.outputs) });
  } catch (cause) {
    throw errorAt(`cannot replace the uses of "${tensor.name}"`, cause, { fallback: 'INVALID_ARGUMENT' });
  }
  graph.recordEdit();
}
