// A few bytes can declare any number of tensors, so a file may have only so many beyond its nodes and their inputs.
import { TensorweaveError } from '@tensorweave/tensor';

const SPARE_TENSORS = 2 ** 20;

/** One budget serves a file's graph and all of its functions. */
export class OutputBudget {
  #left = SPARE_TENSORS;

  earn(count: number): void {
    this.#left += count;
  }

  spend(count: number): void {
    if (count > this.#left) {
      throw new TensorweaveError(
        'RESOURCE_EXHAUSTED',
        `the file declares over ${SPARE_TENSORS} tensors that nothing reads`,
      );
    }
    this.#left -= Math.max(count, 0);
  }
}
