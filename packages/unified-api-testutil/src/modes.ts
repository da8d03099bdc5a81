// The ways to run a model, and one driver for checks that may or may not have to wait for them.
import { errorAt, invalidArgument, isTensorweaveError, type Tensor } from '@tensorweave/tensor';
import type { ExecutionContext, ImmediateContextOptions, TensorLike } from '@tensorweave/unified-api';
import { type AsyncExecutionContext, buildImmediateExecutionContext } from './contexts.js';
import { CONTEXT_OPTIONS, checkOptions } from './options.js';
import { type Model, type RunModelOptions, runModel } from './run-model.js';

/** One way to run a model: the options of its context, and those of `runModel`. */
export interface Mode extends ImmediateContextOptions, RunModelOptions {
  /** For messages. */
  readonly name: string;
  readonly context?: undefined;
}

type AnyContext = ExecutionContext | AsyncExecutionContext;

/** A mode on a context of your own. */
export interface ContextMode extends RunModelOptions {
  readonly name: string;
  /** Called before each run of the model. */
  readonly context: () => AnyContext | PromiseLike<AnyContext>;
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

/** All but `modes` apply to each mode that has no `context`, and none of its own. */
export interface ModeOptions extends Pick<ImmediateContextOptions, 'kernels' | 'threads' | 'ops' | 'shapes'> {
  /** Default: `ALL_MODES`. */
  readonly modes?: readonly Mode[] | undefined;
}

/** `Options` with modes among which one has a `context`. A check that is given such gives a promise. */
export type WithContexts<Options> = Omit<Options, 'modes'> & { readonly modes: readonly AnyMode[] };

export type AnyMode = Mode | ContextMode;
export type Outputs = (Tensor | null)[];
/** A check in steps. It yields what may be a promise, and is resumed with its value. */
export type Steps<Result> = Generator<unknown, Result, unknown>;

export const MODE_OPTIONS = ['modes', 'kernels', 'threads', 'ops', 'shapes'] as const;

type Given = ModeOptions | WithContexts<ModeOptions>;

/** Runs a check at once, or as a promise if a mode has a context of its own, which may be asynchronous. */
export function perform<Result>(options: Given, steps: Steps<Result>): Result | Promise<Result> {
  if (Array.isArray(options?.modes) && options.modes.some((mode) => mode?.context))
    return performAsync(steps);
  let step = steps.next();
  while (!step.done) step = steps.next(step.value);
  return step.value;
}

async function performAsync<Result>(steps: Steps<Result>): Promise<Result> {
  let step = steps.next();
  while (!step.done) {
    try {
      step.value = await step.value;
    } catch (error) {
      step = steps.throw(error);
      continue;
    }
    step = steps.next(step.value);
  }
  return step.value;
}

/** The modes to run, each with all its options. */
export function modesOf({ modes = ALL_MODES, kernels, threads, ops, shapes }: Given): AnyMode[] {
  if (!Array.isArray(modes)) throw invalidArgument(`modes must be an array, got ${String(modes)}`);
  if (modes.length === 0) throw invalidArgument('modes must not be empty');
  return modes.map((mode: AnyMode) => {
    if (mode?.context === undefined) {
      checkOptions(mode, 'a mode', ['name', 'useFunction', 'context', ...CONTEXT_OPTIONS]);
      return { kernels, threads, ops, shapes, ...mode };
    }
    checkOptions(mode, 'a mode with a context', ['name', 'useFunction', 'context']);
    const { name, context } = mode;
    if (typeof context === 'function') return mode;
    throw invalidArgument(
      `mode "${name}": context must be a function that makes one, as in () => new Mine()`,
    );
  });
}

/** Runs in a new context. An error keeps its code, and gains the mode's name. */
export function* runIn(mode: AnyMode, model: Model, inputs: readonly TensorLike[]): Steps<Outputs> {
  return (yield* runInContext(mode, model, inputs)).outputs;
}

function* runInContext(
  { name, useFunction, context: makeContext, ...options }: AnyMode,
  model: Model,
  inputs: readonly TensorLike[],
): Steps<{ context: AnyContext; outputs: Outputs }> {
  try {
    const context = makeContext
      ? ((yield makeContext()) as AnyContext)
      : buildImmediateExecutionContext(options);
    return { context, outputs: (yield runModel(model, context, inputs, { useFunction })) as Outputs };
  } catch (cause) {
    throw errorAt(name, cause, { fallback: 'UNKNOWN' });
  }
}

export interface Run {
  readonly mode: AnyMode;
  readonly outputs: Outputs;
}

/**
 * The first mode's run, and the run that all are compared with. That is the same, unless every mode has its own
 * context, and so nothing would check them: then it is the reference backend's, if that has the model's ops.
 */
export function* firstRuns(
  modes: readonly AnyMode[],
  model: Model,
  inputs: readonly TensorLike[],
  { kernels }: Given,
): Steps<{ first: Run; baseline: Run }> {
  const { context, outputs } = yield* runInContext(modes[0], model, inputs);
  const first = { mode: modes[0], outputs };
  if (context.graphOptions?.ops || !modes.every((mode) => mode.context)) return { first, baseline: first };
  const mode = { ...ALL_MODES[0], kernels };
  try {
    return { first, baseline: { mode, outputs: yield* runIn(mode, model, inputs) } };
  } catch (error) {
    // UNKNOWN is the model's own error, as when it calls a method that only its context has.
    if (isTensorweaveError(error) && ['NOT_FOUND', 'UNIMPLEMENTED', 'UNKNOWN'].includes(error.code))
      return { first, baseline: first };
    throw error;
  }
}
