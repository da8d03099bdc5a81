// A Python function that a functional model calls on its tensors: one of `keras.ops`, or in Keras 2 one of TensorFlow's.
import { invalidArgument, type Tensor } from '@tensorweave/tensor';

/**
 * The function's parameters, and what it computes from them in that order. Among the names, `a|b` was renamed between
 * versions, and `*a` takes all positional arguments. Python's `None` arrives as undefined, so that defaults apply.
 */
export type Operation = readonly [parameters: string, compute: (...args: never[]) => Tensor | Tensor[]];

export type Operations = Readonly<Record<string, Operation>>;

type Named = Readonly<Record<string, unknown>>;

/** Calls an operation as Python would. Keras 3 keeps the arguments that cannot be tensors in `config`. */
export function applyOperation(
  [parameters, compute]: Operation,
  args: readonly unknown[],
  kwargs: Named,
  config: Named = {},
): Tensor | Tensor[] {
  const names = parameters.split(' ').map((name) => name.split('|'));
  const known = new Set(['name', ...names.flat()]);
  const unknown = Object.keys(kwargs).find((key) => !known.has(key) && (kwargs[key] ?? null) !== null);
  if (unknown !== undefined) throw invalidArgument(`its argument "${unknown}" is not supported`);

  const positional = [...args];
  const bound = names.map((aliases) => {
    if (aliases[0].startsWith('*')) return positional.splice(0);
    if (positional.length > 0) return positional.shift() ?? undefined;
    return aliases
      .map((name) => kwargs[name] ?? config[name] ?? undefined)
      .find((item) => item !== undefined);
  });
  return compute(...(bound as never[]));
}
