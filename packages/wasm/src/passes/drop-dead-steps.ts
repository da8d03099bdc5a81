// Drops the steps whose results nothing reads.
import { type Program, readsOf } from '../ir/step.js';

export function dropDeadSteps(program: Program): Program {
  const live = new Set(program.outputs.map(({ buffer }) => buffer));
  const steps = program.steps.toReversed().filter((step) => {
    if (!step.stores.some(({ view }) => live.has(view.buffer))) return false;
    for (const { buffer } of readsOf(step)) live.add(buffer);
    return true;
  });
  return { ...program, steps: steps.reverse() };
}
