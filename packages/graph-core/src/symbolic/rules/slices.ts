// Ops that join tensors, cut them, or select from them by index.
import type { SliceMasks } from '@tensorweave/op-defs';
import { invalidArgument } from '@tensorweave/tensor';
import {
  ceilDivide,
  floorDivide,
  floorMod,
  isAtLeast,
  maximum,
  minimum,
  neverEqual,
  select,
  shortest,
} from '../arithmetic.js';
import { add, type Expr, subtract, toExpr } from '../expression.js';
import { type Dims, toDim } from '../facts.js';
import {
  each,
  equal,
  equalDims,
  fromEnd,
  need,
  type Rule,
  type RuleContext,
  type RuleTable,
  show,
} from '../rule.js';

function concatenated(parts: readonly Dims[], given: number): Expr[] {
  const axis = fromEnd(given, parts[0].length);
  const others = equalDims('the sizes along the other axes', ...parts.map((dims) => dims.toSpliced(axis, 1)));
  return others.toSpliced(axis, 0, add(...parts.map((dims) => dims[axis])));
}

/** The length of Python's `[from:to:step]` over `size` items, where an undefined bound is one that was left out. */
function sliceLength(size: Expr, from: Expr | undefined, to: Expr | undefined, step: number): Expr {
  const wrapped = (index: Expr): Expr => select(add(index, 1), index, add(index, size));
  // A bound that overshoots the other needs no clamp on that side, since the length is then 0 anyway.
  const [first, last, shift] = step > 0 ? [from, to, 0] : [to, from, 1];
  const start = first ? maximum(add(wrapped(first), shift), 0) : 0;
  const stop = last ? minimum(add(wrapped(last), shift), size) : size;
  return shortest(maximum(ceilDivide(shortest(subtract(stop, start)), Math.abs(step)), 0));
}

const stridedSlice: Rule<SliceMasks> = (c) => {
  const { attrs } = c;
  const [rest, begin, end, strides] = [[...c.dims(0)], c.items(1), c.items(2), c.items(3)];
  const has = (mask: number, item: number): boolean => ((mask >> item) & 1) === 1;
  const indexed = strides.filter((_, i) => !has(attrs.ellipsis_mask | attrs.new_axis_mask, i)).length;
  const dims = strides.flatMap(({ value: step }, i): (Expr | null)[] => {
    if (has(attrs.ellipsis_mask, i)) return rest.splice(0, c.dims(0).length - indexed);
    if (has(attrs.new_axis_mask, i)) return [toExpr(1)];
    const [size] = rest.splice(0, 1);
    if (has(attrs.shrink_axis_mask, i)) return [];
    const [from, to] = [
      has(attrs.begin_mask, i) ? undefined : begin[i],
      has(attrs.end_mask, i) ? undefined : end[i],
    ];
    return [step === null ? null : sliceLength(size, from, to, step)];
  });
  return [[...dims, ...rest]];
};

/** A size, or what is left if it is -1. */
const sizeOrRest = (size: Expr, rest: Expr): Expr => select(add(size, 1), size, rest);

function gathered(params: Dims, indices: Dims, axis: number, batchDims: number): Expr[] {
  const count = fromEnd(batchDims, indices.length);
  const batch = equalDims('the batch sizes', params.slice(0, count), indices.slice(0, count));
  return [...batch, ...params.slice(count, axis), ...indices.slice(count), ...params.slice(axis + 1)];
}

const variableDims = (c: RuleContext<unknown>): Dims =>
  need(c.input(0).handleData?.shapeAndType[0]?.shape.dims).map(toDim);

const gatheredNd = (params: Dims, indices: Dims): Expr[] => [
  ...indices.slice(0, -1),
  ...params.slice(need(indices.at(-1)?.value)),
];

/** The values and the indices of the `k` largest. */
const topK = (dims: Dims, k: Expr | number) => [0, 1].map(() => [...dims.slice(0, -1), k]);

/** Rows like those of input 0: as many as input `count` says, or else as the data decides. */
const segments =
  (count?: number): Rule =>
  (c) => [[count === undefined ? null : c.item(count), ...c.dims(0).slice(1)]];

export const sliceRules = (): RuleTable => ({
  Concat: (c) => [concatenated(c.allDims(1), c.int(0))],
  ConcatV2: (c) => [concatenated(c.allDims(0, -1), c.int(-1))],
  StridedSlice: stridedSlice,
  Slice: (c) => [
    c
      .items(2)
      .map((size, axis) =>
        isAtLeast(size, 0) ? size : sizeOrRest(size, subtract(c.dims(0)[axis], c.items(1)[axis])),
      ),
  ],

  Split(c) {
    const [dims, axis, count] = [c.dims(1), c.axis(0, 1), c.attrs.num_split];
    if (neverEqual(floorMod(dims[axis], count), 0))
      throw invalidArgument(`the size of the axis must be a multiple of ${count}, got ${show(dims[axis])}`);
    return c.op.tensors.map(() => dims.with(axis, floorDivide(dims[axis], count)));
  },

  SplitV(c) {
    const [dims, sizes, axis] = [c.dims(0), c.items(1), c.axis(2)];
    const hasWildcard = sizes.some(({ value }) => value === -1);
    if (sizes.every((size) => isAtLeast(size, 0)))
      equal('the size of the axis and the sum of the sizes', dims[axis], add(...sizes));
    return sizes.map((size, i) => {
      const rest = subtract(dims[axis], add(...sizes.toSpliced(i, 1)));
      return dims.with(axis, hasWildcard && size.value !== -1 ? size : sizeOrRest(size, rest));
    });
  },

  Gather: (c) => [gathered(c.dims(0), c.dims(1), 0, 0)],
  GatherV2(c) {
    // With batch dims, TensorFlow's kernel takes an axis of 0 for the first one after them.
    const batchDims = fromEnd(c.attrs.batch_dims, c.dims(1).length);
    return [gathered(c.dims(0), c.dims(1), need(c.axis(2) >= batchDims && c.axis(2)), batchDims)];
  },
  ResourceGather: (c) => [gathered(variableDims(c), c.dims(1), c.attrs.batch_dims, c.attrs.batch_dims)],
  GatherNd: (c) => [gatheredNd(c.dims(0), c.dims(1))],
  ResourceGatherNd: (c) => [gatheredNd(variableDims(c), c.dims(1))],
  ...each<Rule>(
    'ScatterNdNonAliasingAdd TensorScatterUpdate TensorScatterAdd TensorScatterSub TensorScatterMin TensorScatterMax',
    (c) => [c.dims(0)],
  ),

  OneHot: (c) => [c.dims(0).toSpliced(fromEnd(c.attrs.axis, c.dims(0).length + 1), 0, c.item(1))],
  TopK: (c) => topK(c.dims(0), c.attrs.k),
  TopKV2: (c) => topK(c.dims(0), c.item(1)),
  NthElement: (c) => [c.dims(0).slice(0, -1)],
  ...each<Rule>('LowerBound UpperBound', (c) => [c.dims(1)]),
  LookupTableFindV2(c) {
    const [key, value] = c.input(0).handleData?.shapeAndType.map(({ shape }) => need(shape.dims)) ?? [];
    return [[...c.dims(1).slice(0, c.dims(1).length - need(key).length), ...need(value)]];
  },
  Bincount: (c) => [[c.item(1)]],
  DenseBincount: (c) => [[...c.dims(0).slice(0, -1), c.item(1)]],
  ...each<Rule>('Unique UniqueWithCounts', (c) => {
    const distinct = [toDim(null)];
    return [distinct, c.dims(0), distinct];
  }),
  DynamicPartition: (c) => c.op.tensors.map(() => [null, ...c.dims(0).slice(c.dims(1).length)]),

  ...each(
    'SegmentSum SegmentProd SegmentMean SegmentMin SegmentMax SparseSegmentSum SparseSegmentMean SparseSegmentSqrtN',
    segments(),
  ),
  ...each(
    `SparseSegmentSumWithNumSegments SparseSegmentMeanWithNumSegments SparseSegmentSqrtNWithNumSegments
     SparseSegmentSumGrad SparseSegmentMeanGrad SparseSegmentSqrtNGrad`,
    segments(3),
  ),
  ...each<Rule>('UnsortedSegmentSum UnsortedSegmentProd UnsortedSegmentMin UnsortedSegmentMax', (c) => [
    [c.item(2), ...c.dims(0).slice(c.dims(1).length)],
  ]),
  SparseToDense: (c) => [c.items(1)],
});
