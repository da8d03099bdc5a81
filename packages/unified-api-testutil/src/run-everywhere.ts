// Runs a model in every mode and on every backend, and compares the results.
import type { EagerOptions } from '@tensorweave/runtime';
import { errorAt, invalidArgument, type Tensor } from '@tensorweave/tensor';
import type { TensorLike } from '@tensorweave/unified-api';
import { type Expected, findDifference, MismatchError, type Tolerance } from './closeness.js';
import { buildImmediateExecutionContext } from './contexts.js';
import { type Model, type RunModelOptions, runModel } from './run-model.js';

/** One way to run a model: the options of its context, and those of `runModel`. */
export interface Mode extends EagerOptions, RunModelOptions {
  /** For messages. */
  readonly name: string;
}

/** The plainest comes first, since the others are compared with it. */
export const ALL_MODES: readonly Mode[] = [
  { name: 'eager on reference', backend: 'reference', useFunction: false },
  { name: 'traced on reference', backend: 'reference', useFunction: true },
  { name: 'eager on wasm', backend: 'wasm', useFunction: false },
  { name: 'traced on wasm', backend: 'wasm', useFunction: true },
  // A test's inputs are small, and the two modes above leave small work to the plain kernels.
  { name: 'eager on wasm, always compiled', backend: 'wasm', compile: 'always', useFunction: false },
  { name: 'traced on wasm, always compiled', backend: 'wasm', compile: 'always', useFunction: true },
];

/** `kernels` and `threads` apply to each mode that has none of its own. */
export interface ModeOptions extends Pick<EagerOptions, 'kernels' | 'threads'> {
  /** Default: `ALL_MODES`. */
  readonly modes?: readonly Mode[] | undefined;
}

export interface EverywhereOptions extends ModeOptions, Tolerance {
  /** The right outputs. Without them, each mode is compared with the first, which misses a fault that all share. */
  readonly expected?: readonly Expected[] | undefined;
}

/** The modes to run, each with all its options. */
export function modesOf({ modes = ALL_MODES, kernels, threads }: ModeOptions): Mode[] {
  if (modes.length === 0) throw invalidArgument('modes must not be empty');
  return modes.map((mode) => ({ kernels, threads, ...mode }));
}

/** Runs in a new context. An error keeps its code, and gains the mode's name. */
export function runIn(
  { name, useFunction, ...options }: Mode,
  model: Model,
  inputs: readonly TensorLike[],
): (Tensor | null)[] {
  try {
    return runModel(model, buildImmediateExecutionContext(options), inputs, { useFunction });
  } catch (cause) {
    throw errorAt(name, cause, { fallback: 'UNKNOWN' });
  }
}

/**
 * Runs `model` eagerly and traced, on plain kernels and on generated code, and gives the first mode's outputs. At the first element that
 * differs it throws a `MismatchError` that names the mode, the output and the element.
 *
 * @example runEverywhere((_, [x]) => [square(x)], [[1, 2, 3]], { expected: [[1, 4, 9]] });
 */
export function runEverywhere(
  model: Model,
  inputs: readonly TensorLike[],
  options: EverywhereOptions = {},
): (Tensor | null)[] {
  if (options.expected !== undefined && !Array.isArray(options.expected))
    throw invalidArgument(
      `expected must be an array with an item per output, got ${String(options.expected)}`,
    );
  const [first, ...others] = modesOf(options);
  const baseline = runIn(first, model, inputs);
  const expected = options.expected ?? baseline;

  function compare(outputs: readonly (Tensor | null)[], { name }: Mode): void {
    const where = options.expected ? name : `${name}, compared with ${first.name}`;
    if (outputs.length !== expected.length)
      throw new MismatchError(
        { message: `got ${outputs.length} outputs, expected ${expected.length}` },
        where,
      );
    for (const [i, output] of outputs.entries()) {
      const difference = findDifference(output, expected[i], options);
      if (difference) throw new MismatchError(difference, `${where}: output ${i}`);
    }
  }

  compare(baseline, first);
  for (const mode of others) compare(runIn(mode, model, inputs), mode);
  return baseline;
}
