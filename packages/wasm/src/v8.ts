// Workarounds for V8, each with the versions that need it. They are harmless in other engines. They were measured on
// V8 11.3 (Node 20) and 13.6 (Node 24). Two more are only choices of instructions, both for V8 before 12:
// `repeatUnrolled` keeps its copies in separate basic blocks, since V8 would otherwise hoist all their loads and run
// out of registers; and `abs` is an `and`, since V8 would build the mask anew for each `f32x4.abs`.
import { PAGE_BYTES } from './assembler/encoding.js';
import type { FunctionBuilder } from './assembler/function-builder.js';
import { i32 } from './assembler/instructions.js';

/** Enough to bring on a collection by itself. */
const MAX_BALLAST_PAGES = 1024;
const ballasts = new WeakMap<WebAssembly.Memory, WebAssembly.Memory>();

/**
 * V8 11 to 13 do not count shared memory when they decide to collect, so dropped ones would pile up without bound.
 * Each is given an unshared twin that does count. Its pages are never touched, and take no room. Call this again after
 * the memory grows, and avoid that where you can: in V8 13, growth during a collection retains all dead memories.
 */
export function addBallast(memory: WebAssembly.Memory): void {
  const ballast = ballasts.get(memory) ?? new WebAssembly.Memory({ initial: 0, maximum: MAX_BALLAST_PAGES });
  ballasts.set(memory, ballast);
  const pagesOf = ({ buffer }: WebAssembly.Memory): number => buffer.byteLength / PAGE_BYTES;
  ballast.grow(Math.min(pagesOf(memory), MAX_BALLAST_PAGES) - pagesOf(ballast));
}

/** V8 11 to 13 tier a function up once it has run about this many bytes of code, skipped ones included. */
const TIER_UP_BYTES = 13_000_000;

/**
 * Baseline code is several times slower than optimized code, and there is no on-stack replacement. So a kernel that is
 * given a backward range of tasks does nothing that many times over, which triggers tier-up before any real work.
 */
export function emitTierUpLoop(k: FunctionBuilder, emitKernel: () => void): void {
  const [, firstTask, endTask] = k.parameters;
  k.repeat(k.max(i32.sub(firstTask, endTask), 1), emitKernel);
}

/** The length of the backward range that triggers tier-up for a kernel of this many bytes. */
export const tierUpRounds = (codeBytes: number): number => Math.ceil(TIER_UP_BYTES / codeBytes);

const PIECE_SIZE = 2 ** 16;
let aligned: Float32Array | undefined;

/** V8 11 to 13 copy into shared memory byte by byte unless both sides are aligned to 8. `start` must be even. */
export function copyIntoShared(target: Float32Array, start: number, values: Float32Array): void {
  if (values.byteOffset % 8 === 0) {
    target.set(values, start);
    return;
  }
  aligned ??= new Float32Array(PIECE_SIZE);
  for (let done = 0; done < values.length; done += PIECE_SIZE) {
    const piece = values.subarray(done, done + PIECE_SIZE);
    aligned.set(piece);
    target.set(aligned.subarray(0, piece.length), start + done);
  }
}

/** V8 11 to 13 keep a typed array of up to 64 bytes inside its object, and a loop fills one faster than a call. */
const MAX_INLINE_SIZE = 16;

export function copyOut(floats: Float32Array, start: number, size: number): Float32Array {
  // Unlike `slice`, the constructor does not clear the new memory before it fills it.
  if (size > MAX_INLINE_SIZE) return new Float32Array(floats.subarray(start, start + size));
  const copy = new Float32Array(size);
  for (let i = 0; i < size; i++) copy[i] = floats[start + i];
  return copy;
}
