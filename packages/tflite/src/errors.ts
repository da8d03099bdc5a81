// The errors of a file that cannot be converted.
import { type Limits, limits, TensorweaveError } from '@tensorweave/tensor';

export const corrupt = (reason: string): Error =>
  new TensorweaveError('DATA_LOSS', `the file is truncated or corrupt: ${reason}`);

export const unsupported = (what: string): Error =>
  new TensorweaveError('UNIMPLEMENTED', `${what} is not supported`);

export const overLimit = (limit: keyof Limits, what: string): Error =>
  new TensorweaveError(
    'RESOURCE_EXHAUSTED',
    `${what}, over the limit of ${limits[limit]}; setLimits({ ${limit} }) raises it`,
  );

/** An item that the file refers to by its index. */
export function itemAt<Item>(items: readonly Item[], index: number, kind: string): Item {
  if (index >= 0 && index < items.length) return items[index];
  throw corrupt(`it refers to ${kind} ${index}, and has ${items.length}`);
}
