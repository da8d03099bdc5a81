// Lets a run name tensors as its model's format does.
import type { TargetRef, TensorRef } from '@tensorweave/runtime';
import { invalidArgument } from '@tensorweave/tensor';
import type { TensorLike } from '@tensorweave/unified-api';
import type { ModelRunOptions } from './instance.js';

/** Gives the graph's name for a tensor or op. */
export type ResolveName = (name: string, role: 'feed' | 'fetch') => string;

export function withGraphNames(
  resolve: ResolveName,
  fetches: readonly TensorRef[],
  options: ModelRunOptions = {},
): [fetches: readonly TensorRef[], options: ModelRunOptions] {
  const { feeds: given = {}, targets } = options;
  // What is no array is left for the run to refuse.
  const fetched = <Refs extends readonly TargetRef[] | undefined>(refs: Refs): Refs =>
    Array.isArray(refs)
      ? (refs.map((ref) => (typeof ref === 'string' ? resolve(ref, 'fetch') : ref)) as never)
      : refs;
  const feeds: Record<string, TensorLike> = Object.create(null);
  for (const [ref, value] of given instanceof Map ? given : Object.entries(given)) {
    const name = typeof ref === 'string' ? resolve(ref, 'feed') : ref?.name;
    if (name in feeds) throw invalidArgument(`"${name}" is fed under two of its names`);
    feeds[name] = value;
  }
  return [fetched(fetches), { ...options, feeds, targets: fetched(targets) }];
}
