// The errors that readers of files share.
import { type Limits, limits, MAX_RANK, TensorweaveError } from '@tensorweave/tensor';

export function dataLoss(message: string): TensorweaveError {
  return new TensorweaveError('DATA_LOSS', message);
}

export function notFound(message: string): TensorweaveError {
  return new TensorweaveError('NOT_FOUND', message);
}

export function permissionDenied(message: string): TensorweaveError {
  return new TensorweaveError('PERMISSION_DENIED', message);
}

export function unimplemented(message: string): TensorweaveError {
  return new TensorweaveError('UNIMPLEMENTED', message);
}

export function overLimit(limit: keyof Limits, what: string): TensorweaveError {
  return new TensorweaveError(
    'RESOURCE_EXHAUSTED',
    `${what}, over the limit of ${limits[limit]}; setLimits({ ${limit} }) raises it`,
  );
}

/** Throws `RESOURCE_EXHAUSTED` if `subject` needs more bytes than the limit allows. */
export function checkBytes(limit: 'maxFileBytes' | 'maxWeightBytes', subject: string, bytes: number): void {
  if (bytes > limits[limit]) throw overLimit(limit, `${subject} takes ${bytes} bytes`);
}

const MOST_LISTED = 12;

/** `"a", "b" and 3 more`, for a message. */
export function listNames(names: Iterable<string>): string {
  const all = [...names];
  if (all.length === 0) return 'none';
  const shown = all.slice(0, MOST_LISTED).map((name) => JSON.stringify(name));
  return shown.join(', ') + (all.length > MOST_LISTED ? ` and ${all.length - MOST_LISTED} more` : '');
}

/** The dims that a file gives a tensor. */
export function checkDims(dims: readonly unknown[]): number[] {
  if (dims.length <= MAX_RANK && dims.every((dim) => Number.isSafeInteger(dim) && (dim as number) >= 0)) {
    return dims as number[];
  }
  throw dataLoss(`${JSON.stringify(dims.slice(0, MAX_RANK))} is not the shape of a tensor`);
}
