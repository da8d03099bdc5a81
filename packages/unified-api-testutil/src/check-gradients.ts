// Compares a model's gradients with central differences.
import { type GradientOptions, valueAndGrad } from '@tensorweave/autodiff';
import {
  allocate,
  type DType,
  invalidArgument,
  isComplex,
  isFloating,
  type NumberArray,
  Tensor,
} from '@tensorweave/tensor';
import { type ExecutionContext, executeOp, type TensorLike } from '@tensorweave/unified-api';
import { findDifference, MismatchError, type Tolerance } from './closeness.js';
import { convertInputs, getValue } from './contexts.js';
import {
  firstRuns,
  MODE_OPTIONS,
  type ModeOptions,
  modesOf,
  perform,
  runIn,
  type Steps,
  type WithContexts,
} from './modes.js';
import { checkOptions, TOLERANCE_OPTIONS } from './options.js';
import { compareOutputs } from './run-everywhere.js';
import { type Model, outputsOf } from './run-model.js';

/** The tolerances default to 2e-3, or to 1e-6 if all that is differentiated has double precision. */
export interface GradientCheckOptions extends ModeOptions, Tolerance, Pick<GradientOptions, 'gradients'> {
  /** The positions of the inputs to check. Default: every float and complex one. */
  readonly wrt?: readonly number[] | undefined;
  /** How far an element is moved each way, times its magnitude if that is over 1. Default: 2⁻⁸, or 2⁻¹⁷ for doubles. */
  readonly step?: number | undefined;
}

/** A step near the cube root of the precision balances the errors of rounding and of curvature. */
const SINGLE = { step: 2 ** -8, tolerance: 2e-3 };
const DOUBLE = { step: 2 ** -17, tolerance: 1e-6 };
const PRECISIONS: Partial<Record<DType, typeof SINGLE>> = {
  float32: SINGLE,
  complex64: SINGLE,
  float64: DOUBLE,
  complex128: DOUBLE,
};

const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

const isInexact = (x: Tensor | null | undefined): x is Tensor =>
  x !== null && x !== undefined && (isFloating(x.dtype) || isComplex(x.dtype));

/** The real numbers in a tensor: two for a complex element. */
const numbersOf = (x: Tensor): NumberArray => x.values as NumberArray;

function mapNumbers(x: Tensor, change: (value: number, slot: number) => number): Tensor {
  const values = allocate(x.dtype, x.size) as NumberArray;
  for (const [slot, value] of numbersOf(x).entries()) values[slot] = change(value, slot);
  return new Tensor(x.dtype, x.dims, values);
}

/** A weight per number: all different, of both signs and away from zero, so that no two faults are likely to cancel. */
function weightsFor(outputs: readonly Tensor[]): Tensor[] {
  let count = 0;
  const next = (): number => (++count % 3 === 0 ? -1 : 1) * (0.5 + ((count * GOLDEN_RATIO) % 1));
  return outputs.map((y) => mapNumbers(y, next));
}

function precisionOf(tensors: readonly Tensor[]): typeof SINGLE {
  const coarse = tensors.find(({ dtype }) => !PRECISIONS[dtype]);
  if (coarse)
    throw invalidArgument(`${coarse.dtype} is too coarse for a numerical gradient; check in float32`);
  return tensors.some(({ dtype }) => PRECISIONS[dtype] === SINGLE) ? SINGLE : DOUBLE;
}

function positionsToCheck(inputs: readonly Tensor[], wrt: readonly number[] | undefined): readonly number[] {
  const positions = wrt ?? [...inputs.keys()].filter((i) => isInexact(inputs[i]));
  const wrong = positions.find((i) => !isInexact(inputs[i]));
  if (wrong !== undefined) throw invalidArgument(`wrt has ${wrong}, which is not a float or complex input`);
  if (positions.length === 0) throw invalidArgument('there is no float or complex input to check');
  return positions;
}

/** The gradient of the weighted sum of what `evaluate` gives, at `x`. */
function* centralDifferences(
  evaluate: (x: Tensor) => Steps<readonly Tensor[]>,
  x: Tensor,
  weights: readonly Tensor[],
  step: number,
): Steps<Tensor> {
  const slopes: number[] = [];
  for (const [slot, centre] of numbersOf(x).entries()) {
    const offset = step * Math.max(1, Math.abs(centre));
    const [above, below] = [offset, -offset].map((by) =>
      mapNumbers(x, (value, i) => (i === slot ? value + by : value)),
    );
    const highs = (yield* evaluate(above)).map(numbersOf);
    const lows = (yield* evaluate(below)).map(numbersOf);
    let rise = 0;
    for (const [output, high] of highs.entries()) {
      for (const [i, weight] of numbersOf(weights[output]).entries())
        rise += weight * (high[i] - lows[output][i]);
    }
    // The distance as it was stored, after rounding.
    slopes.push(rise / (numbersOf(above)[slot] - numbersOf(below)[slot]));
  }
  return mapNumbers(x, (_, slot) => slopes[slot]);
}

/** A tape sees the ops of a context of one's own through `executeOp`, so the model's direct calls are sent that way. */
function observed(ctx: ExecutionContext): ExecutionContext {
  return new Proxy(ctx, {
    get(target, key) {
      const member = key === 'execute' ? executeOp : Reflect.get(target, key);
      return typeof member === 'function' ? member.bind(target) : member;
    },
  });
}

/**
 * Differentiates a weighted sum of the model's outputs in every mode, and throws a `MismatchError` at the first
 * element that central differences do not confirm. The model runs twice per element, so keep the inputs small, and
 * keep them more than a step away from kinks such as `relu`'s at 0.
 *
 * @example checkGradients((_, [a, b]) => [tanh(matMul(a, b))], [a, b]);
 */
export function checkGradients(
  model: Model,
  inputs: readonly TensorLike[],
  options?: GradientCheckOptions,
): void;
/** If a mode has a `context`, the check is a promise, and that mode's outputs are compared too. */
export function checkGradients(
  model: Model,
  inputs: readonly TensorLike[],
  options: WithContexts<GradientCheckOptions>,
): Promise<void>;
export function checkGradients(
  model: Model,
  inputs: readonly TensorLike[],
  options: GradientCheckOptions | WithContexts<GradientCheckOptions> = {},
): void | Promise<void> {
  return perform(options, compareGradients(model, inputs, options));
}

function* compareGradients(
  model: Model,
  inputs: readonly TensorLike[],
  options: GradientCheckOptions | WithContexts<GradientCheckOptions>,
): Steps<void> {
  checkOptions(options, 'checkGradients', [
    'wrt',
    'step',
    'gradients',
    ...TOLERANCE_OPTIONS,
    ...MODE_OPTIONS,
  ]);
  const modes = modesOf(options);
  // One tensor may be passed as several inputs, and each has its own gradient.
  const args = convertInputs(inputs)
    .map(getValue)
    .map((x) => (isInexact(x) ? mapNumbers(x, (value) => value) : x));
  const positions = positionsToCheck(args, options.wrt);
  // Only its own mode is sure to suit a context of one's own.
  const untraced = modes.map((mode) => (mode.context ? mode : { ...mode, useFunction: false }));
  const { baseline } = yield* firstRuns(untraced, model, args, options);
  const outputs = baseline.outputs.filter(isInexact);
  if (outputs.length === 0)
    throw invalidArgument('the model has no float or complex output to differentiate');

  const precision = precisionOf([...positions.map((i) => args[i]), ...outputs]);
  const { step = precision.step, rtol = precision.tolerance, atol = precision.tolerance } = options;
  if (!(step > 0)) throw invalidArgument(`step must be a positive number, got ${step}`);
  const weights = weightsFor(outputs);
  const numerical: Tensor[] = [];
  for (const i of positions) {
    const evaluate = function* (x: Tensor): Steps<Tensor[]> {
      return (yield* runIn(baseline.mode, model, args.with(i, x))).filter(isInexact);
    };
    const slopes = yield* centralDifferences(evaluate, args[i], weights, step);
    if (!numbersOf(slopes).every(Number.isFinite))
      throw invalidArgument(
        `the model is not finite within a step of input ${i}, so it cannot be checked there`,
      );
    numerical.push(slopes);
  }

  for (const mode of modes) {
    const backward: Model = (ctx, xs) => {
      const given = mode.context && !ctx.isTracing ? observed(ctx) : ctx;
      const forward = (): Tensor[] => outputsOf(model, xs, given).filter(isInexact);
      const sources = positions.map((i) => xs[i]);
      return valueAndGrad(forward, sources, { gradYs: weights, gradients: options.gradients }).grads;
    };
    for (const [k, gradient] of (yield* runIn(mode, backward, args)).entries()) {
      const difference = findDifference(gradient ?? mapNumbers(numerical[k], () => 0), numerical[k], {
        rtol,
        atol,
      });
      const where = `${mode.name}: the gradient of input ${positions[k]}, compared with central differences`;
      if (difference) throw new MismatchError(difference, where);
    }
    // A gradient need not use its op's result, so a back end may get the one right and the other wrong.
    if (mode.context) {
      const where = `${mode.name}, compared with ${baseline.mode.name}`;
      compareOutputs(yield* runIn(mode, model, args), baseline.outputs, { rtol, atol }, where);
    }
  }
}
