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
import { combineFingerprints, fingerprint64 } from '../../algorithms/string-hashes.js';
import type { KernelTable } from '../../kernel.js';
import { indicesBelow, takeAlong } from '../../support/gather.js';
import { requireDims, requireRank } from '../../support/operands.js';
import { vector, zeros } from '../../support/results.js';
import { requireSparse } from '../../support/sparse.js';
import { joinBytes, scalarString } from '../../support/strings.js';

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

/** A sparse matrix of what `combine` makes of each choice of features. The last column varies fastest. */
function cross(
  inputs: readonly Tensor[],
  sparseCount: number,
  dtype: DType,
  combine: (features: Feature[]) => Feature,
): Tensor[] {
  const [rows, columns] = readColumns(inputs, sparseCount);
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

export const sparseCrossKernels: KernelTable = {
  SparseCross(inputs, { N, hashed_output, num_buckets, hash_key, out_type }) {
    if (out_type !== (hashed_output ? 'int64' : 'string'))
      throw invalidArgument(
        `out_type must be int64 if hashed_output is set and otherwise string, got ${out_type}`,
      );
    if (!hashed_output) return cross(inputs, N, out_type, joinWith(encodeUtf8('_X_')));
    const buckets = BigInt(num_buckets) || 2n ** 63n - 1n;
    return cross(inputs, N, out_type, (features) => {
      const hashes = features.map((feature) =>
        typeof feature === 'bigint' ? feature : fingerprint64(feature),
      );
      return hashes.reduce(combineFingerprints, BigInt(hash_key)) % buckets;
    });
  },

  SparseCrossV2: (inputs, { N }) =>
    cross(inputs.slice(0, -1), N, 'string', joinWith(scalarString(inputs[inputs.length - 1], 'sep'))),
};
