// Ops that reduce groups of rows.
import type { Dim } from '@tensorweave/tensor';
import { countInput } from '../common.js';
import type { InferenceContext } from '../context.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { concatDims, dimsAfter, withMinRank, withRank } from '../vocabulary.js';

/** `count` rows like those of input 0, which the next `lists` inputs, vectors of one length, put in groups. */
function groupedRows(c: InferenceContext<unknown>, lists: 1 | 2, count: Dim): Dim[] | null {
  withRank(c.input(1).merge(c.input(lists)), 1, 'segment_ids');
  return concatDims([count], withMinRank(c.input(0), 1, 'data')?.slice(1));
}

const sorted: ShapeFunction<unknown> = (c) => [groupedRows(c, 1, null)];
const sparse: ShapeFunction<unknown> = (c) => [groupedRows(c, 2, null)];
const sparseWithCount: ShapeFunction<unknown> = (c) => [
  groupedRows(c, 2, countInput(c, 3, 'the number of rows')),
];
const sparseGradient: ShapeFunction<unknown> = (c) => {
  withRank(c.input(3), 0, 'dense_output_dim0');
  return [groupedRows(c, 2, null), [null]];
};

export const unsorted: ShapeFunction<unknown> = (c) => [
  concatDims([countInput(c, 2, 'num_segments')], dimsAfter(c.input(0), c.input(1), 'data')),
];

export const segmentShapes: ShapeTable = {
  SegmentSum: sorted,
  SegmentProd: sorted,
  SegmentMean: sorted,
  SegmentMin: sorted,
  SegmentMax: sorted,
  UnsortedSegmentSum: unsorted,
  UnsortedSegmentProd: unsorted,
  UnsortedSegmentMin: unsorted,
  UnsortedSegmentMax: unsorted,
  SparseSegmentSum: sparse,
  SparseSegmentMean: sparse,
  SparseSegmentSqrtN: sparse,
  SparseSegmentSumWithNumSegments: sparseWithCount,
  SparseSegmentMeanWithNumSegments: sparseWithCount,
  SparseSegmentSqrtNWithNumSegments: sparseWithCount,
  SparseSegmentSumGrad: sparseWithCount,
  SparseSegmentMeanGrad: sparseWithCount,
  SparseSegmentSqrtNGrad: sparseWithCount,
  SparseSegmentSumGradV2: sparseGradient,
  SparseSegmentMeanGradV2: sparseGradient,
  SparseSegmentSqrtNGradV2: sparseGradient,
};
