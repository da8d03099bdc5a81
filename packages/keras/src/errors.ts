// The errors of a model's file.
import { type Limits, limits, TensorweaveError } from '@tensorweave/tensor';

export const dataLoss = (message: string): Error => new TensorweaveError('DATA_LOSS', message);

export const unimplemented = (message: string): Error => new TensorweaveError('UNIMPLEMENTED', message);

export function overLimit(limit: keyof Limits, what: string): Error {
  return new TensorweaveError(
    'RESOURCE_EXHAUSTED',
    `${what}, over the limit of ${limits[limit]}; setLimits({ ${limit} }) raises it`,
  );
}

const MOST_QUOTED = 80;

/** A value of the file, short enough for a message. */
export function quote(value: unknown): string {
  const text =
    JSON.stringify(value, (_, item) => (typeof item === 'bigint' ? Number(item) : item)) ?? 'nothing';
  return text.length > MOST_QUOTED ? `${text.slice(0, MOST_QUOTED)}...` : text;
}
