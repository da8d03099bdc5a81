// The references, tensor arrays and stacks of TensorFlow 1's loops. A `flow` is a scalar whose only job is to order ops.
import { type DType, invalidArgument, Tensor, type TensorShape, TensorweaveError } from '@tensorweave/tensor';
import { defineFamily } from '../built-in.js';
import { TensorArrayResource } from '../containers/tensor-array.js';
import type { KernelTable } from '../kernel.js';
import { intsOf, requireDims, requireMinRank, requireRank, scalarOf } from '../support/operands.js';
import { scalar, vector, zeros } from '../support/results.js';
import { joinParts, rowsOf, splitRows } from '../support/rows.js';
import { concatenated } from '../support/slice.js';
import { add } from './elementwise/binary.js';

class Stack {
  readonly items: Tensor[] = [];
  isClosed = false;

  constructor(
    readonly dtype: DType,
    /** Negative for no limit. */
    readonly capacity: number,
  ) {}
}

/** These handles have shape [2], from when they were a container and a name. */
const pairHandle = (target: TensorArrayResource | Stack): Tensor =>
  new Tensor('resource', [2], [target, target]);

function opened<Target extends TensorArrayResource | Stack>(
  handle: Tensor,
  type: new (...args: never[]) => Target,
  what: string,
  dtype?: DType,
): Target {
  const target = handle.values[0];
  if (!(target instanceof type)) throw invalidArgument(`expected the handle of a ${what}`);
  if (target.isClosed) throw invalidArgument(`the ${what} has been closed`);
  if (dtype && target.dtype !== dtype)
    throw invalidArgument(`the ${what} holds ${target.dtype}, not ${dtype}`);
  return target;
}

const arrayOf = (handle: Tensor, dtype?: DType): TensorArrayResource =>
  opened(handle, TensorArrayResource, 'TensorArray', dtype);
const stackOf = (handle: Tensor, dtype?: DType): Stack => opened(handle, Stack, 'stack', dtype);

/** What joining no elements gives. */
function emptyResult(dtype: DType, rowShape: TensorShape): Tensor {
  if (rowShape.knownDims) return zeros(dtype, [0, ...rowShape.knownDims]);
  throw new TensorweaveError(
    'UNIMPLEMENTED',
    `to join no elements, their shape must be fully known, got ${rowShape}`,
  );
}

export const tf1Kernels: KernelTable = defineFamily({
  RefIdentity: ([handle]) => handle,

  RefSelect([position, ...handles]) {
    const index = scalarOf(position, 'index');
    if (index >= 0 && index < handles.length) return handles[index];
    throw invalidArgument(`index must be in [0, ${handles.length}), got ${index}`);
  },

  TensorArrayV3([count], attrs) {
    const size = scalarOf(count, 'size');
    if (size < 0) throw invalidArgument(`size must not be negative, got ${size}`);
    return [pairHandle(new TensorArrayResource(size, attrs)), scalar('float32', 0)];
  },

  TensorArrayGradV3: ([handle, flow], { source }) => [
    pairHandle(arrayOf(handle).gradient(source, add)),
    flow,
  ],
  TensorArraySizeV3: ([handle]) => scalar('int32', arrayOf(handle).size),
  TensorArrayReadV3: ([handle, index], { dtype }) => arrayOf(handle, dtype).read(scalarOf(index, 'index')),

  TensorArrayWriteV3([handle, index, value, flow]) {
    arrayOf(handle, value.dtype).write(scalarOf(index, 'index'), value);
    return flow;
  },

  TensorArrayGatherV3([handle, indices], { dtype, element_shape }) {
    const array = arrayOf(handle, dtype);
    array.narrowShape(element_shape);
    requireRank(indices, 1, 'indices');
    if (indices.size === 0) return emptyResult(dtype, element_shape);
    const elements = intsOf(indices).map((index) => array.read(index));
    for (const element of elements) requireDims(element, elements[0].dims, 'every element');
    return joinParts(dtype, [elements.length, ...elements[0].dims], elements);
  },

  TensorArrayScatterV3([handle, indices, value, flow]) {
    const array = arrayOf(handle, value.dtype);
    const rows = rowsOf(value);
    requireDims(indices, [rows.length], 'indices');
    for (const [i, index] of intsOf(indices).entries()) array.write(index, rows[i]);
    return flow;
  },

  TensorArrayConcatV3([handle], { dtype, element_shape_except0: rowShape }) {
    const array = arrayOf(handle, dtype);
    const elements = Array.from({ length: array.size }, (_, index) => array.read(index));
    const lengths = elements.map((element) => requireMinRank(element, 1, 'every element')[0]);
    if (elements.length === 0) return [emptyResult(dtype, rowShape), vector('int64', lengths)];
    rowShape.merge(elements[0].dims.slice(1));
    return [concatenated(elements, 0), vector('int64', lengths)];
  },

  TensorArraySplitV3([handle, value, lengths, flow]) {
    const array = arrayOf(handle, value.dtype);
    const parts = splitRows(value, lengths);
    array.reserve(parts.length);
    requireDims(lengths, [array.size], 'lengths');
    for (const [index, part] of parts.entries()) array.write(index, part);
    return flow;
  },

  TensorArrayCloseV3([handle]) {
    arrayOf(handle).close();
    return [];
  },

  StackV2: ([maxSize], { elem_type }) => pairHandle(new Stack(elem_type, scalarOf(maxSize, 'max_size'))),

  StackPushV2([handle, item]) {
    const { items, capacity } = stackOf(handle, item.dtype);
    if (items.length === capacity)
      throw invalidArgument(`the stack is full: it holds at most ${capacity} tensors`);
    items.push(item);
    return item;
  },

  StackPopV2([handle], { elem_type }) {
    const item = stackOf(handle, elem_type).items.pop();
    if (item) return item;
    throw invalidArgument('cannot pop from an empty stack');
  },

  StackCloseV2([handle]) {
    const stack = stackOf(handle);
    stack.isClosed = true;
    stack.items.length = 0;
    return [];
  },
});
