// Ragged tensors to and from variants, which is how their rows pass through lists and loops.
import { type DType, formatDims, invalidArgument, sizeOf, Tensor } from '@tensorweave/tensor';
import { Ragged } from '../../containers/variants.js';
import type { KernelTable } from '../../kernel.js';
import { handleTo } from '../../resources.js';
import { dimsFrom, intsOf, requireDims, requireMinRank } from '../../support/operands.js';
import { vector, zeros } from '../../support/results.js';
import { joinParts, rowsOf, splitRows, splitsFrom } from '../../support/rows.js';
import { checkedSplits } from '../../support/strings.js';

function raggedRows({ splits, values }: Ragged): Ragged[] {
  if (splits.length === 0) return rowsOf(values).map((row) => new Ragged([], row));
  const [outer, ...inner] = splits.map((level, i) =>
    checkedSplits(
      level,
      i + 1 < splits.length ? splits[i + 1].size - 1 : requireMinRank(values, 1, 'values')[0],
    ),
  );
  const rows = outer.slice(1).map((last, row) => {
    let [start, end] = [outer[row], last];
    const own = inner.map((level) => {
      const run = level.slice(start, end + 1);
      [start, end] = [level[start], level[end]];
      return vector(
        splits[0].dtype,
        run.map((split) => split - start),
      );
    });
    return { own, length: end - start };
  });
  const runs = splitRows(
    values,
    vector(
      'int64',
      rows.map(({ length }) => length),
    ),
  );
  return rows.map(({ own }, row) => new Ragged(own, runs[row]));
}

const rowLengths = (splits: readonly number[]): number[] =>
  splits.slice(1).map((end, row) => end - splits[row]);

/** The values of all parts, stacked along a new first axis or joined along their own. */
function joinValues(parts: readonly Ragged[], dtype: DType, isStacked: boolean): Tensor {
  if (parts.length === 0) return zeros(dtype, [0]);
  const all = parts.map(({ values }) => values);
  const inner = isStacked ? all[0].dims : requireMinRank(all[0], 1, 'values').slice(1);
  for (const x of all)
    requireDims(x, isStacked ? inner : [x.dims[0], ...inner], 'the values of each element');
  return joinParts(dtype, [all.reduce((rows, x) => rows + (isStacked ? 1 : x.dims[0]), 0), ...inner], all);
}

export const raggedVariantKernels: KernelTable = {
  RaggedTensorToVariant(inputs, { batched_input }) {
    const whole = new Ragged(inputs.slice(0, -1), inputs[inputs.length - 1]);
    if (!batched_input) return handleTo(whole, 'variant');
    const rows = raggedRows(whole);
    return new Tensor('variant', [rows.length], rows);
  },

  RaggedTensorFromVariant([encoded], { input_ragged_rank, output_ragged_rank, Tvalues, Tsplits }) {
    const { dims, rank } = encoded;
    const raggedRank = output_ragged_rank && output_ragged_rank - rank;
    if (raggedRank < 0 || (input_ragged_rank >= 0 && input_ragged_rank !== raggedRank))
      throw invalidArgument(
        `variants of shape ${encoded.shape} and input_ragged_rank ${input_ragged_rank} cannot give output_ragged_rank ${output_ragged_rank}`,
      );
    const parts = (encoded.values as object[]).map((part, i) => {
      const isRight =
        part instanceof Ragged && part.values.dtype === Tvalues && part.splits.length === raggedRank;
      if (isRight && part.splits.every(({ dtype }) => dtype === Tsplits)) return part;
      throw invalidArgument(
        `element ${i} must be a ragged tensor of ${Tvalues}, with ${raggedRank} row splits of ${Tsplits}`,
      );
    });
    if (rank === 0) return [...parts[0].splits, parts[0].values];
    if (output_ragged_rank === 0) return joinValues(parts, Tvalues, true);
    const lengths = [
      ...dims.slice(1).map((dim, axis) => new Array<number>(sizeOf(dims.slice(0, axis + 1))).fill(dim)),
      parts.map(({ splits, values }) => (raggedRank > 0 ? splits[0].size - 1 : values.dims[0])),
      ...Array.from({ length: raggedRank }, (_, level) =>
        parts.flatMap(({ splits }) => rowLengths(intsOf(splits[level]))),
      ),
    ];
    const values = joinValues(parts, Tvalues, false);
    return [...lengths.map((level) => splitsFrom(level, Tsplits)), values];
  },

  /** An element that no gradient reached stands for zeros. */
  RaggedTensorToVariantGradient([encoded, rowSplits, shape], { Tvalues }) {
    const dims = dimsFrom(shape, Tvalues, 'dense_values_shape');
    const lengths = encoded.rank > 0 ? rowLengths(intsOf(rowSplits)) : dims;
    const parts = (encoded.values as object[]).map((part, row) =>
      part instanceof Ragged && part.values.dtype === Tvalues
        ? part.values
        : (lengths[row] ?? 1) * sizeOf(dims.slice(1)),
    );
    const size = parts.reduce<number>((sum, part) => sum + (typeof part === 'number' ? part : part.size), 0);
    if (size !== sizeOf(dims))
      throw invalidArgument(`the gradients have ${size} elements, for values of shape ${formatDims(dims)}`);
    return joinParts(Tvalues, dims, parts);
  },
};
