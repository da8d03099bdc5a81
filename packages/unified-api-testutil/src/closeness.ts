// Compares two tensors, and says where they first differ.
import {
  type DType,
  decodeUtf8,
  formatDims,
  invalidArgument,
  isComplex,
  isTensor,
  sameDims,
  slotsPerElement,
  type Tensor,
  type TensorValue,
  tensor,
} from '@tensorweave/tensor';
import { type TensorHandle, Variable } from '@tensorweave/unified-api';
import { getValue } from './contexts.js';
import { checkOptions, TOLERANCE_OPTIONS } from './options.js';

/**
 * A number is close if `|actual - expected| <= atol + rtol * |expected|`; a complex one if both its parts are.
 * Each defaults to 1e-5 for float32, 1e-11 for float64, 5e-3 for float16 and 4e-2 for bfloat16.
 */
export interface Tolerance {
  readonly rtol?: number | undefined;
  readonly atol?: number | undefined;
}

/** What a tensor is compared with. Plain data takes the tensor's dtype, and null matches only null. */
export type Expected = Tensor | Variable | TensorValue | null;

export interface Difference {
  readonly message: string;
  /** Of the first element that differs; undefined if the dtypes or shapes do, or only one side is null. */
  readonly index?: readonly number[];
}

/** A failed check. Misuse of a utility is a `TensorweaveError` instead. */
export class MismatchError extends Error {
  override readonly name = 'MismatchError';
  /** As in `Difference`. */
  readonly index: readonly number[] | undefined;

  constructor({ message, index }: Difference, where?: string) {
    super(where ? `${where}: ${message}` : message);
    this.index = index;
  }
}

const DEFAULT_TOLERANCE: Partial<Record<DType, number>> = {
  bfloat16: 4e-2,
  float16: 5e-3,
  float32: 1e-5,
  complex64: 1e-5,
  float64: 1e-11,
  complex128: 1e-11,
};

const summary = (x: Tensor | null): string => (x ? `${x.dtype}${formatDims(x.dims)}` : 'null');

function indexAt(position: number, dims: readonly number[]): number[] {
  const index = new Array<number>(dims.length);
  for (let axis = dims.length - 1, rest = position; axis >= 0; axis--) {
    index[axis] = rest % dims[axis];
    rest = Math.floor(rest / dims[axis]);
  }
  return index;
}

function formatElement({ dtype, values }: Tensor, position: number): string {
  if (isComplex(dtype)) return `(${values[2 * position]}, ${values[2 * position + 1]}i)`;
  if (dtype === 'string') return JSON.stringify(decodeUtf8(values[position] as Uint8Array));
  return String(dtype === 'bool' ? values[position] === 1 : values[position]);
}

/** How to compare two items of a tensor's storage, and that rule in words. */
function ruleFor(
  dtype: DType,
  tolerance: Tolerance,
): [matches: (a: never, b: never) => boolean, words: string] {
  for (const name of TOLERANCE_OPTIONS) {
    const value = tolerance[name];
    if (value !== undefined && !(typeof value === 'number' && value >= 0))
      throw invalidArgument(`${name} must be a number that is not negative, got ${String(value)}`);
  }
  if (dtype === 'resource' || dtype === 'variant')
    throw invalidArgument(`${dtype} tensors cannot be compared; compare the values that they hold`);
  if (dtype === 'string')
    return [
      (a: Uint8Array, b: Uint8Array) => a.length === b.length && a.every((byte, i) => byte === b[i]),
      '',
    ];
  const usual = DEFAULT_TOLERANCE[dtype];
  if (usual === undefined) return [(a, b) => a === b, ''];
  const { rtol = usual, atol = usual } = tolerance;
  const isClose = (a: number, b: number): boolean =>
    Number.isFinite(a) && Number.isFinite(b) ? Math.abs(a - b) <= atol + rtol * Math.abs(b) : Object.is(a, b);
  return [isClose, `, at rtol ${rtol} and atol ${atol}`];
}

function expectedTensor(expected: Expected, actual: Tensor | null): Tensor | null {
  if (expected === null || isTensor(expected)) return expected;
  if (expected instanceof Variable) return getValue(expected);
  return tensor(expected, { dtype: actual?.dtype });
}

/**
 * The first way in which `actual` is not what is expected, or undefined. Dtypes and shapes must be the same.
 * NaN matches NaN, an infinity matches itself, and integers, bools and strings must be equal.
 */
export function findDifference(
  actual: TensorHandle | Variable | null,
  expected: Expected,
  tolerance: Tolerance = {},
): Difference | undefined {
  checkOptions(tolerance, 'a comparison', TOLERANCE_OPTIONS);
  const got = actual === null ? null : getValue(actual);
  const want = expectedTensor(expected, got);
  if (!got && !want) return undefined;
  if (!got || !want || got.dtype !== want.dtype || !sameDims(got.dims, want.dims))
    return { message: `got ${summary(got)}, expected ${summary(want)}` };

  const [matches, words] = ruleFor(want.dtype, tolerance);
  const slots = slotsPerElement(want.dtype);
  const slotMatches = (slot: number): boolean =>
    matches(got.values[slot] as never, want.values[slot] as never);
  let first = -1;
  let count = 0;
  for (let position = want.size - 1; position >= 0; position--) {
    if (slotMatches(position * slots) && (slots === 1 || slotMatches(position * slots + 1))) continue;
    first = position;
    count++;
  }
  if (count === 0) return undefined;
  const index = indexAt(first, want.dims);
  const values = `is ${formatElement(got, first)}, expected ${formatElement(want, first)}`;
  return {
    index,
    message: `element ${formatDims(index)} ${values} (${count} of ${want.size} differ${words})`,
  };
}

/**
 * Throws a `MismatchError` that gives the first difference, if there is one.
 *
 * @example assertClose(softmax([0, 0]), [0.5, 0.5]);
 */
export function assertClose(
  actual: TensorHandle | Variable | null,
  expected: Expected,
  tolerance?: Tolerance,
): void {
  const difference = findDifference(actual, expected, tolerance);
  if (difference) throw new MismatchError(difference);
}
