// Helpers shared by this package's tests.
import { checkUsage } from '@tensorweave/should-use';

/** The error that `checkUsage` gives for `fn`, or `''` if everything was used. */
export function complaintAbout(fn: () => unknown): string {
  try {
    checkUsage(() => void fn());
    return '';
  } catch (error) {
    if (!String(error).includes('Object was never used')) throw error;
    return (error as Error).message;
  }
}

export const countReports = (text: string): number => text.split('Object was never used').length - 1;

/** Collects garbage and lets finalizers run. */
export async function collect(): Promise<void> {
  for (let round = 0; round < 3; round++) {
    await new Promise((resolve) => setTimeout(resolve, 1));
    globalThis.gc?.();
  }
  await new Promise((resolve) => setTimeout(resolve, 1));
}
