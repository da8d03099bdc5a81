// Checks the time limit from a loop whose steps are too short to each read the clock.
import type { KernelContext } from '../kernel.js';

/** Elements of simple work, which take about a millisecond. */
const WORK_PER_CHECK = 2 ** 16;

/** Is told of each step's work, counted in elements, and throws once the time limit has passed. */
export type Spend = (work: number) => void;

export function deadlineMeter(context: KernelContext): Spend {
  let done = 0;
  return (work) => {
    done += work;
    if (done < WORK_PER_CHECK) return;
    done = 0;
    context.checkDeadline();
  };
}
