// What the fuzzers share: damaged copies of a file, and the rule for how a reader may fail.
import { isTensorweaveError } from '@tensorweave/tensor';
import fc from 'fast-check';

/** Copies of `file` in which a few short runs of bytes are replaced. */
export function damaged(file: Uint8Array): fc.Arbitrary<Uint8Array> {
  const splice = fc.record({
    at: fc.nat(file.length),
    removed: fc.nat(4),
    added: fc.uint8Array({ maxLength: 4 }),
  });
  return fc.array(splice, { maxLength: 3 }).map((splices) => {
    const bytes = [...file];
    for (const { at, removed, added } of splices) bytes.splice(at, removed, ...added);
    return Uint8Array.from(bytes);
  });
}

/** The runtime reports an error of any other class as INTERNAL. */
export function isRefusal(error: unknown): boolean {
  return isTensorweaveError(error) && error.code !== 'INTERNAL';
}

/** False if `run` refuses with our own error. Any other is thrown. */
export function succeeds(run: () => unknown): boolean {
  try {
    run();
    return true;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return false;
  }
}
