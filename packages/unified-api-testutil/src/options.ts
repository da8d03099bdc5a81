// An option that was ignored would let a test pass without doing what it says.
import { describe, invalidArgument } from '@tensorweave/tensor';

export const TOLERANCE_OPTIONS = ['rtol', 'atol'] as const;
export const CONTEXT_OPTIONS = [
  'backend',
  'compile',
  'threads',
  'kernels',
  'ops',
  'shapes',
  'evaluator',
  'requireShapeInferenceFns',
] as const;

export function checkOptions(options: unknown, owner: string, known: readonly string[]): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options))
    throw invalidArgument(`${owner} takes an object of options, got ${describe(options)}`);
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw invalidArgument(`${owner} has no option "${unknown}"; its options are ${known.join(', ')}`);
}
