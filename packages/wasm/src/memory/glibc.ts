// glibc hands freed memory back to the system once it adds up to twice the largest block that it has seen freed, so a
// loop over large tensors faults their pages in again and again. That is half the time of a call with a result of 4 MB,
// and 0.35 ms for each 224×224 image. Letting it free one block of nearly its 32 MiB limit, which is never touched, ends
// that. Other allocators take no notice.

const LARGE_SIZE = 2 ** 16;
const LARGE_RUNS_IN_A_STREAM = 8;
let largeRuns = 0;

/** To be called for each run, with the size of the largest tensor that it takes or gives. */
export function keepFreedMemoryMapped(size: number): void {
  if (size >= LARGE_SIZE && ++largeRuns === LARGE_RUNS_IN_A_STREAM) void new ArrayBuffer(31 * 2 ** 20);
}
