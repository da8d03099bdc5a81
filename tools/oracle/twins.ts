// The language of the cases of op functions, and their files: tools/integration/functions/FAMILY.{cases.ts,recorded.json}.
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { formatDims, isTensor, type Tensor } from '@tensorweave/tensor';
import { Fed } from './cases.js';
import type { StoredTensor } from './recorded.js';

/** One call, made in both languages with the same arguments. Those that are `Fed` are tensors, and are differentiated. */
export interface Call {
  /** The function's name in `tensorweave`, such as `losses.logLoss`, or that of a method. */
  readonly name: string;
  /** Unique in its family: the key of the recorded answer. */
  readonly label: string;
  readonly args: readonly unknown[];
  /** A Python expression for the function to call; it may use what twins.py defines. */
  readonly python: string;
  /** What to call in place of the export of that name. */
  readonly run?: (...args: never[]) => unknown;
}

export interface RecordedCall {
  /** The class of the exception, if Python refuses. */
  error?: string;
  values?: StoredTensor[];
  /** Per fed float or complex argument; null where nothing flows. Absent where TensorFlow has no gradient. */
  gradients?: (StoredTensor | null)[];
}

function labelOf(arg: unknown): string {
  if (arg instanceof Fed) return arg.label;
  if (isTensor(arg)) return `${arg.dtype}${formatDims(arg.dims)} ${labelOf(arg.array())}`;
  if (Array.isArray(arg)) return `[${arg.map(labelOf)}]`;
  return typeof arg === 'string' ? `'${arg}'` : String(arg);
}

/**
 * Calls of a function and of its twin in Python, one for each list of arguments.
 *
 * @example twin('sort', 'lambda x, to="ascending": tf.sort(x, direction=to.upper())', [[f32([4]), 'descending']])
 */
export function twin(name: string, python: string, rows: readonly unknown[][], run?: Call['run']): Call[] {
  return rows.map((args) => ({
    name,
    label: `${name}(${args.map(labelOf).join(', ')})`,
    args,
    python,
    ...(run && { run }),
  }));
}

/** The arguments, with what `replace` gives for each fed one; it is told the value and how many came before. */
export function mapFed(
  args: readonly unknown[],
  replace: (value: Tensor, index: number) => unknown,
): unknown[] {
  let count = 0;
  const visit = (arg: unknown): unknown =>
    arg instanceof Fed ? replace(arg.make(count), count++) : Array.isArray(arg) ? arg.map(visit) : arg;
  return args.map(visit);
}

const folder = fileURLToPath(new URL('../integration/functions/', import.meta.url));
const CASES_SUFFIX = '.cases.ts';

export const FUNCTION_FAMILIES: string[] = readdirSync(folder)
  .filter((file) => file.endsWith(CASES_SUFFIX))
  .map((file) => file.slice(0, -CASES_SUFFIX.length));

export const recordedCallsFile = (family: string): string => `${folder}${family}.recorded.json`;

export async function loadCalls(family: string): Promise<Call[]> {
  return (await import(`${folder}${family}${CASES_SUFFIX}`)).default.flat();
}
