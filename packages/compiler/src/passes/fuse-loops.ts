// Loop fusion: merges a loop with those that it reads from, so that values pass in registers and not through memory.
// Broadcasts, reshapes and reductions along one shared axis are no obstacle: layer normalization is one loop.
import { distinctViews, type Store, viewReplacer } from '../ir/expression.js';
import { findUses, type Loop, type LoweredRegion, loopOf, type Step, type Uses } from '../ir/step.js';
import { range, sameView, type TensorBuffer, type View } from '../ir/view.js';
import { alignLoops } from './align-loops.js';

/** Past these, a loop gains little from growing, runs out of registers and is slow to compile. */
const LIMITS = { instructions: 160, views: 24, reductions: 4 };

function isWithinLimits(loop: Loop): boolean {
  return (
    loop.instructions <= LIMITS.instructions &&
    loop.stores.length + loop.loads.length <= LIMITS.views &&
    loop.reductions <= LIMITS.reductions
  );
}

/** One loop that does the work of both, and keeps those of the producer's stores that `isNeeded`. */
function merge(
  producer: Loop,
  consumer: Loop,
  link: View,
  isNeeded: (store: Store) => boolean,
): Loop | undefined {
  const stored = producer.stores.find(({ view }) => view.buffer === link.buffer) as Store;
  const aligned = alignLoops(producer, stored.view, consumer, link);
  if (!aligned) return undefined;
  const [first, second] = aligned;
  const storeOf = (load: View): Store | undefined => first.stores.find(({ view }) => sameView(view, load));
  const readsOtherIndex = (load: View): boolean =>
    !storeOf(load) && first.stores.some(({ view }) => view.buffer === load.buffer);
  if (second.loads.some(readsOtherIndex)) return undefined;

  const forward = viewReplacer((load) => storeOf(load)?.value ?? load);
  const stores = [
    ...second.stores.map(({ view, value }) => ({ view, value: forward(value) })),
    ...first.stores.filter(isNeeded),
  ];
  const merged = loopOf(second.dims, second.sweep, first.nodes.concat(second.nodes), {
    stores,
    loads: distinctViews(first.loads.concat(second.loads.filter((load) => !storeOf(load)))),
    instructions: first.instructions + second.instructions,
    reductions: first.reductions + second.reductions,
  });
  return isWithinLimits(merged) ? merged : undefined;
}

export function fuseLoops(lowered: LoweredRegion): LoweredRegion {
  const uses = findUses(lowered);
  const steps: (Step | undefined)[] = [...lowered.steps];
  // A merged loop takes the position of one of its two parts; this says where each position's step went.
  const movedTo = range(steps.length + 1);
  const positionOf = (original: number): number => {
    let position = original;
    while (movedTo[position] !== position) position = movedTo[position];
    return position;
  };
  const positions = (buffer: TensorBuffer, role: keyof Uses): number[] =>
    (uses.get(buffer) as Uses)[role].map(positionOf);

  /** Merges the loop at `late` with one of its producers, and gives its new position. */
  function mergeOnce(late: number): number | undefined {
    const consumer = steps[late];
    if (consumer?.kind !== 'loop') return undefined;
    for (const link of consumer.loads) {
      const writers = positions(link.buffer, 'writers');
      const early = writers[0];
      const producer = writers.length === 1 ? steps[early] : undefined;
      if (producer?.kind !== 'loop') continue;

      const otherReaders = ({ view }: Store): number[] =>
        positions(view.buffer, 'readers').filter((reader) => reader !== late && reader !== early);
      const canWait = producer.stores.flatMap(otherReaders).every((reader) => reader > late);
      const canHurry = (): boolean =>
        consumer.loads.every(({ buffer }) => positions(buffer, 'writers').every((writer) => writer <= early));
      if (!canWait && !canHurry()) continue;
      const merged = merge(producer, consumer, link, (store) => otherReaders(store).length > 0);
      if (!merged) continue;

      const [kept, vacated] = canWait ? [late, early] : [early, late];
      steps[kept] = merged;
      steps[vacated] = undefined;
      movedTo[vacated] = kept;
      return kept;
    }
    return undefined;
  }

  for (const start of range(steps.length)) {
    let position: number | undefined = start;
    while (position !== undefined) position = mergeOnce(position);
  }
  return { ...lowered, steps: steps.filter((step) => step !== undefined) };
}
