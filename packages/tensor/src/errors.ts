// The one error class of all Tensorweave packages.

/** TensorFlow's status names, each at the index of its number less one. */
export const ERROR_CODES = [
  'CANCELLED',
  'UNKNOWN',
  'INVALID_ARGUMENT',
  'DEADLINE_EXCEEDED',
  'NOT_FOUND',
  'ALREADY_EXISTS',
  'PERMISSION_DENIED',
  'RESOURCE_EXHAUSTED',
  'FAILED_PRECONDITION',
  'ABORTED',
  'OUT_OF_RANGE',
  'UNIMPLEMENTED',
  'INTERNAL',
  'UNAVAILABLE',
  'DATA_LOSS',
  'UNAUTHENTICATED',
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

const ERROR_TAG = Symbol.for('tensorweave.error');

/** Every failure that Tensorweave reports. `code` is the status that TensorFlow gives for the same fault. */
export class TensorweaveError extends Error {
  override readonly name = 'TensorweaveError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }

  get [ERROR_TAG](): true {
    return true;
  }
}

/** Like `instanceof TensorweaveError`, and true also for an error from another copy of this package. */
export function isTensorweaveError(value: unknown): value is TensorweaveError {
  return typeof value === 'object' && value !== null && ERROR_TAG in value;
}

/** The most common error: `throw invalidArgument('axis must be in [-2, 2), got 5')`. */
export function invalidArgument(message: string): TensorweaveError {
  return new TensorweaveError('INVALID_ARGUMENT', message);
}

/**
 * Says where an error happened: the message becomes `where: reason`, followed by `details` if given.
 * Our own errors keep their code, and any other gets `fallback`.
 */
export function errorAt(
  where: string,
  cause: unknown,
  { details = '', fallback = 'INTERNAL' }: { details?: string; fallback?: ErrorCode } = {},
): TensorweaveError {
  const reason = cause instanceof Error ? cause.message : String(cause);
  const code = isTensorweaveError(cause) ? cause.code : fallback;
  return new TensorweaveError(code, `${where}: ${reason}${details}`, { cause });
}

/** Refuses `null` for a parameter whose default is `{}`. It is the one value that skips the default and has no properties. */
export function checkNotNull<Value>(value: Value, what = 'the options'): Value {
  if (value === null) throw invalidArgument(`${what} must be an object, got null`);
  return value;
}
