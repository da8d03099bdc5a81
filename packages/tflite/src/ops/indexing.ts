// Gathers, scatters, searches and segments.
import type { OpName } from '@tensorweave/op-defs';
import { held } from '../convert/operands.js';
import { moving, type Rule, type Rules, rule, same } from '../convert/rule.js';
import { float32, int32, vectorOf } from '../file/flatbuffer.js';
import { int } from '../graph/builder.js';
import { castTo } from '../graph/quantization.js';

const unsortedSegments = (op: OpName): Rule =>
  rule([op], (b, x) => b.op(op, [x.real(0), x.real(1), x.scalar(2)]));

export const INDEXING: Rules = {
  BUCKETIZE: rule(['Bucketize'], (b, x) =>
    b.op('Bucketize', [x.real(0)], x.options({ boundaries: vectorOf(float32) })),
  ),
  EMBEDDING_LOOKUP: rule(['GatherV2'], (b, x) => held(b.op('GatherV2', [x.copied(1), x.real(0), int(0)]))),
  GATHER: rule(['GatherV2'], (b, x) => {
    const { axis, batchDims } = x.options({ axis: int32, batchDims: int32 });
    return held(b.op('GatherV2', [x.copied(0), x.real(1), int(axis)], { batch_dims: batchDims }));
  }),
  GATHER_ND: moving('GatherNd'),
  ONE_HOT: rule(['OneHot'], (b, x) =>
    b.op('OneHot', [x.real(0), x.scalar(1), x.scalar(2), x.scalar(3)], x.options({ axis: int32 })),
  ),
  SCATTER_ND: same('ScatterNd'),
  SEGMENT_SUM: same('SegmentSum'),
  SPARSE_TO_DENSE: rule(['SparseToDense'], (b, x) => {
    const indices = x.real(0);
    const shape = castTo(b, x.real(1), x.info(0).dtype);
    return b.op('SparseToDense', [indices, shape, x.real(2), x.scalar(3)], { validate_indices: false });
  }),
  TOPK_V2: rule(['TopKV2'], (b, x) => {
    const [values, indices] = b.ops('TopKV2', [x.copied(0), castTo(b, x.scalar(1), 'int32')]);
    return [held(values), x.fromStored(indices, 1)];
  }),
  UNIQUE: rule(['Unique'], (b, x) =>
    b.ops('Unique', [x.copied(0)], { out_idx: x.outputInfo(1).dtype }).map(held),
  ),
  UNSORTED_SEGMENT_MAX: unsortedSegments('UnsortedSegmentMax'),
  UNSORTED_SEGMENT_MIN: unsortedSegments('UnsortedSegmentMin'),
  UNSORTED_SEGMENT_PROD: unsortedSegments('UnsortedSegmentProd'),
  UNSORTED_SEGMENT_SUM: unsortedSegments('UnsortedSegmentSum'),
  WHERE: same('Where'),
};
