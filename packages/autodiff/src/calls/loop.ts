// The gradient of a While: backpropagation through time, as a loop over the recorded iterations in reverse.
import { type GraphFunction, type GraphTensor, topologicalOrder } from '@tensorweave/graph-core';
import type { DType } from '@tensorweave/tensor';
import type { TensorHandle } from '@tensorweave/unified-api';
import { dependentsOf, stepOf } from '../backpropagate.js';
import type { GradientContext, MaybeTensor } from '../gradient.js';
import { ANY_SHAPE, itemLike } from '../support/lists.js';
import { addAll, dtypeOf, run } from '../support/ops.js';
import { zeroGradient } from '../support/shapes.js';
import { type Backward, backwardOf, callBackward, gradientFacts } from './backward.js';
import { countDown } from './count-down.js';
import type { Facts } from './draft.js';
import { type LoopRecord, loopRecords, replayableStep } from './forward.js';

/** The loop variables that depend on a wanted input, at the start or after some iterations. */
function dependentVariables(
  iteration: GraphFunction,
  { wanted, registry }: GradientContext<unknown>,
): boolean[] {
  const steps = topologicalOrder(iteration.outputs.map(({ op }) => op)).map(stepOf);
  for (let depends = iteration.inputs.map((_, i) => wanted[i]); ; ) {
    const before = depends;
    const dependents = dependentsOf(
      iteration.inputs.filter((_, i) => before[i]),
      steps,
      registry,
    );
    depends = before.map((did, i) => did || dependents.has(iteration.outputs[i]));
    if (depends.every((does, i) => does === before[i])) return depends;
  }
}

/** The gradient of one iteration, and the dtypes of those that reach it from later ones or from outside the loop. */
function iterationGradient(
  { iteration, isInvariant }: LoopRecord,
  c: GradientContext<unknown>,
): { backward: Backward; dyTypes: (DType | null)[] } {
  const count = isInvariant.length;
  const wanted = dependentVariables(iteration, c);
  const dyTypes = iteration.outputs.map((y, i) => {
    const flows = i < count ? c.dys[i] && wanted[i] && !isInvariant[i] : c.dys[i + 1];
    return flows ? dtypeOf(y) : null;
  });
  for (;;) {
    const backward = backwardOf(iteration, { wanted, dyTypes, registry: c.registry });
    const reached = [...isInvariant.keys()].filter(
      (i) => backward.results[i] && !isInvariant[i] && !dyTypes[i],
    );
    if (reached.length === 0) return { backward, dyTypes };
    for (const i of reached) dyTypes[i] = dtypeOf(iteration.outputs[i]);
  }
}

export function loopGradient(c: GradientContext<unknown>): MaybeTensor[] {
  const { inputs, outputs, functions } = replayableStep(c.step);
  const record = loopRecords.get(functions[1]) as LoopRecord;
  const { iteration, isInvariant } = record;
  const count = isInvariant.length;
  const { backward, dyTypes } = iterationGradient(record, c);

  // The variables whose gradient the new loop carries: from one iteration to the one before, or, for an invariant, as a sum.
  const carried = [...isInvariant.keys()].filter((i) => dyTypes[i] || backward.results[i]);
  const dxs = c.inputs.map((_, i) => (isInvariant[i] ? c.dys[i] : null));
  if (carried.length === 0) return dxs;
  const starts = carried.map(
    (i) => c.dys[i] ?? zeroGradient((isInvariant[i] ? inputs : outputs)[i], backward.results[i]),
  );

  // The list of what was output `position` of each iteration comes one later, after the count.
  const savedAt = (x: GraphTensor): number => iteration.outputs.lastIndexOf(x);
  const dyPlaces = count + iteration.outputs.length;

  /** One step back. `outer` gives a tensor from outside the new loop, and `state` the carried gradients. */
  function stepBack(
    index: TensorHandle,
    state: readonly TensorHandle[],
    outer: (x: TensorHandle) => TensorHandle,
  ): TensorHandle[] {
    const saved = (position: number): TensorHandle =>
      run('TensorListGetItem', [outer(outputs[position + 1]), index, ANY_SHAPE], {
        element_dtype: dtypeOf(iteration.outputs[position]),
      });
    const variable = (i: number): TensorHandle =>
      isInvariant[i] ? outer(inputs[i]) : saved(savedAt(iteration.inputs[i]));
    const dy = (position: number): TensorHandle =>
      position < count
        ? state[carried.indexOf(position)]
        : itemLike(outer(c.dys[position + 1] as TensorHandle), index, saved(position));
    const results = callBackward(backward, (place) =>
      place < count ? variable(place) : place < dyPlaces ? saved(place - count) : dy(place - dyPlaces),
    );
    return carried.map((i, k) => {
      const dx = results[i] ?? run('ZerosLike', [variable(i)]);
      return isInvariant[i] ? addAll([state[k], dx]) : dx;
    });
  }

  const stateFacts = carried.map((i, k): Facts => {
    const { dtype, shape } = gradientFacts(outputs[i], dtypeOf(starts[k]));
    const known = isInvariant[i]
      ? starts[k].shape
      : shape.relax(inputs[i].shape).relax(iteration.inputs[i].shape);
    return { dtype, shape: known };
  });
  const finals = countDown(iteration, outputs[count], starts, stateFacts, stepBack);
  for (const [k, i] of carried.entries()) dxs[i] = finals[k];
  return dxs;
}
