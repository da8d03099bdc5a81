// The op set: what each op takes and gives, and a kernel that computes it.
import { defineOps } from '@tensorweave/graph-core/bare';
import { createHandleData, mergeHandleData } from '@tensorweave/handle-data';
import { broadcastShape, unchangedShape, withRank } from '@tensorweave/shape-registry';
import { TensorShape } from '@tensorweave/tensor';

/** The handle data of a ref that holds an array of this shape. */
export const holding = (shape) => createHandleData([{ dtype: 'float32', shape }]);

export const opSet = defineOps({
  Input: { role: 'parameter', attrs: { dtype: 'type', shape: 'shape' } },
  Literal: { role: 'constant', attrs: { value: 'tensor' } },
  'mini::add': { inputs: ['x', 'y'], shape: broadcastShape },
  'mini::mul': { inputs: ['x', 'y'], shape: broadcastShape },
  'mini::sum': { inputs: ['x'], shape: () => [[]] },
  'mini::dot': {
    inputs: ['matrix', 'vector', 'bias?'],
    shape(c) {
      const [rows, columns] = withRank(c.input(0), 2, 'the matrix');
      c.input(1).merge([columns]);
      return [TensorShape.from([rows]).merge(c.inputs[2] ?? null)];
    },
  },
  // TensorFlow has a Size too, which means something else.
  Size: {
    inputs: ['x'],
    attrs: { axis: { type: 'int', default: 0, minimum: 0 } },
    shape(c) {
      c.input(0).dim(c.attrs.axis);
      return [[]];
    },
    value: (c) => [c.input(0).dim(c.attrs.axis)],
  },
  Zeros: { inputs: ['length'], shape: (c) => [[c.int(0) ?? null]] },
  Update: {
    inputs: ['x', 'element'],
    attrs: { index: { type: 'int', minimum: 0 } },
    shape(c) {
      withRank(c.input(1), 0, 'the element');
      if (c.attrs.index >= c.input(0).size) throw new RangeError(`there is no element ${c.attrs.index}`);
      return unchangedShape(c);
    },
  },
  Read: {
    inputs: ['ref'],
    dtype: 'float32',
    stateful: true,
    shape: (c) => [c.handleData(0).shapeAndType[0].shape],
  },
  Write: {
    inputs: ['ref', 'x'],
    dtype: 'float32',
    stateful: true,
    shape: (c) => [mergeHandleData(c.handleData(0), holding(c.input(1))).shapeAndType[0].shape],
  },
});

/** The element of `x` that is broadcast to position `i` of an array of these dims. */
function at(x, dims, i) {
  let [offset, stride, rest] = [0, 1, i];
  for (let axis = -1; axis >= -x.rank; axis--) {
    offset += ((rest % dims.at(axis)) % x.dims.at(axis)) * stride;
    stride *= x.dims.at(axis);
    rest = Math.floor(rest / dims.at(axis));
  }
  return x.values[offset];
}

const generate = (dims, element) =>
  Float32Array.from({ length: new TensorShape(dims).size }, (_, i) => element(i));
const elementwise =
  (f) =>
  ([x, y], _, dims) =>
    generate(dims, (i) => f(at(x, dims, i), at(y, dims, i)));

/** Each gives the elements of its output, whose dims it is told. The shape functions have checked the inputs. */
export const kernels = {
  'mini::add': elementwise((x, y) => x + y),
  'mini::mul': elementwise((x, y) => x * y),
  'mini::sum': ([x]) => Float32Array.of(x.values.reduce((sum, element) => sum + element, 0)),
  'mini::dot': ([matrix, { values, size }, bias], _, dims) =>
    generate(dims, (row) =>
      values.reduce(
        (sum, element, i) => sum + matrix.values[row * size + i] * element,
        bias?.values[row] ?? 0,
      ),
    ),
  Size: ([x], { axis = 0 }) => Float32Array.of(x.dims[axis]),
  Zeros: (_, __, [length]) => new Float32Array(length),
  Update: ([x, element], { index }) => x.values.with(index, element.item()),
  Read: ([ref]) => ref.content.values,
  Write([ref, x]) {
    ref.content = x;
    return x.values;
  },
};
