// Dead code elimination: drops the steps whose results nothing reads.
import { type LoweredRegion, readsOf, resultsOf } from '../ir/step.js';

export function eliminateDeadSteps(lowered: LoweredRegion): LoweredRegion {
  const live = new Set(resultsOf(lowered).map(({ buffer }) => buffer));
  const steps = lowered.steps.toReversed().filter((step) => {
    if (!step.stores.some(({ view }) => live.has(view.buffer))) return false;
    for (const { buffer } of readsOf(step)) live.add(buffer);
    return true;
  });
  return { ...lowered, steps: steps.reverse() };
}
