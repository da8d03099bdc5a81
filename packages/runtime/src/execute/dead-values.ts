// TF1 conditionals: `Switch` makes one output dead, deadness spreads, and `Merge` ends it.
import { Tensor } from '@tensorweave/tensor';
import { DEAD, type Node } from '../program.js';
import { scalarInput } from './control-flow.js';
import type { Computation } from './run.js';

export function switchCall(node: Node): Computation {
  return (inputs) => (scalarInput(node, inputs, 1, 'the predicate') ? [DEAD, inputs[0]] : [inputs[0], DEAD]);
}

export const indexTensor = (index: number): Tensor => new Tensor('int32', [], Int32Array.of(index));

export const mergeCall: Computation = (inputs) => {
  const index = inputs.findIndex((input) => input !== DEAD);
  return index < 0 ? [DEAD, DEAD] : [inputs[index], indexTensor(index)];
};

/** Takes the node's inputs and then its guards, and runs it only if all are live. */
export function unlessDead(node: Node, compute: Computation): Computation {
  const dead = node.outputs.map(() => DEAD);
  const inputCount = node.inputs.length;
  return (reads, run) =>
    reads.includes(DEAD)
      ? dead
      : compute(reads.length === inputCount ? reads : reads.slice(0, inputCount), run);
}
