// Parses `tf.train.SequenceExample` messages: a context, which is like an Example, and lists with a feature per step.
import {
  type DType,
  decodeUtf8,
  invalidArgument,
  sizeOf,
  type Tensor,
  type TensorShape,
} from '@tensorweave/tensor';
import { type FeatureValue, featureValues, readFeatureLists } from '../../algorithms/example-reader.js';
import type { KernelTable } from '../../kernel.js';
import { requireDims, slotsOf, stringsOf } from '../../support/operands.js';
import { fromNumbers, vector, zeros } from '../../support/results.js';
import { splitsFrom } from '../../support/rows.js';
import { binaryText } from '../../support/strings.js';
import { allValues, byOutput, checkNames, parse } from './examples.js';

/** One feature list of every example in a batch: the values of each step, or undefined where an example lacks it. */
interface ListColumn {
  readonly label: string;
  readonly dtype: DType;
  readonly batch: readonly number[];
  readonly examples: readonly (readonly FeatureValue[][] | undefined)[];
}

function listReader(
  serialized: Tensor,
  keys: readonly Uint8Array[],
): (key: Uint8Array, dtype: DType) => ListColumn {
  const wanted = new Set(keys.map(binaryText));
  const messages = stringsOf(serialized).map((bytes) => readFeatureLists(bytes, wanted));
  return (key, dtype) => {
    const label = `feature list "${decodeUtf8(key)}"`;
    const examples = messages.map((lists, i) =>
      lists.get(binaryText(key))?.map((feature) => {
        if (!feature || feature.dtype === dtype) return feature ? featureValues(feature) : [];
        throw invalidArgument(`${label} of example ${i} must be ${dtype}, got ${feature.dtype}`);
      }),
    );
    return { label, dtype, batch: serialized.dims, examples };
  };
}

const lengthsOf = (lists: readonly (readonly unknown[] | undefined)[]): number[] =>
  lists.map((list) => list?.length ?? 0);
const longest = (lists: readonly (readonly unknown[] | undefined)[]): number =>
  lengthsOf(lists).reduce((a, b) => Math.max(a, b), 0);
const stepsOf = ({ examples }: ListColumn): FeatureValue[][] => examples.flatMap((steps) => steps ?? []);

function sparse(column: ListColumn): Tensor[] {
  const { batch, dtype, examples } = column;
  const rows = stepsOf(column);
  const values = allValues({ dtype, rows });
  const indices = examples.flatMap((steps = [], i) =>
    steps.flatMap((step, t) => step.flatMap((_, j) => (batch.length > 0 ? [i, t, j] : [t, j]))),
  );
  return [
    fromNumbers('int64', [values.size, batch.length + 2], indices),
    values,
    vector('int64', [...batch, longest(examples), longest(rows)]),
  ];
}

/** The values, padded with zeros to the longest list, and the length of each list. */
function dense(
  { label, dtype, batch, examples }: ListColumn,
  shape: TensorShape,
  isOptional: boolean,
): Tensor[] {
  const dims = shape.knownDims;
  if (!dims) throw invalidArgument(`the shape of ${label} must be known, got ${shape}`);
  const [time, size] = [longest(examples), sizeOf(dims)];
  const result = zeros(dtype, [...batch, time, ...dims]);
  for (const [i, steps] of examples.entries()) {
    if (!steps && !isOptional) throw invalidArgument(`example ${i} lacks ${label}, which may not be missing`);
    for (const [t, step] of steps?.entries() ?? []) {
      if (step.length !== size)
        throw invalidArgument(
          `step ${t} of example ${i} has ${step.length} values of ${label}, whose shape is ${shape}`,
        );
      for (let j = 0; j < size; j++) slotsOf(result)[(i * time + t) * size + j] = step[j];
    }
  }
  return [result, fromNumbers('int64', batch, lengthsOf(examples))];
}

function ragged(column: ListColumn, splitDType: DType): Tensor[] {
  const rows = stepsOf(column);
  const splits = [column.examples, rows].map((lists) => splitsFrom(lengthsOf(lists), splitDType));
  return [allValues({ dtype: column.dtype, rows }), ...splits];
}

export const parsingSequenceKernels: KernelTable = {
  ParseSequenceExampleV2([serialized, names, ...inputs], attrs) {
    if (serialized.rank > 1)
      throw invalidArgument(`serialized must be a scalar or a vector, got shape ${serialized.shape}`);
    checkNames(names, serialized);
    const [sparseKeys, denseKeys, raggedKeys, ...listKeys] = inputs.slice(0, 6).map(stringsOf);
    const context = parse(
      serialized,
      { sparse: sparseKeys, dense: denseKeys, ragged: raggedKeys },
      inputs.slice(7),
      {
        sparse_types: attrs.context_sparse_types,
        dense_shapes: attrs.context_dense_shapes,
        ragged_value_types: attrs.context_ragged_value_types,
        ragged_split_types: attrs.context_ragged_split_types,
      },
    );
    const dtypes = [
      attrs.feature_list_sparse_types,
      attrs.feature_list_dense_types,
      attrs.feature_list_ragged_value_types,
    ];
    for (const [kind, { length }] of dtypes.entries())
      requireDims(inputs[3 + kind], [length], 'the keys of the feature lists');
    requireDims(inputs[6], inputs[4].dims, 'feature_list_dense_missing_assumed_empty');
    const read = listReader(serialized, listKeys.flat());
    const [sparseLists, denseLists, raggedLists] = listKeys.map((keys, kind) =>
      keys.map((key, i) => read(key, dtypes[kind][i])),
    );
    return [
      ...context,
      ...byOutput(sparseLists.map(sparse)),
      ...byOutput(
        denseLists.map((list, i) =>
          dense(list, attrs.feature_list_dense_shapes[i], Boolean(inputs[6].values[i])),
        ),
      ),
      ...byOutput(raggedLists.map((list, i) => ragged(list, attrs.feature_list_ragged_split_types[i]))),
    ];
  },
};
