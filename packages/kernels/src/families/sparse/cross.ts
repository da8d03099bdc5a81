// Feature crosses: for each row, every way to pick one feature from each of several columns.
import {
  allocate,
  checkTensorSize,
  type DType,
  encodeUtf8,
  invalidArgument,
  sizeOf,
  Tensor,
} from '@tensorweave/tensor';
import { combineFingerprints, fingerprint64, sipHash64 } from '../../algorithms/string-hashes.js';
import type { KernelTable } from '../../kernel.js';
import { indicesBelow, takeAlong } from '../../support/gather.js';
import { bigintsOf, countOf, intsOf, requireDims, requireRank, scalarOf } from '../../support/operands.js';
import { fromNumbers, vector, zeros } from '../../support/results.js';
import { requireSparse } from '../../support/sparse.js';
import { checkedSplits, joinBytes, scalarString } from '../../support/strings.js';

type Feature = bigint | Uint8Array;

/** The features of each column by row: first those of `sparseCount` sparse tensors, then those of dense ones. */
function readColumns(
  inputs: readonly Tensor[],
  sparseCount: number,
): [rows: number, columns: Map<number, Feature[]>[]] {
  const [indices, values, shapes] = [0, 1, 2].map((part) =>
    inputs.slice(part * sparseCount, (part + 1) * sparseCount),
  );
  const dense = inputs.slice(3 * sparseCount);
  for (const [i, shape] of shapes.entries()) {
    requireDims(shape, [2], 'a dense shape');
    requireSparse(indices[i], values[i], shape);
  }
  const heights = shapes
    .map((shape) => Number(shape.values[0]))
    .concat(dense.map((x) => requireRank(x, 2, 'a column')[0]));
  const [rows = 0] = heights;
  if (heights.some((height) => height !== rows))
    throw invalidArgument(`columns must have one batch size, got ${heights}`);

  const columns = values.concat(dense).map((x, i) => {
    const rowOf =
      i < sparseCount ? indicesBelow(takeAlong(indices[i], 1, [0]), rows, 'the row of indices') : undefined;
    const byRow = new Map<number, Feature[]>();
    for (let entry = 0; entry < x.size; entry++) {
      const row = rowOf ? rowOf[entry] : Math.floor(entry / x.dims[1]);
      if (!byRow.has(row)) byRow.set(row, []);
      byRow.get(row)?.push(x.values[entry] as Feature);
    }
    return byRow;
  });
  return [rows, columns];
}

/** A sparse matrix of what `combine` makes of each choice of features. The last column in `order` varies fastest. */
function cross(
  inputs: readonly Tensor[],
  sparseCount: number,
  dtype: DType,
  combine: (features: Feature[]) => Feature,
  order?: readonly number[],
): Tensor[] {
  const [rows, given] = readColumns(inputs, sparseCount);
  const columns = order?.map((column) => given[column]) ?? given;
  const choices = [...(columns[0]?.keys() ?? [])]
    .sort((a, b) => a - b)
    .map((row) => {
      const lists = columns.map((column) => column.get(row) ?? []);
      return { row, lists, count: sizeOf(lists.map((list) => list.length)) };
    });
  const total = choices.reduce((sum, { count }) => sum + count, 0);
  const [indices, values] = [allocate('int64', 2 * total), zeros(dtype, [total])];
  let [entry, stringBytes] = [0, 0];
  for (const { row, lists, count } of choices) {
    for (let choice = 0; choice < count; choice++, entry++) {
      let stride = count;
      const features = lists.map((list) => {
        stride /= list.length;
        return list[Math.floor(choice / stride) % list.length];
      });
      const value = combine(features);
      values.values[entry] = value;
      if (typeof value === 'object') stringBytes += value.length;
      checkTensorSize('uint8', stringBytes);
      indices.set([BigInt(row), BigInt(choice)], 2 * entry);
    }
  }
  const longest = choices.reduce((most, { count }) => Math.max(most, count), 0);
  return [new Tensor('int64', [total, 2], indices), values, vector('int64', [rows, longest])];
}

const joinWith =
  (separator: Uint8Array) =>
  (features: Feature[]): Uint8Array =>
    joinBytes(
      features.map((feature) => (typeof feature === 'bigint' ? encodeUtf8(String(feature)) : feature)),
      separator,
    );

const inBucket = (hash: bigint, buckets: number | bigint): bigint =>
  BigInt.asUintN(64, hash) % (BigInt(buckets) || 2n ** 63n - 1n);

const fingerprintOf = (feature: Feature): bigint =>
  typeof feature === 'bigint' ? feature : fingerprint64(feature);

/** How SparseCross and RaggedCross combine features, into values of `dtype`. */
function combinerOf(
  {
    hashed_output,
    num_buckets,
    hash_key,
  }: { hashed_output: boolean; num_buckets: number; hash_key: number | bigint },
  dtype: DType,
): (features: Feature[]) => Feature {
  if (dtype !== (hashed_output ? 'int64' : 'string'))
    throw invalidArgument(
      `the output must be int64 if hashed_output is set and otherwise string, got ${dtype}`,
    );
  if (!hashed_output) return joinWith(encodeUtf8('_X_'));
  return (features) =>
    inBucket(features.map(fingerprintOf).reduce(combineFingerprints, BigInt(hash_key)), num_buckets);
}

/** The indices and dense shape of a ragged matrix, but for the columns, which a cross does not read. */
function raggedAsSparse(values: Tensor, rowSplits: Tensor): [indices: Tensor, shape: Tensor] {
  const splits = checkedSplits(rowSplits, requireRank(values, 1, 'ragged_values')[0]);
  const indices = allocate('float64', 2 * values.size);
  for (let row = 1; row < splits.length; row++) indices.fill(row - 1, 2 * splits[row - 1], 2 * splits[row]);
  return [fromNumbers('int64', [values.size, 2], indices), vector('int64', [splits.length - 1, 0])];
}

export const sparseCrossKernels: KernelTable = {
  SparseCross: (inputs, attrs) => cross(inputs, attrs.N, attrs.out_type, combinerOf(attrs, attrs.out_type)),

  SparseCrossV2: (inputs, { N }) =>
    cross(inputs.slice(0, -1), N, 'string', joinWith(scalarString(inputs[inputs.length - 1], 'sep'))),

  SparseCrossHashed(inputs, { N }) {
    const [bucketCount, strong, salt] = inputs.slice(-3);
    const [buckets, isStrong] = [countOf(bucketCount, 'num_buckets'), scalarOf(strong, 'strong_hash')];
    requireDims(salt, [2], 'salt');
    const [key0, key1] = bigintsOf(salt);
    // TensorFlow hashes the four low bytes of a sparse integer, and takes a dense one for a fingerprint.
    const hashOf = (feature: Feature, column: number): bigint => {
      if (typeof feature === 'bigint' && column >= N && !isStrong) return feature;
      const bytes =
        typeof feature === 'bigint' ? new Uint8Array(BigInt64Array.of(feature).buffer, 0, 4) : feature;
      return isStrong ? sipHash64(bytes, key0, key1) : fingerprint64(bytes);
    };
    return cross(inputs.slice(0, -3), N, 'int64', (features) =>
      inBucket(features.map(hashOf).reduce(combineFingerprints), buckets),
    );
  },

  RaggedCross(inputs, attrs) {
    const { Nsparse, input_order, out_values_type } = attrs;
    const [rest, count] = [[...inputs], attrs.ragged_values_types.length];
    const [ragged, splits, indices, values, shapes] = [count, count, Nsparse, Nsparse, Nsparse].map((n) =>
      rest.splice(0, n),
    );
    const kinds = [...'S'.repeat(Nsparse), ...'R'.repeat(count), ...'D'.repeat(rest.length)];
    if ([...input_order].sort().join() !== kinds.toSorted().join())
      throw invalidArgument(`input_order must be "${kinds.join('')}" in some order, got "${input_order}"`);
    const next: Record<string, number> = { S: 0, R: Nsparse, D: Nsparse + count };
    for (const [i, x] of ragged.entries())
      [indices[Nsparse + i], shapes[Nsparse + i]] = raggedAsSparse(x, splits[i]);
    const [places, crossed, shape] = cross(
      [...indices, ...values, ...ragged, ...shapes, ...rest],
      shapes.length,
      out_values_type,
      combinerOf(attrs, out_values_type),
      [...input_order].map((kind) => next[kind]++),
    );
    const ends = allocate('int32', intsOf(shape)[0] + 1);
    for (const row of intsOf(takeAlong(places, 1, [0]))) ends[row + 1]++;
    for (let row = 1; row < ends.length; row++) ends[row] += ends[row - 1];
    return [crossed, vector(attrs.out_row_splits_type, ends)];
  },
};
