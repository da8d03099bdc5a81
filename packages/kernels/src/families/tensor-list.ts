// TensorLists and optionals: the values that loops and conditionals collect their results in.
import { type DType, formatDims, invalidArgument, sizeOf, Tensor, TensorShape } from '@tensorweave/tensor';
import { defineFamily } from '../built-in.js';
import { SparseVector } from '../containers/sparse-vector.js';
import { Optional, TensorList } from '../containers/variants.js';
import type { KernelTable } from '../kernel.js';
import { handleTo, targetOf } from '../resources.js';
import { intsOf, requireDims, requireMinRank, requireRank, scalarOf } from '../support/operands.js';
import { scalar, vector, zeros } from '../support/results.js';
import { joinParts, rowsOf, splitRows } from '../support/rows.js';

type Elements = readonly (Tensor | undefined)[];

const variant = (value: TensorList | Optional): Tensor => handleTo(value, 'variant');
const optionalOf = (handle: Tensor): Optional => targetOf(handle, Optional, 'an optional');

function listOf(handle: Tensor, dtype?: DType): TensorList {
  const list = targetOf(handle, TensorList, 'a TensorList');
  if (!dtype || list.dtype === dtype) return list;
  throw invalidArgument(`the list holds ${list.dtype}, not ${dtype}`);
}

function listsOf(handles: Tensor, dtype: DType): TensorList[] {
  return (handles.values as object[]).map((value) => listOf(handleTo(value, 'variant'), dtype));
}

/** An element shape is a vector with -1 for an unknown dim, or the scalar -1 for an unknown rank. */
function shapeFrom(shape: Tensor): TensorShape {
  if (shape.rank === 1) return new TensorShape(intsOf(shape));
  if (shape.rank === 0 && Number(shape.values[0]) === -1) return TensorShape.UNKNOWN;
  throw invalidArgument(`element_shape must be a vector or the scalar -1, got ${shape}`);
}

function requireElementShape(dims: readonly (number | null)[], shape: TensorShape): void {
  const wanted = shape.dims;
  if (wanted === null) return;
  let fits = dims.length === wanted.length;
  for (let axis = 0; fits && axis < dims.length; axis++) {
    fits = wanted[axis] === null || dims[axis] === null || wanted[axis] === dims[axis];
  }
  if (!fits) throw invalidArgument(`the list's elements must have shape ${shape}, got ${formatDims(dims)}`);
}

function indexFrom(index: Tensor): number {
  if (index.size === 1) return index.values[0] as number;
  throw invalidArgument(`the index must be one number, got shape ${index.shape}`);
}

function checkIndex(index: number, { elements }: TensorList): number {
  if (index >= 0 && index < elements.length) return index;
  throw invalidArgument(`index ${index} is out of range for a list of ${elements.length} elements`);
}

function countFrom(count: Tensor, what: string, least = 0): number {
  const value = scalarOf(count, what);
  if (value >= least) return value;
  throw invalidArgument(`${what} must be at least ${least}, got ${value}`);
}

/** The dims that `shape` and all of the elements that are set have in common, which must leave none unknown. */
function commonDims(
  shape: TensorShape,
  shapes: readonly (readonly number[] | undefined)[],
): readonly number[] {
  let common = shape;
  let known = common.knownDims;
  for (const dims of shapes) {
    if (!dims) continue;
    requireElementShape(dims, common);
    if (!known) [common, known] = [new TensorShape(dims), dims];
  }
  if (known) return known;
  throw invalidArgument(`no element is set, so element_shape must be fully known, got ${shape}`);
}

const dimsOfEach = (elements: Elements) => elements.map((element) => element?.dims);

/** What an element that was never set reads as. */
function unsetElement(list: TensorList, elementShape: Tensor): Tensor {
  const shape = shapeFrom(elementShape).merge(list.elementShape);
  return zeros(list.dtype, shape.knownDims ?? commonDims(shape, dimsOfEach(list.elements.toArray())));
}

function stack(list: TensorList, elements: Elements, elementShape: Tensor): Tensor {
  const dims = commonDims(shapeFrom(elementShape).merge(list.elementShape), dimsOfEach(elements));
  const size = sizeOf(dims);
  return joinParts(
    list.dtype,
    [elements.length, ...dims],
    elements.map((element) => element ?? size),
  );
}

function concat(list: TensorList, elementShape: TensorShape, leadingDims: readonly number[]): Tensor[] {
  if (elementShape.rank === 0) throw invalidArgument('scalars cannot be concatenated');
  const elements = list.elements.toArray();
  const shapes = elements.map((element) => element && requireMinRank(element, 1, 'each element'));
  for (const dims of shapes) if (dims) requireElementShape(dims, elementShape);
  const rowDims = commonDims(
    new TensorShape(elementShape.dims?.slice(1) ?? null),
    shapes.map((dims) => dims?.slice(1)),
  );
  // An element that is not set is as long as `leading_dims` says, or else as all of the others.
  const seen = new Set(shapes.flatMap((dims) => (dims ? dims[0] : [])));
  const usual = elementShape.dim(0) ?? (seen.size === 1 ? [...seen][0] : undefined);
  const lengths = shapes.map((dims, i) => {
    const length = dims?.[0] ?? leadingDims[i] ?? usual;
    if (length !== undefined && length >= 0) return length;
    throw invalidArgument(`element ${i} is not set, and leading_dims does not give its length`);
  });
  const total = lengths.reduce((sum, length) => sum + length, 0);
  const parts = elements.map((element, i) => element ?? lengths[i] * sizeOf(rowDims));
  return [joinParts(list.dtype, [total, ...rowDims], parts), vector('int64', lengths)];
}

function pushed(list: TensorList, element: Tensor): TensorList {
  const { length } = list.elements;
  requireElementShape(element.dims, list.elementShape);
  if (list.capacity !== -1 && length >= list.capacity) {
    throw invalidArgument(`the list is full: it holds at most ${list.capacity} elements`);
  }
  return list.withElements(list.elements.resized(length + 1).with(length, element));
}

/** The list with row `i` of `x` at `indices[i]`. It grows as needed, up to `limit`. */
function scattered(list: TensorList, x: Tensor, indices: Tensor, limit = Number.POSITIVE_INFINITY): Tensor {
  const rows = rowsOf(x);
  if (indices.size !== rows.length) {
    throw invalidArgument(`there must be an index for each of the ${rows.length} rows, got ${indices.size}`);
  }
  let { elements } = list;
  for (const [i, index] of intsOf(indices).entries()) {
    if (index < 0 || index >= limit)
      throw invalidArgument(`indices[${i}] = ${index} is not in [0, ${limit})`);
    if (index >= elements.length) elements = elements.resized(index + 1);
    elements = elements.with(index, rows[i]);
  }
  return variant(list.withElements(elements));
}

/** A list of holes, for the rows of `x`. */
function listForRows(x: Tensor, elementShape: Tensor, length: number): TensorList {
  const shape = shapeFrom(elementShape);
  requireElementShape(requireMinRank(x, 1, 'the tensor').slice(1), shape);
  return new TensorList(x.dtype, shape, SparseVector.ofHoles(length));
}

export const tensorListKernels: KernelTable = defineFamily({
  EmptyTensorList([shape, max], { element_dtype }) {
    const capacity = scalarOf(max, 'max_num_elements');
    return variant(new TensorList(element_dtype, shapeFrom(shape), SparseVector.ofHoles(0), capacity));
  },

  TensorListReserve([shape, count], { element_dtype }) {
    const elements = SparseVector.ofHoles<Tensor>(countFrom(count, 'num_elements'));
    return variant(new TensorList(element_dtype, shapeFrom(shape), elements));
  },

  TensorListFromTensor: ([x, shape]) =>
    variant(listForRows(x, shape, 0).withElements(SparseVector.from(rowsOf(x)))),

  TensorListSplit([x, elementShape, lengths]) {
    const shape = shapeFrom(elementShape);
    requireElementShape([null, ...requireMinRank(x, 1, 'the tensor').slice(1)], shape);
    return variant(new TensorList(x.dtype, shape, SparseVector.from(splitRows(x, lengths))));
  },

  TensorListScatter: ([x, indices, shape]) => scattered(listForRows(x, shape, 0), x, indices),

  TensorListScatterV2([x, indices, shape, count]) {
    const length = countFrom(count, 'num_elements', -1);
    return scattered(listForRows(x, shape, Math.max(length, 0)), x, indices, length < 0 ? undefined : length);
  },

  TensorListScatterIntoExistingList([handle, x, indices]) {
    requireRank(indices, 1, 'indices');
    return scattered(listOf(handle, x.dtype), x, indices);
  },

  TensorListLength: ([handle]) => scalar('int32', listOf(handle).elements.length),

  TensorListElementShape([handle], { shape_type }) {
    const dims = listOf(handle).elementShape.dims?.map((dim) => dim ?? -1);
    return dims ? vector(shape_type, dims) : scalar(shape_type, -1);
  },

  TensorListResize([handle, size]) {
    const list = listOf(handle);
    return variant(list.withElements(list.elements.resized(countFrom(size, 'size'))));
  },

  TensorListGetItem([handle, index, shape], { element_dtype }) {
    const list = listOf(handle, element_dtype);
    return list.elements.at(checkIndex(indexFrom(index), list)) ?? unsetElement(list, shape);
  },

  TensorListSetItem([handle, position, item], { resize_if_index_out_of_bounds: mayGrow }) {
    const list = listOf(handle, item.dtype);
    const index = indexFrom(position);
    requireElementShape(item.dims, list.elementShape);
    const { elements } = list;
    if (mayGrow && index >= elements.length) {
      return variant(list.withElements(elements.resized(index + 1).with(index, item)));
    }
    return variant(list.withElements(elements.with(checkIndex(index, list), item)));
  },

  TensorListPushBack: ([handle, x]) => variant(pushed(listOf(handle, x.dtype), x)),

  TensorListPushBackBatch([handles, x]) {
    const [count] = requireRank(handles, 1, 'input_handles');
    const rows = rowsOf(x);
    if (rows.length !== count) throw invalidArgument(`${count} lists need ${count} rows, got ${rows.length}`);
    const lists = listsOf(handles, x.dtype).map((list, i) => pushed(list, rows[i]));
    return new Tensor('variant', handles.dims, lists);
  },

  TensorListPopBack([handle, shape], { element_dtype }) {
    const list = listOf(handle, element_dtype);
    const last = list.elements.length - 1;
    if (last < 0) throw invalidArgument('cannot pop from an empty list');
    const element =
      list.elements.at(last) ?? zeros(list.dtype, commonDims(shapeFrom(shape).merge(list.elementShape), []));
    return [variant(list.withElements(list.elements.resized(last))), element];
  },

  TensorListStack([handle, shape], { element_dtype, num_elements }) {
    const list = listOf(handle, element_dtype);
    if (num_elements !== -1 && num_elements !== list.elements.length) {
      throw invalidArgument(`expected a list of ${num_elements} elements, got ${list.elements.length}`);
    }
    return stack(list, list.elements.toArray(), shape);
  },

  TensorListGather([handle, indices, shape], { element_dtype }) {
    const list = listOf(handle, element_dtype);
    const elements = intsOf(indices).map((index) => list.elements.at(checkIndex(index, list)));
    return stack(list, elements, shape);
  },

  TensorListConcat([handle], { element_dtype, element_shape }) {
    const list = listOf(handle, element_dtype);
    return concat(list, element_shape.merge(list.elementShape), []);
  },

  TensorListConcatV2([handle, shape, leadingDims], { element_dtype }) {
    const list = listOf(handle, element_dtype);
    return concat(list, shapeFrom(shape).merge(list.elementShape), intsOf(leadingDims));
  },

  TensorListConcatLists([a, b], { element_dtype }) {
    requireDims(b, a.dims, 'input_b');
    const tails = listsOf(b, element_dtype);
    const lists = listsOf(a, element_dtype).map((head, i) => {
      const { elementShape, elements } = tails[i];
      if (!head.elementShape.equals(elementShape)) {
        throw invalidArgument(
          `element shapes must be the same, got ${head.elementShape} and ${elementShape}`,
        );
      }
      return head.withElements(SparseVector.from(head.elements.toArray().concat(elements.toArray())));
    });
    return new Tensor('variant', a.dims, lists);
  },

  OptionalNone: () => variant(new Optional(undefined)),
  OptionalFromValue: (components) => variant(new Optional([...components])),
  OptionalHasValue: ([handle]) => scalar('bool', Number(optionalOf(handle).components !== undefined)),

  OptionalGetValue([handle], { output_types, output_shapes }) {
    const { components } = optionalOf(handle);
    if (!components) throw invalidArgument('the optional has no value');
    const fits = ({ dtype, shape }: Tensor, i: number): boolean =>
      dtype === output_types[i] && shape.isCompatibleWith(output_shapes[i] ?? null);
    if (components.length === output_types.length && components.every(fits)) return components;
    const expected = output_types.map((dtype, i) => `${dtype}${output_shapes[i]}`);
    const held = components.map(({ dtype, shape }) => `${dtype}${shape}`);
    throw invalidArgument(`expected an optional of (${expected.join(', ')}), got (${held.join(', ')})`);
  },

  // It stands in for an output of the branch that did not run, and nothing reads its elements.
  FakeParam: (_, { dtype, shape }) => zeros(dtype, shape.dims?.map((dim) => dim ?? 0) ?? []),
});
