// Epilogue fusion: moves a short loop into the product or window whose result it reads: bias, activation, residual.
import { sizeOf } from '@tensorweave/tensor';
import { RESULT, viewReplacer } from '../ir/expression.js';
import {
  bodyOf,
  findUses,
  type Loop,
  type LoweredRegion,
  type Step,
  type Uses,
  viewsOf,
} from '../ir/step.js';
import { selectAxes, tryReshape, type View } from '../ir/view.js';
import { storageOrder } from './align-loops.js';

/** An epilogue is repeated for each vector of a tile. Longer work costs no more in a loop of its own. */
const MAX_INSTRUCTIONS = 12;

function isEpilogue(step: Step): step is Loop {
  if (step.kind !== 'loop' || step.sweep !== undefined || step.stores.length !== 1) return false;
  return step.instructions <= MAX_INSTRUCTIONS && !step.loads.some(({ gathered }) => gathered);
}

function absorb(producer: Step, loop: Loop, link: View): Step | undefined {
  const order = storageOrder(link);
  const isOnlyLink = loop.loads.every((view) => view === link || view.buffer !== link.buffer);
  if (!order || !isOnlyLink || sizeOf(loop.dims) !== link.buffer.size) return undefined;
  const arrange = (view: View): View | undefined => tryReshape(selectAxes(view, order), producer.dims);
  if (!viewsOf(loop).every(arrange)) return undefined;

  const [{ view, value }] = loop.stores;
  const epilogue = viewReplacer((load) => (load.buffer === link.buffer ? RESULT : (arrange(load) as View)))(
    value,
  );
  return {
    ...producer,
    nodes: producer.nodes.concat(loop.nodes),
    ...bodyOf([{ view: arrange(view) as View, value: epilogue }]),
  };
}

export function fuseEpilogues(lowered: LoweredRegion): LoweredRegion {
  const uses = findUses(lowered);
  const steps: (Step | undefined)[] = [...lowered.steps];
  for (const [position, loop] of lowered.steps.entries()) {
    if (!isEpilogue(loop)) continue;
    for (const link of loop.loads) {
      const { writers, readers } = uses.get(link.buffer) as Uses;
      const producer = lowered.steps[writers[0]];
      const fused =
        producer && producer.kind !== 'loop' && readers.length === 1 && absorb(producer, loop, link);
      if (!fused) continue;
      steps[writers[0]] = undefined;
      steps[position] = fused;
      break;
    }
  }
  return { ...lowered, steps: steps.filter((step) => step !== undefined) };
}
