// Row-sparse tensors, such as the gradient of an embedding: TensorFlow's IndexedSlices, as a form of lazy tensor.
// Whoever reads one gets the dense elements, so no gradient, graph or program has a second type to handle.
import {
  checkTensorSize,
  type Deferred,
  deferredTensor,
  isFloating,
  type NumberArray,
  type Storage,
  sizeOf,
  type Tensor,
} from '@tensorweave/tensor';
import { takeBlocks } from './move.js';
import { zeros } from './results.js';
import { combineBlocks } from './scatter.js';
import { isSparseSum, sparseRowsOf } from './sparsity.js';

export class SparseRows implements Deferred {
  #dense: Storage | undefined;

  constructor(
    readonly dims: readonly number[],
    /** Distinct, but for the last, which is -1. */
    readonly indices: readonly number[],
    /** A row for each index, with the rank of the whole. The last is what all other rows hold: one number, repeated. */
    readonly rows: Tensor,
  ) {}

  /** The element of all rows that are not listed. */
  get background(): number {
    return (this.rows.values as NumberArray)[this.rows.size - 1];
  }

  resolve(): Storage {
    if (this.#dense) return this.#dense;
    const dense = zeros(this.rows.dtype, this.dims);
    if (!Object.is(this.background, 0)) (dense.values as NumberArray).fill(this.background);
    this.#dense = combineBlocks(dense, this.indices, this.rows, 'update').values;
    return this.#dense;
  }

  /** The result of an op for which `takesSparse` holds, from its kernel's on the rows alone, if that can be had. */
  compute(op: string, inputs: readonly Tensor[], kernel: (inputs: Tensor[]) => Tensor): Tensor | undefined {
    if (op === 'Sum' || op === 'L2Loss')
      return this.background === 0 ? kernel([this.rows, ...inputs.slice(1)]) : undefined;
    const forms = inputs.map(sparseRowsOf);
    const width = this.rows.size / this.indices.length;
    if (forms.some((form) => form && form.rows.size !== form.indices.length * width)) return undefined;
    const indices = forms.every((form) => !form || form.indices === this.indices)
      ? this.indices
      : distinct(forms.flatMap((form) => form?.indices ?? []));
    const dims = [indices.length, ...this.rows.dims.slice(1)];
    const rows = kernel(forms.map((form, i) => (form ? form.#rowsAt(indices, dims) : inputs[i])));
    return isFloating(rows.dtype) ? sparseTensor(this.dims, indices, rows) : undefined;
  }

  #rowsAt(indices: readonly number[], dims: readonly number[]): Tensor {
    if (indices === this.indices) return this.rows;
    const places = placesAmong(this.indices, indices, this.indices.length - 1);
    return takeBlocks(this.rows, dims, places, sizeOf(dims.slice(1)));
  }
}

const distinct = (indices: readonly number[]): number[] => [...new Set(indices.filter((i) => i >= 0)), -1];

function placesAmong(listed: readonly number[], indices: readonly number[], otherwise: number): number[] {
  const placeOf = new Map(listed.map((index, place) => [index, place]));
  return indices.map((index) => (index >= 0 ? placeOf.get(index) : undefined) ?? otherwise);
}

function sparseTensor(dims: readonly number[], indices: readonly number[], rows: Tensor): Tensor {
  checkTensorSize(rows.dtype, sizeOf(dims));
  return deferredTensor(rows.dtype, dims, new SparseRows(dims, indices, rows));
}

/** Zeros of `dims`, with a block of `terms` added at each of `positions`, which count along the first `depth` axes. */
export function sumOfBlocks(
  dims: readonly number[],
  positions: ArrayLike<number>,
  terms: Tensor,
  depth = 1,
): Tensor {
  if (!isFloating(terms.dtype) || !isSparseSum(terms.size, sizeOf(dims)))
    return combineBlocks(zeros(terms.dtype, dims), positions, terms, 'add');
  const given = Array.from(positions);
  const indices = distinct(given);
  const rowDims = dims.map((dim, axis) => (axis === 0 ? indices.length : axis < depth ? 1 : dim));
  const rows = combineBlocks(zeros(terms.dtype, rowDims), placesAmong(indices, given, -1), terms, 'add');
  return sparseTensor(dims, indices, rows);
}
