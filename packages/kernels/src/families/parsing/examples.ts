// Turns serialized `tf.train.Example` messages into dense, sparse and ragged tensors.
import { stringAttrToBytes } from '@tensorweave/op-defs';
import {
  checkTensorSize,
  type DType,
  decodeUtf8,
  errorAt,
  invalidArgument,
  sizeOf,
  type Tensor,
  type TensorShape,
} from '@tensorweave/tensor';
import { type FeatureValue, featureValues, readExample } from '../../algorithms/example-reader.js';
import type { KernelTable } from '../../kernel.js';
import { requireDims, requireRank, slotsOf, stringsOf } from '../../support/operands.js';
import { fromNumbers, vector, zeros } from '../../support/results.js';
import { binaryText, scalarString } from '../../support/strings.js';

/** One feature of every example in a batch; undefined where an example lacks it. */
export interface Column {
  readonly label: string;
  readonly dtype: DType;
  /** The dims of the batch: none for a single example. */
  readonly batch: readonly number[];
  readonly rows: readonly (readonly FeatureValue[] | undefined)[];
}

export interface ParseAttrs {
  readonly sparse_types: readonly DType[];
  readonly dense_shapes: readonly TensorShape[];
  readonly ragged_value_types?: readonly DType[];
  readonly ragged_split_types?: readonly DType[];
}

export type Keys = Readonly<Record<'sparse' | 'dense' | 'ragged', readonly Uint8Array[]>>;

/** Reads the structure of every example, and gives a function that reads one feature from them all. */
function columnReader(
  serialized: Tensor,
  keys: readonly Uint8Array[],
): (key: Uint8Array, dtype: DType) => Column {
  const inEachExample = <Item, Result>(items: readonly Item[], read: (item: Item) => Result): Result[] =>
    items.map((item, i) => {
      try {
        return read(item);
      } catch (cause) {
        throw errorAt(`example ${i}`, cause);
      }
    });
  const wanted = new Set(keys.map(binaryText));
  const examples = inEachExample(stringsOf(serialized), (bytes) => readExample(bytes, wanted));
  return (key, dtype) => {
    const [name, label] = [binaryText(key), `feature "${decodeUtf8(key)}"`];
    let count = 0;
    const rows = inEachExample(examples, (features) => {
      const feature = features.get(name);
      if (feature && feature.dtype !== dtype)
        throw invalidArgument(`${label} must be ${dtype}, got ${feature.dtype}`);
      const values = feature && featureValues(feature);
      count += values?.length ?? 0;
      checkTensorSize(dtype === 'string' ? dtype : 'variant', count);
      return values;
    });
    return { label, dtype, batch: serialized.dims, rows };
  };
}

const longestRow = ({ rows }: Column): number =>
  rows.reduce((most, row) => Math.max(most, row?.length ?? 0), 0);

export function allValues({ dtype, rows }: Pick<Column, 'dtype' | 'rows'>): Tensor {
  const values = rows.flatMap((row) => row ?? []);
  const result = zeros(dtype, [values.length]);
  for (let i = 0; i < values.length; i++) slotsOf(result)[i] = values[i];
  return result;
}

function sparse(column: Column): Tensor[] {
  const { batch, rows } = column;
  const indices = rows.flatMap((row = [], i) => row.flatMap((_, j) => (batch.length > 0 ? [i, j] : j)));
  const values = allValues(column);
  return [
    fromNumbers('int64', [values.size, batch.length + 1], indices),
    values,
    vector('int64', [...batch, longestRow(column)]),
  ];
}

/** A single example has no rows to split. */
function ragged(column: Column, splitDType: DType): Tensor[] {
  const splits = [0];
  for (const [i, row] of column.rows.entries()) splits.push(splits[i] + (row?.length ?? 0));
  return [allValues(column), vector(splitDType, column.batch.length > 0 ? splits : [])];
}

/** With an unknown first dim, rows are padded with the default to the longest. Otherwise it stands in for a missing row. */
function dense(column: Column, shape: TensorShape, defaults: Tensor): Tensor {
  const { label, rows } = column;
  const isPadded = shape.dims?.[0] === null;
  const fixedDims = shape.dims?.slice(Number(isPadded));
  if (!fixedDims?.every((dim) => dim !== null)) {
    throw invalidArgument(`only the first dim of ${label} may be unknown, got shape ${shape}`);
  }
  if (isPadded && defaults.size !== 1)
    throw invalidArgument(`${label} needs one default to pad with, got ${defaults.size}`);
  if (!isPadded && defaults.size > 0) requireDims(defaults, fixedDims, `the default of ${label}`);
  const stride = sizeOf(fixedDims);
  for (const [i, row] of rows.entries()) {
    if (!row && defaults.size === 0)
      throw invalidArgument(`example ${i} lacks ${label}, which has no default`);
    if (row && row.length !== stride && (!isPadded || row.length % stride !== 0)) {
      throw invalidArgument(`example ${i} has ${row.length} values of ${label}, whose shape is ${shape}`);
    }
  }
  const dims = isPadded ? [stride && longestRow(column) / stride, ...fixedDims] : fixedDims;
  const result = zeros(column.dtype, [...column.batch, ...dims]);
  const [slots, fallback, size] = [slotsOf(result), slotsOf(defaults), sizeOf(dims)];
  for (const [i, row = []] of rows.entries()) {
    for (let j = 0; j < size; j++) slots[i * size + j] = j < row.length ? row[j] : fallback[isPadded ? 0 : j];
  }
  return result;
}

/** The first output of every feature, then the second of every feature, and so on. */
export const byOutput = (features: readonly Tensor[][]): Tensor[] =>
  features[0]?.flatMap((_, output) => features.map((tensors) => tensors[output])) ?? [];

export function parse(
  serialized: Tensor,
  keys: Keys,
  defaults: readonly Tensor[],
  attrs: ParseAttrs,
): Tensor[] {
  const { sparse_types, dense_shapes, ragged_value_types = [], ragged_split_types = [] } = attrs;
  const described = {
    sparse: [sparse_types],
    dense: [dense_shapes, defaults],
    ragged: [ragged_value_types, ragged_split_types],
  };
  for (const kind of ['sparse', 'dense', 'ragged'] as const) {
    const other = described[kind].find(({ length }) => length !== keys[kind].length);
    if (other)
      throw invalidArgument(
        `there are ${keys[kind].length} ${kind} keys, for ${other.length} ${kind} features`,
      );
  }
  const column = columnReader(serialized, Object.values(keys).flat());
  return [
    ...byOutput(keys.sparse.map((key, i) => sparse(column(key, sparse_types[i])))),
    ...keys.dense.map((key, i) => dense(column(key, defaults[i].dtype), dense_shapes[i], defaults[i])),
    ...byOutput(
      keys.ragged.map((key, i) => ragged(column(key, ragged_value_types[i]), ragged_split_types[i])),
    ),
  ];
}

export function checkNames(names: Tensor, serialized: Tensor): void {
  if (names.size > 0) requireDims(names, serialized.dims, 'names');
}

export const parsingExampleKernels: KernelTable = {
  ParseExample([serialized, names, ...rest], attrs) {
    requireRank(serialized, 1, 'serialized');
    checkNames(names, serialized);
    const { Nsparse, Ndense } = attrs;
    const keys = rest.slice(0, Nsparse + Ndense).map((key) => scalarString(key, 'each key'));
    const byKind = { sparse: keys.slice(0, Nsparse), dense: keys.slice(Nsparse), ragged: [] };
    return parse(serialized, byKind, rest.slice(keys.length), attrs);
  },

  ParseExampleV2([serialized, names, sparseKeys, denseKeys, raggedKeys, ...defaults], attrs) {
    if (serialized.rank > 1)
      throw invalidArgument(`serialized must be a scalar or a vector, got shape ${serialized.shape}`);
    checkNames(names, serialized);
    const keys = {
      sparse: stringsOf(sparseKeys),
      dense: stringsOf(denseKeys),
      ragged: stringsOf(raggedKeys),
    };
    return parse(serialized, keys, defaults, attrs);
  },

  ParseSingleExample([serialized, ...defaults], attrs) {
    requireRank(serialized, 0, 'serialized');
    const keys = {
      sparse: attrs.sparse_keys.map(stringAttrToBytes),
      dense: attrs.dense_keys.map(stringAttrToBytes),
      ragged: [],
    };
    return parse(serialized, keys, defaults, attrs);
  },
};
