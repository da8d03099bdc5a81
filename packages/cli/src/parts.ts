// Names the tensors that a sparse, ragged or other composite value is made of.
import type { ValueSpec } from '@tensorweave/model-io';

const SPARSE_PARTS = ['indices', 'values', 'dense_shape'];

/** One name for each of the value's `tensorNames`: `x` if it is dense, and otherwise such as `x.values`. */
export function partNames(key: string, { kind, tensorNames }: ValueSpec): string[] {
  return tensorNames.map((_, i) => {
    if (kind === 'dense') return key;
    if (kind === 'sparse') return `${key}.${SPARSE_PARTS[i]}`;
    if (kind === 'ragged') return i === 0 ? `${key}.values` : `${key}.row_splits_${i - 1}`;
    return `${key}.${i}`;
  });
}
