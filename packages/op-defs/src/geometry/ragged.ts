// How RaggedTensorToTensor's row partitions and requested shape decide its result.
import { type Dim, formatDims, invalidArgument, TensorShape } from '@tensorweave/tensor';

/** The number of ragged axes that `count` partition tensors of these types describe. */
export function raggedRankOf(types: readonly string[], count: number): number {
  if (types.length !== count)
    throw invalidArgument(`expected ${count} row_partition_types, got ${types.length}`);
  const unknown = types.find((type) => !['FIRST_DIM_SIZE', 'ROW_SPLITS', 'VALUE_ROWIDS'].includes(type));
  if (unknown !== undefined)
    throw invalidArgument(`expected a row partition type such as ROW_SPLITS, got "${unknown}"`);
  return types[0] === 'FIRST_DIM_SIZE' ? count - 1 : count;
}

/** The dims of the dense result, with null for each that the longest row decides. */
export function denseDims(
  requested: TensorShape,
  raggedRank: number,
  values: readonly Dim[],
  defaultValue: readonly Dim[] | null,
): readonly Dim[] {
  const element = values.slice(1);
  // TensorFlow lines the default up with the first axes here, though it broadcasts along the last.
  const fits = (dim: Dim, axis: number): boolean =>
    dim === null || dim === 1 || dim === (element[axis] ?? dim);
  if (defaultValue && (defaultValue.length > element.length || !defaultValue.every(fits))) {
    throw invalidArgument(
      `a default value of shape ${formatDims(defaultValue)} cannot be broadcast to ${formatDims(element)}`,
    );
  }
  const dims = new Array<Dim>(raggedRank + 1).fill(null).concat(element);
  return new TensorShape(dims).merge(requested).dims ?? dims;
}
