// Runs a model in every mode and on every backend, and compares the results.
import { invalidArgument, type Tensor } from '@tensorweave/tensor';
import type { TensorLike } from '@tensorweave/unified-api';
import { type Expected, findDifference, MismatchError, type Tolerance } from './closeness.js';
import {
  firstRuns,
  MODE_OPTIONS,
  type ModeOptions,
  modesOf,
  type Outputs,
  perform,
  runIn,
  type Steps,
  type WithContexts,
} from './modes.js';
import { checkOptions, TOLERANCE_OPTIONS } from './options.js';
import type { Model } from './run-model.js';

export interface EverywhereOptions extends ModeOptions, Tolerance {
  /** The right outputs. Without them, each mode is compared with the first, which misses a fault that all share. */
  readonly expected?: readonly Expected[] | undefined;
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
  options?: EverywhereOptions,
): (Tensor | null)[];
/** If a mode has a `context`, the outputs come as a promise. */
export function runEverywhere(
  model: Model,
  inputs: readonly TensorLike[],
  options: WithContexts<EverywhereOptions>,
): Promise<(Tensor | null)[]>;
export function runEverywhere(
  model: Model,
  inputs: readonly TensorLike[],
  options: EverywhereOptions | WithContexts<EverywhereOptions> = {},
): Outputs | Promise<Outputs> {
  return perform(options, compareModes(model, inputs, options));
}

function* compareModes(
  model: Model,
  inputs: readonly TensorLike[],
  options: EverywhereOptions | WithContexts<EverywhereOptions>,
): Steps<Outputs> {
  checkOptions(options, 'runEverywhere', ['expected', ...TOLERANCE_OPTIONS, ...MODE_OPTIONS]);
  const { expected, rtol, atol } = options;
  if (expected !== undefined && !Array.isArray(expected))
    throw invalidArgument(`expected must be an array with an item per output, got ${String(expected)}`);
  const modes = modesOf(options);
  const runs = expected ? undefined : yield* firstRuns(modes, model, inputs, options);
  const first = runs?.first.outputs ?? (yield* runIn(modes[0], model, inputs));
  for (const [i, mode] of modes.entries()) {
    const outputs = i === 0 ? first : yield* runIn(mode, model, inputs);
    const where = runs ? `${mode.name}, compared with ${runs.baseline.mode.name}` : mode.name;
    compareOutputs(outputs, expected ?? runs?.baseline.outputs ?? [], { rtol, atol }, where);
  }
  return first;
}

export function compareOutputs(
  outputs: Outputs,
  expected: readonly Expected[],
  tolerance: Tolerance,
  where: string,
): void {
  if (outputs.length !== expected.length)
    throw new MismatchError({ message: `got ${outputs.length} outputs, expected ${expected.length}` }, where);
  for (const [i, output] of outputs.entries()) {
    const difference = findDifference(output, expected[i], tolerance);
    if (difference) throw new MismatchError(difference, `${where}: output ${i}`);
  }
}
