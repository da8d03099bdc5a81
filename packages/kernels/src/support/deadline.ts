// Checks the time limit from a loop whose steps are too short to each read the clock.
import type { KernelContext } from '../kernel.js';

/** Elements of simple work, which take about a millisecond. */
const WORK_PER_CHECK = 2 ** 16;

/** Gives a function to tell of each step's work, counted in elements. */
export function deadlineMeter(context: KernelContext): (work: number) => void {
  let done = 0;
  return (work) => {
    done += work;
    if (done < WORK_PER_CHECK) return;
    done = 0;
    context.checkDeadline();
  };
}
