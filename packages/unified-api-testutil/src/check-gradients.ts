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
import { stopGradient, type TensorLike, zerosLike } from '@tensorweave/unified-api';
import { findDifference, MismatchError, type Tolerance } from './closeness.js';
import { convertInputs, getValue } from './contexts.js';
import { type ModeOptions, modesOf, runIn } from './run-everywhere.js';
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
function centralDifferences(
  evaluate: (x: Tensor) => readonly Tensor[],
  x: Tensor,
  weights: readonly Tensor[],
  step: number,
): Tensor {
  return mapNumbers(x, (centre, slot) => {
    const offset = step * Math.max(1, Math.abs(centre));
    const [above, below] = [offset, -offset].map((by) =>
      mapNumbers(x, (value, i) => (i === slot ? value + by : value)),
    );
    const [highs, lows] = [above, below].map((moved) => evaluate(moved).map(numbersOf));
    let rise = 0;
    for (const [output, high] of highs.entries()) {
      for (const [i, weight] of numbersOf(weights[output]).entries())
        rise += weight * (high[i] - lows[output][i]);
    }
    // The distance as it was stored, after rounding.
    return rise / (numbersOf(above)[slot] - numbersOf(below)[slot]);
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
  options: GradientCheckOptions = {},
): void {
  const modes = modesOf(options);
  const args = convertInputs(inputs).map(getValue);
  const positions = positionsToCheck(args, options.wrt);
  const evaluate = (values: readonly Tensor[]): Tensor[] =>
    runIn({ ...modes[0], useFunction: false }, model, values).filter(isInexact);
  const outputs = evaluate(args);
  if (outputs.length === 0)
    throw invalidArgument('the model has no float or complex output to differentiate');

  const precision = precisionOf([...positions.map((i) => args[i]), ...outputs]);
  const { step = precision.step, rtol = precision.tolerance, atol = precision.tolerance } = options;
  if (!(step > 0)) throw invalidArgument(`step must be a positive number, got ${step}`);
  const weights = weightsFor(outputs);
  const numerical = positions.map((i) => {
    const slopes = centralDifferences((x) => evaluate(args.with(i, x)), args[i], weights, step);
    if (numbersOf(slopes).every(Number.isFinite)) return slopes;
    throw invalidArgument(
      `the model is not finite within a step of input ${i}, so it cannot be checked there`,
    );
  });

  const backward: Model = (_, given) => {
    // One tensor may be passed as several inputs, and each has its own gradient.
    const xs = given.map((x, i) => (positions.includes(i) ? stopGradient(x) : x));
    const sources = positions.map((i) => xs[i]);
    const forward = (): Tensor[] => outputsOf(model, xs).filter(isInexact);
    const { grads } = valueAndGrad(forward, sources, { gradYs: weights, gradients: options.gradients });
    return grads.map((grad, k) => grad ?? zerosLike(sources[k]));
  };
  for (const mode of modes) {
    for (const [k, gradient] of runIn(mode, backward, args).entries()) {
      const difference = findDifference(gradient, numerical[k], { rtol, atol });
      const where = `${mode.name}: the gradient of input ${positions[k]}, compared with central differences`;
      if (difference) throw new MismatchError(difference, where);
    }
  }
}
