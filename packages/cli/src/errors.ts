// How the command fails: its exit statuses, and errors as plain messages.
import { getSystemErrorMap } from 'node:util';
import { isTensorweaveError, TensorweaveError } from '@tensorweave/tensor';

export const EXIT = { success: 0, failure: 1, wrongCall: 2 } as const;

/** A call that is wrong whatever the files hold. */
export class UsageError extends Error {}

export function notFound(message: string): TensorweaveError {
  return new TensorweaveError('NOT_FOUND', message);
}

/** Runs a file operation. Its failure reads `cannot read x.npy: no such file or directory`. */
export async function accessing<Result>(action: string, access: () => Promise<Result>): Promise<Result> {
  try {
    return await access();
  } catch (cause) {
    const reason = getSystemErrorMap().get((cause as NodeJS.ErrnoException).errno ?? 0)?.[1];
    throw new TensorweaveError('FAILED_PRECONDITION', `cannot ${action}: ${reason ?? messageOf(cause)}`, {
      cause,
    });
  }
}

/** Where the library's advice names an option of a function, ours names a flag. */
export function messageOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error))
    .replace('as { tags }', 'with --tags')
    .replace(/\{ followAssetLinks: true \}|followAssetLinks/, '--follow-asset-links');
}

export function explain(error: unknown, withStack: boolean): string {
  if (withStack && error instanceof Error && error.stack) return error.stack;
  if (error instanceof UsageError || isTensorweaveError(error)) return messageOf(error);
  return `${messageOf(error)}\nThis is a fault in Tensorweave. Set TENSORWEAVE_DEBUG=1 to see where it happened.`;
}

/** For a fact that is good to have, where a fault in the model is for `check` to report. */
export function unlessInvalid<Result>(find: () => Result): Result | undefined {
  try {
    return find();
  } catch (error) {
    if (isTensorweaveError(error)) return undefined;
    throw error;
  }
}
