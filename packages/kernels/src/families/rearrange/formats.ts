// Translates axes, and lists with an item per axis, from one data format to another, such as from NHWC to NCHW.
import { invalidArgument } from '@tensorweave/tensor';
import type { KernelTable } from '../../kernel.js';
import { takeAlong } from '../../support/gather.js';
import { intsOf, requireDims } from '../../support/operands.js';
import { fromNumbers } from '../../support/results.js';

function axesOf({ src_format, dst_format }: { src_format: string; dst_format: string }): string[][] {
  const [from, to] = [[...src_format], [...dst_format]];
  const isPermutation = new Set(from).size === from.length && from.toSorted().join() === to.toSorted().join();
  if (isPermutation && (from.length === 4 || from.length === 5)) return [from, to];
  throw invalidArgument(
    `the formats must order the same 4 or 5 axes, got "${src_format}" and "${dst_format}"`,
  );
}

export const rearrangeFormatKernels: KernelTable = {
  /** Like TensorFlow, this refuses no axis. */
  DataFormatDimMap([x], attrs) {
    const [from, to] = axesOf(attrs);
    return fromNumbers(
      x.dtype,
      x.dims,
      intsOf(x).map((axis) => to.indexOf(from[(axis + from.length) % from.length] ?? from.at(-1))),
    );
  },

  /** The list may leave out the batch and the channels, and its items may be pairs. */
  DataFormatVecPermute([x], attrs) {
    const formats = axesOf(attrs);
    const isSpatial = x.dims[0] === formats[0].length - 2;
    const [from, to] = formats.map((axes) => axes.filter((axis) => !isSpatial || 'DHW'.includes(axis)));
    requireDims(x, x.rank === 2 ? [from.length, 2] : [from.length]);
    return takeAlong(
      x,
      0,
      to.map((axis) => from.indexOf(axis)),
    );
  },
};
