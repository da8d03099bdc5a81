// The dims of a quantization range.
import { type Dim, invalidArgument } from '@tensorweave/tensor';

/** The dims of the min and max for a tensor of `dims`: one range for all if `axis` is -1, else one per position. */
export function rangeDims<D extends Dim>(dims: readonly D[] | null, axis: number): D[] {
  if (axis === -1) return [];
  if (axis >= 0 && axis < (dims?.length ?? Infinity)) return [(dims?.[axis] ?? null) as D];
  throw invalidArgument(`axis must be -1 or an axis of the input, got ${axis}`);
}
