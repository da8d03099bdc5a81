// The values that a variant tensor holds: lists, optionals and ragged tensors. All are immutable.
import { checkTensorSize, type DType, invalidArgument, Tensor, type TensorShape } from '@tensorweave/tensor';
import type { ElementwiseKernel } from '../support/elementwise.js';
import { requireDims } from '../support/operands.js';
import { zeros } from '../support/results.js';
import type { SparseVector } from './sparse-vector.js';

/** Tensors of one dtype. An element that was never set is a hole, and reads as zeros. */
export class TensorList {
  constructor(
    readonly dtype: DType,
    readonly elementShape: TensorShape,
    readonly elements: SparseVector<Tensor>,
    /** The most elements that may be pushed; -1 for any number. */
    readonly capacity = -1,
  ) {
    checkTensorSize('variant', elements.length);
  }

  withElements(elements: SparseVector<Tensor>): TensorList {
    return new TensorList(this.dtype, this.elementShape, elements, this.capacity);
  }
}

/** Some tensors, or none. */
export class Optional {
  constructor(readonly components: readonly Tensor[] | undefined) {}
}

/** A ragged tensor: the row splits of each ragged axis, outermost first, and the values. */
export class Ragged {
  constructor(
    readonly splits: readonly Tensor[],
    readonly values: Tensor,
  ) {}
}

/** An element of a variant tensor that nothing was put in is none of these, and counts as zero. */
const isSet = (value: unknown): boolean =>
  value instanceof TensorList || value instanceof Optional || value instanceof Ragged;

/** Zeros; for a variant tensor, lists and optionals like its own with zeros in place of their tensors. */
export function zerosLike(x: Tensor): Tensor {
  if (x.dtype !== 'variant') return zeros(x.dtype, x.dims);
  const values = (x.values as object[]).map((value) => {
    if (value instanceof TensorList) return value.withElements(value.elements.map(zerosLike));
    if (value instanceof Ragged) return new Ragged(value.splits, zerosLike(value.values));
    return value instanceof Optional ? new Optional(value.components?.map(zerosLike)) : value;
  });
  return new Tensor('variant', x.dims, values);
}

type Add = (a: Tensor, b: Tensor) => Tensor;

function addLists(a: TensorList, b: TensorList, add: Add): TensorList {
  if (a.dtype !== b.dtype || a.elements.length !== b.elements.length) {
    const [left, right] = [a, b].map((list) => `${list.elements.length} ${list.dtype} tensors`);
    throw invalidArgument(`cannot add a list of ${left} and a list of ${right}`);
  }
  return new TensorList(a.dtype, a.elementShape.merge(b.elementShape), a.elements.combine(b.elements, add));
}

function addOptionals({ components: a }: Optional, { components: b }: Optional, add: Add): Optional {
  if (a?.length === b?.length) return new Optional(b && a?.map((component, i) => add(component, b[i])));
  throw invalidArgument(`cannot add optionals of ${a?.length ?? 'no'} and ${b?.length ?? 'no'} tensors`);
}

/** Adds lists, or optionals, tensor by tensor. `addNumbers` adds two numeric tensors of one dtype and shape. */
export function addVariants(a: Tensor, b: Tensor, addNumbers: ElementwiseKernel): Tensor {
  const add: Add = (x, y) => {
    if (x.dtype !== y.dtype) throw invalidArgument(`cannot add ${x.dtype} and ${y.dtype}`);
    requireDims(y, x.dims, 'each tensor to be added');
    if (x.dtype !== 'variant') return addNumbers([x, y]);
    const sums = (x.values as object[]).map((left, i) => {
      const right = y.values[i] as object;
      if (!isSet(left) || !isSet(right)) return isSet(left) ? left : right;
      if (left instanceof TensorList && right instanceof TensorList) return addLists(left, right, add);
      if (left instanceof Optional && right instanceof Optional) return addOptionals(left, right, add);
      if (left instanceof Ragged && right instanceof Ragged)
        return new Ragged(left.splits, add(left.values, right.values));
      throw invalidArgument('variants can be added only if both are lists, optionals or ragged tensors');
    });
    return new Tensor('variant', x.dims, sums);
  };
  return add(a, b);
}
