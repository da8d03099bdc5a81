// The three products of a convolution: its output, and its gradients by the input and by the filter.
import type { Convolution } from '@tensorweave/op-defs';
import { allocate, type DType, type NumberArray } from '@tensorweave/tensor';
import type { KernelContext } from '../kernel.js';
import { addProduct, type MatrixView, matrixView, transposedView } from './matrix-product.js';
import { forEachWindow, outputPixelCount, tapCount } from './windows.js';

export interface ConvolutionJob {
  readonly dtype: DType;
  readonly geometry: Convolution;
  readonly context: KernelContext;
}

/** Adds the product of two operands, none of them empty, to `sums`. Images are channels-last. */
type Product = (job: ConvolutionJob, a: NumberArray, b: NumberArray, sums: Float64Array) => void;

export interface Convolver {
  /** From the input and the filter. */
  readonly output: Product;
  /** From the filter and the output's gradient. */
  readonly inputGradient: Product;
  /** From the input and the output's gradient. */
  readonly filterGradient: Product;
}

/** A block of patches has about this many elements, to stay in cache, and enough rows to be worth a product. */
const BLOCK_ELEMENTS = 2 ** 17;
const MIN_BLOCK_ROWS = 64;

/**
 * Some consecutive windows as the rows of a matrix, which makes a convolution a matrix product per group.
 * A row holds, for each group and then each tap, the group's channels.
 */
class PatchBlock {
  /** The output pixel of the first row. */
  first = 0;
  rows = 0;
  /** The elements in a row for one group, which is also the filter's count of rows. */
  readonly patchSize: number;
  readonly groupOutputs: number;
  readonly values: Float64Array;
  private readonly taps: number;
  private readonly capacity: number;
  /** The input pixel under each tap of each row; -1 on padding. */
  private readonly sources: Int32Array;

  constructor(private readonly job: ConvolutionJob) {
    const { channels, groups, outputChannels } = job.geometry;
    this.taps = tapCount(job.geometry);
    this.patchSize = (this.taps * channels) / groups;
    this.groupOutputs = outputChannels / groups;
    const rows = Math.max(MIN_BLOCK_ROWS, Math.floor(BLOCK_ELEMENTS / (this.taps * channels)));
    this.capacity = Math.min(rows, outputPixelCount(job.geometry));
    this.values = allocate('float64', this.capacity * this.taps * channels);
    this.sources = allocate('int32', this.capacity * this.taps).fill(-1);
  }

  /** Moves over all windows, and calls `visit` at each stop. */
  slide(visit: () => void): void {
    const last = outputPixelCount(this.job.geometry) - 1;
    forEachWindow(this.job.geometry, this.job.context, (output, count, pixels, taps) => {
      const row = this.rows++ * this.taps;
      for (let i = 0; i < count; i++) this.sources[row + taps[i]] = pixels[i];
      if (this.rows < this.capacity && output < last) return;
      visit();
      this.first += this.rows;
      this.rows = 0;
      this.sources.fill(-1);
    });
  }

  /** Fills the rows from an image. */
  gather(image: NumberArray): void {
    const { values, sources, taps } = this;
    const { channels, groups } = this.job.geometry;
    const run = channels / groups;
    for (let row = 0, to = 0; row < this.rows; row++) {
      for (let group = 0; group < groups; group++) {
        for (let tap = 0; tap < taps; tap++, to += run) {
          const from = sources[row * taps + tap] * channels + group * run;
          if (from < 0) values.fill(0, to, to + run);
          else for (let c = 0; c < run; c++) values[to + c] = image[from + c];
        }
      }
    }
  }

  /** Adds the rows to the pixels that they stand for. */
  scatter(image: Float64Array): void {
    const { values, sources, taps } = this;
    const { channels, groups } = this.job.geometry;
    const run = channels / groups;
    for (let row = 0, from = 0; row < this.rows; row++) {
      for (let group = 0; group < groups; group++) {
        for (let tap = 0; tap < taps; tap++, from += run) {
          const to = sources[row * taps + tap] * channels + group * run;
          if (to >= 0) for (let c = 0; c < run; c++) image[to + c] += values[from + c];
        }
      }
    }
  }

  patches(group: number): MatrixView<Float64Array> {
    return matrixView(this.values, group * this.patchSize, this.job.geometry.groups * this.patchSize);
  }

  /** A group's columns of a filter, or from `firstRow` on, of an output. */
  columns<Values>(values: Values, group: number, firstRow = 0): MatrixView<Values> {
    const { outputChannels } = this.job.geometry;
    return matrixView(values, firstRow * outputChannels + group * this.groupOutputs, outputChannels);
  }
}

/** Whether the input is its own matrix of patches. */
const isPointwise = ({ groups, axes }: Convolution): boolean =>
  groups === 1 && axes.every((axis) => axis.taps === 1 && axis.stride === 1 && axis.output === axis.input);

export const denseConvolver: Convolver = {
  output(job, input, filter, sums) {
    const { dtype, geometry, context } = job;
    if (isPointwise(geometry)) {
      const { channels: inner, outputChannels: columns } = geometry;
      const size = { rows: input.length / inner, inner, columns };
      const [a, b] = [matrixView(input, 0, inner), matrixView(filter, 0, columns)];
      addProduct(dtype, size, a, b, matrixView(sums, 0, columns), context);
      return;
    }
    const block = new PatchBlock(job);
    block.slide(() => {
      const size = { rows: block.rows, inner: block.patchSize, columns: block.groupOutputs };
      block.gather(input);
      for (let group = 0; group < geometry.groups; group++) {
        const outputs = block.columns(sums, group, block.first);
        addProduct(dtype, size, block.patches(group), block.columns(filter, group), outputs, context);
      }
    });
  },

  inputGradient(job, filter, gradient, sums) {
    const block = new PatchBlock(job);
    block.slide(() => {
      const size = { rows: block.rows, inner: block.groupOutputs, columns: block.patchSize };
      block.values.fill(0);
      for (let group = 0; group < job.geometry.groups; group++) {
        const outputs = block.columns(gradient, group, block.first);
        const weights = transposedView(block.columns(filter, group));
        addProduct(job.dtype, size, outputs, weights, block.patches(group), job.context);
      }
      block.scatter(sums);
    });
  },

  filterGradient(job, input, gradient, sums) {
    const block = new PatchBlock(job);
    block.slide(() => {
      const size = { rows: block.patchSize, inner: block.rows, columns: block.groupOutputs };
      block.gather(input);
      for (let group = 0; group < job.geometry.groups; group++) {
        const patches = transposedView(block.patches(group));
        const outputs = block.columns(gradient, group, block.first);
        addProduct(job.dtype, size, patches, outputs, block.columns(sums, group), job.context);
      }
    });
  },
};

/** Adds `count` products of elements that lie a step apart to sums that do. */
function addProducts(
  count: number,
  sums: Float64Array,
  to: number,
  sumStep: number,
  a: NumberArray,
  i: number,
  aStep: number,
  b: NumberArray,
  j: number,
  bStep: number,
): void {
  for (let n = 0; n < count; n++, to += sumStep, i += aStep, j += bStep) sums[to] += a[i] * b[j];
}

/** Calls `visit` for each tap of each window and each multiple, with where its channels start in the three tensors. */
function forEachTap(
  { geometry, context }: ConvolutionJob,
  visit: (inputAt: number, filterAt: number, outputAt: number, channels: number, multiplier: number) => void,
): void {
  const { channels, outputChannels } = geometry;
  const multiplier = outputChannels / channels;
  forEachWindow(geometry, context, (output, count, pixels, taps) => {
    for (let i = 0; i < count; i++) {
      for (let m = 0; m < multiplier; m++)
        visit(
          pixels[i] * channels,
          taps[i] * outputChannels + m,
          output * outputChannels + m,
          channels,
          multiplier,
        );
    }
  });
}

/**
 * With a single channel in each group, matrices would be too thin, so these loops run along the channels.
 * Output channel `c * multiplier + m` comes from input channel `c`.
 */
export const depthwiseConvolver: Convolver = {
  output: (job, input, filter, sums) =>
    forEachTap(job, (inputAt, filterAt, outputAt, channels, step) =>
      addProducts(channels, sums, outputAt, step, input, inputAt, 1, filter, filterAt, step),
    ),

  inputGradient: (job, filter, gradient, sums) =>
    forEachTap(job, (inputAt, filterAt, outputAt, channels, step) =>
      addProducts(channels, sums, inputAt, 1, gradient, outputAt, step, filter, filterAt, step),
    ),

  filterGradient: (job, input, gradient, sums) =>
    forEachTap(job, (inputAt, filterAt, outputAt, channels, step) =>
      addProducts(channels, sums, filterAt, step, input, inputAt, 1, gradient, outputAt, step),
    ),
};
