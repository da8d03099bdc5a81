// Checks on what optimizers are given.
import { invalidArgument, isFloating, type Tensor } from '@tensorweave/tensor';
import { cast, convertToTensor, type TensorLike, Variable } from '@tensorweave/unified-api';

export type GradientLike = TensorLike | null;

/** Returns `value` if it is a number in `[0, limit)`. */
export function checkRange(name: string, value: unknown, limit = Number.POSITIVE_INFINITY): number {
  if (typeof value === 'number' && value >= 0 && value < limit) return value;
  throw invalidArgument(`${name} must be a number in [0, ${limit}), got ${String(value)}`);
}

export function checkOptions<Options>(options: Options, names: readonly (keyof Options & string)[]): Options {
  if (typeof options !== 'object' || options === null)
    throw invalidArgument(
      `an optimizer takes options such as { learningRate: 0.01 }, got ${String(options)}`,
    );
  const known: readonly string[] = ['learningRate', 'weightDecay', ...names];
  const stranger = Object.keys(options).find((name) => !known.includes(name));
  if (stranger)
    throw invalidArgument(`there is no option "${stranger}"; this optimizer has ${known.join(', ')}`);
  return options;
}

export function checkVariables(variables: readonly Variable[]): readonly Variable[] {
  if (!Array.isArray(variables))
    throw invalidArgument(`expected an array of variables, got ${String(variables)}`);
  for (const variable of variables)
    if (!(variable instanceof Variable))
      throw invalidArgument(`only a Variable can be optimized, got ${String(variable)}`);
  return variables;
}

export function checkedGradient(given: TensorLike, variable: Variable): Tensor {
  const gradient = convertToTensor(given, variable.dtype);
  if (!isFloating(variable.dtype) || !gradient.shape.isCompatibleWith(variable.shape)) {
    const wanted = isFloating(variable.dtype)
      ? `a gradient of that shape, got ${gradient.shape}`
      : 'a floating-point dtype';
    throw invalidArgument(
      `variable "${variable.name}" holds ${variable.spec}, and to be optimized needs ${wanted}`,
    );
  }
  return cast(gradient, variable.dtype);
}

export function pairsOf(
  first: Iterable<unknown>,
  variables: readonly Variable[] | undefined,
): [GradientLike, Variable][] {
  const items = typeof first?.[Symbol.iterator] === 'function' ? [...first] : undefined;
  if (items && variables && items.length === checkVariables(variables).length)
    return variables.map((variable, i) => [items[i] as GradientLike, variable]);
  if (items && !variables && items.every((pair) => Array.isArray(pair) && pair[1] instanceof Variable))
    return items as [GradientLike, Variable][];
  throw invalidArgument(
    'applyGradients takes an array of gradients and as many variables, or [gradient, variable] pairs',
  );
}
