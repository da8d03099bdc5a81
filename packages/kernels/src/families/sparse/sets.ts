// Ops that see the last axis of a dense or sparse tensor as a set.
import { stridesOf } from '@tensorweave/op-defs';
import {
  allocate,
  formatDims,
  invalidArgument,
  sameDims,
  sizeOf,
  type Tensor,
  type TypedArray,
} from '@tensorweave/tensor';
import type { Kernel, KernelTable } from '../../kernel.js';
import { deadlineMeter, type Spend } from '../../support/deadline.js';
import { slicePositions, takeAlong } from '../../support/gather.js';
import { intsOf, stringsOf } from '../../support/operands.js';
import { fromNumbers, reshaped, vector } from '../../support/results.js';
import { concatenated } from '../../support/slice.js';
import { requireOrdered, requireSparse } from '../../support/sparse.js';
import { binaryText } from '../../support/strings.js';

/** A vector of values, and the position of each one's set among the sets, which have `dims`. */
interface Sets {
  readonly dims: readonly number[];
  readonly values: Tensor;
  readonly setOf: Float64Array;
}

/** The sets in a dense tensor, or in the three parts of a sparse one. */
function setsOf(parts: readonly Tensor[], validateOrder: boolean): Sets {
  const [first, values = reshaped(first, [first.size]), shape] = parts;
  if (shape) requireSparse(first, values, shape);
  const dims = shape ? intsOf(shape) : first.dims;
  if (dims.length < 2) throw invalidArgument(`sets must have rank 2 or more, got shape ${formatDims(dims)}`);
  const positions = shape
    ? slicePositions(first, values.size, dims)
    : new Float64Array(first.size).map((_, i) => i);
  if (validateOrder) requireOrdered(positions);
  const width = dims[dims.length - 1];
  return {
    dims: dims.slice(0, -1),
    values,
    setOf: positions.map((position) => Math.floor(position / width)),
  };
}

/** The entries in order of set and then of value, as runs of those that are equal in both. */
function equalRuns(values: Tensor, setOf: ArrayLike<number>, spend: Spend): number[][] {
  const keys = values.dtype === 'string' ? stringsOf(values).map(binaryText) : (values.values as TypedArray);
  const compare = (a: number, b: number): number => {
    spend(1);
    return setOf[a] - setOf[b] || Number(keys[a] > keys[b]) - Number(keys[a] < keys[b]);
  };
  const runs: number[][] = [];
  for (const entry of Array.from(setOf, (_, i) => i).sort(compare)) {
    const last = runs.at(-1);
    if (last && compare(last[0], entry) === 0) last.push(entry);
    else runs.push([entry]);
  }
  return runs;
}

const MEMBERSHIP = new Map<string, (inA: boolean, inB: boolean) => boolean>([
  ['a-b', (_, inB) => !inB],
  ['b-a', (inA) => !inA],
  ['intersection', (inA, inB) => inA && inB],
  ['union', () => true],
]);

/** The first operand is the first `partCount` inputs. The result is sparse, and each of its sets is sorted. */
const setOperation =
  (partCount: 1 | 3): Kernel<{ set_operation: string; validate_indices: boolean }> =>
  (inputs, { set_operation, validate_indices }, context) => {
    const isMember = MEMBERSHIP.get(set_operation.toLowerCase());
    if (!isMember)
      throw invalidArgument(`set_operation must be one of ${[...MEMBERSHIP.keys()]}, got "${set_operation}"`);
    const [a, b] = [inputs.slice(0, partCount), inputs.slice(partCount)].map((parts) =>
      setsOf(parts, validate_indices),
    );
    if (!sameDims(a.dims, b.dims))
      throw invalidArgument(
        `shapes must match but for the last axis, got ${formatDims(a.dims)} and ${formatDims(b.dims)}`,
      );
    const [values, setOf] = [concatenated([a.values, b.values], 0), [...a.setOf, ...b.setOf]];
    const members = equalRuns(values, setOf, deadlineMeter(context))
      .filter((run) => isMember(run[0] < a.values.size, run[run.length - 1] >= a.values.size))
      .map((run) => run[0]);

    const strides = stridesOf(a.dims);
    let [column, longest] = [0, 0];
    const coordinates = members.flatMap((entry, i) => {
      column = setOf[entry] === setOf[members[i - 1]] ? column + 1 : 0;
      longest = Math.max(longest, column + 1);
      return [...strides.map((stride, axis) => Math.floor(setOf[entry] / stride) % a.dims[axis]), column];
    });
    return [
      fromNumbers('int64', [members.length, a.dims.length + 1], coordinates),
      takeAlong(values, 0, members),
      vector('int64', [...a.dims, longest]),
    ];
  };

export const sparseSetKernels: KernelTable = {
  DenseToDenseSetOperation: setOperation(1),
  DenseToSparseSetOperation: setOperation(1),
  SparseToSparseSetOperation: setOperation(3),

  SetSize(inputs, { validate_indices }, context) {
    const { dims, values, setOf } = setsOf(inputs, validate_indices);
    const sizes = allocate('int32', sizeOf(dims));
    for (const [entry] of equalRuns(values, setOf, deadlineMeter(context))) sizes[setOf[entry]]++;
    return fromNumbers('int32', dims, sizes);
  },
};
