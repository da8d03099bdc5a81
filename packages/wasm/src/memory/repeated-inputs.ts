// Notices a large input that is the same tensor run after run, such as the weights of a loop body.
// Tensors are immutable, so that one can stay in the heap like a constant, and need not be copied again.
import { serialOf, type Tensor } from '@tensorweave/tensor';
import type { KernelSequence } from './binding.js';

/** Smaller inputs are copied faster than they are recognized, and larger ones are not worth their room twice. */
const SIZES = { min: 2 ** 12, max: 2 ** 24 };
const MIN_REPEATS = 2;

export class RepeatedInputs {
  /** Tensors are known by number, so that remembering one does not keep it alive. */
  readonly #watches: { readonly input: number; serial: number; repeats: number }[];

  constructor({ inputs, placement }: KernelSequence) {
    this.#watches = inputs.flatMap(({ buffer }, input) => {
      const isCandidate =
        placement.offsets.has(buffer) && buffer.size >= SIZES.min && buffer.size <= SIZES.max;
      return isCandidate ? [{ input, serial: 0, repeats: 0 }] : [];
    });
  }

  /** Takes note of one run's inputs, and says whether `among` now gives something else than before. */
  observe(inputs: readonly Tensor[]): boolean {
    let hasChanged = false;
    for (const watch of this.#watches) {
      const serial = serialOf(inputs[watch.input].values);
      const isSame = serial === watch.serial;
      hasChanged ||= isSame ? watch.repeats + 1 === MIN_REPEATS : watch.repeats >= MIN_REPEATS;
      watch.repeats = isSame ? watch.repeats + 1 : 0;
      watch.serial = serial;
    }
    return hasChanged;
  }

  /** Those of the inputs last observed that keep coming back, by index. */
  among(inputs: readonly Tensor[]): Map<number, Tensor> {
    const repeated = this.#watches.filter(({ repeats }) => repeats >= MIN_REPEATS);
    return new Map(repeated.map(({ input }) => [input, inputs[input]]));
  }
}
