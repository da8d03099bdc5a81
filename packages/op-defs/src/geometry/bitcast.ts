// The dims of reinterpreted bytes.
import { type Dim, type DType, dtypeSize, formatDims, invalidArgument } from '@tensorweave/tensor';

/** The dims of the same bytes read as another dtype: narrower elements add a last axis, and wider ones use it up. */
export function bitcastDims<D extends Dim>(dims: readonly D[], from: DType, to: DType): readonly D[] {
  const ratio = dtypeSize(to) / dtypeSize(from);
  if (ratio <= 1) return ratio === 1 ? dims : [...dims, (1 / ratio) as D];
  const last = dims.at(-1);
  if (last === ratio || last === null) return dims.slice(0, -1);
  throw invalidArgument(
    `to read ${from} as ${to}, the last dimension must be ${ratio}, got shape ${formatDims(dims)}`,
  );
}
