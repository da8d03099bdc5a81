// What tapes and graph gradients both take: the initial cotangents (seeds), and the gradient registry.
import { isGraphTensor } from '@tensorweave/graph-core';
import { invalidArgument } from '@tensorweave/tensor';
import { convertToTensor, type TensorHandle, type TensorLike } from '@tensorweave/unified-api';
import { carriesGradient, checkGradient, type Seed } from './backpropagate.js';
import { GradientRegistry } from './registry.js';
import { standardGradients } from './standard.js';
import { dtypeOf, run, scalarLike } from './support/ops.js';
import { shapeOf } from './support/shapes.js';

export interface GradientOptions {
  /**
   * The gradient that each y starts with, in its shape: a list, one per y, if the ys are a list. Default, and for
   * null: ones, which gives the gradient of the sum of all the ys' elements.
   */
  readonly gradYs?: TensorLike | readonly (TensorLike | null)[] | undefined;
  /** Default: `standardGradients`. */
  readonly gradients?: GradientRegistry | undefined;
}

export function registryOf({ gradients = standardGradients }: GradientOptions): GradientRegistry {
  if (gradients instanceof GradientRegistry) return gradients;
  throw invalidArgument(`"gradients" must be a GradientRegistry, got ${String(gradients)}`);
}

/** Pairs each y that can carry a gradient with the one that it starts with. */
export function seedsOf(given: TensorHandle | readonly TensorHandle[], { gradYs }: GradientOptions): Seed[] {
  const ys: readonly TensorHandle[] = Array.isArray(given) ? given : [given];
  // For a lone y, a list of one tensor is still taken as a list.
  const isList =
    Array.isArray(gradYs) && (Array.isArray(given) || (gradYs.length === 1 && isTensorOrNull(gradYs[0])));
  const starts = (isList ? gradYs : [gradYs]) as readonly (TensorLike | null | undefined)[];
  if (gradYs !== undefined && starts.length !== ys.length)
    throw invalidArgument(
      `gradYs must have a gradient for each of the ${ys.length} ys, got ${starts.length}`,
    );
  return ys.flatMap((y, i): Seed[] => {
    const start = starts[i] ?? null;
    if (!carriesGradient(y)) return [];
    if (start === null) return [[y, onesLike(y)]];
    const dy = convertToTensor(start, dtypeOf(y));
    if (dtypeOf(dy) !== dtypeOf(y) || !mayHaveGuessedShape(y)) checkGradient(dy, y, `gradYs[${i}]`);
    return [[y, dy]];
  });
}

/** Where they know too little, TensorFlow's shape rules for these ops guess, and ours follow them. */
const GUESSING_OPS = /^(Matrix(Set)?DiagV[23]|SplitV|SoftmaxCrossEntropyWithLogits)$/;

const mayHaveGuessedShape = (y: TensorHandle): boolean => isGraphTensor(y) && GUESSING_OPS.test(y.op.type);

const isTensorOrNull = (value: unknown): boolean =>
  value === null || (typeof value === 'object' && 'dtype' in value);

function onesLike(y: TensorHandle): TensorHandle {
  if (y.dtype === 'resource' || y.dtype === 'variant')
    throw invalidArgument(`a ${y.dtype} tensor cannot be differentiated itself; read a value from it first`);
  return run('Fill', [shapeOf(y), scalarLike(1, y)]);
}
