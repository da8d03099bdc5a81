// The errors of calls to a cluster.
import type { ServiceError } from '@grpc/grpc-js';
import { ERROR_CODES, type ErrorCode, isTensorweaveError, TensorweaveError } from '@tensorweave/tensor';

/** The errors that say nothing of how far a step got. */
const INTERRUPTIONS: readonly ErrorCode[] = ['UNAVAILABLE', 'DEADLINE_EXCEEDED', 'CANCELLED', 'ABORTED'];

/** gRPC and TensorFlow number their statuses alike. */
export function statusError(code: number, message: string, options?: ErrorOptions): TensorweaveError {
  return new TensorweaveError(ERROR_CODES[code - 1] ?? 'UNKNOWN', message, options);
}

export function grpcError(cause: ServiceError): TensorweaveError {
  // grpc-js calls a stream that the other end resets CANCELLED or INTERNAL, which would read as TensorFlow's verdict.
  return /^(Call cancelled|Received RST_STREAM)/.test(cause.details)
    ? new TensorweaveError('UNAVAILABLE', `the server dropped the call (${cause.details})`, { cause })
    : statusError(cause.code, cause.details, { cause });
}

export function closedError(): TensorweaveError {
  return new TensorweaveError('FAILED_PRECONDITION', 'the session has been closed');
}

/** Says where an error happened and what to make of it. It keeps its code and its cause, such as a signal's reason. */
export function explained(where: string, error: unknown, adviceOn?: (code: ErrorCode) => string): unknown {
  if (!isTensorweaveError(error)) return error;
  const { code, message, cause } = error;
  return new TensorweaveError(code, `${where}: ${message}${adviceOn?.(code) ?? ''}`, { cause });
}

export function adviceOnConnecting(code: ErrorCode): string {
  return code === 'DEADLINE_EXCEEDED'
    ? '\nTensorFlow answers only once every task of the cluster is up.'
    : '';
}

export function adviceOnSession(code: ErrorCode): string {
  const isLost = code === 'UNAVAILABLE' || code === 'ABORTED';
  return isLost ? '\nIf a task has gone down, connect a new session once it is back.' : '';
}

export function adviceOnSentStep(code: ErrorCode): string {
  if (!INTERRUPTIONS.includes(code)) return '';
  return `\nThe step may have run in whole or in part. It was not sent again.${adviceOnSession(code)}`;
}
