// How kernels are called, and which registers they set aside.
import {
  Assembler,
  R8,
  R9,
  R10,
  R11,
  R12,
  R13,
  R14,
  R15,
  RAX,
  RBP,
  RBX,
  RCX,
  RDI,
  RDX,
  RSI,
  RSP,
} from './assembler.js';

/** Holds the address of the memory. Every access is `[HEAP + 32-bit register + offset]`. */
export const HEAP = R15;
/** What a kernel is given: its three parameters, and the size of the memory. It leaves a status in eax. */
export const PARAMETERS = [RDI, RSI, RDX];
export const HEAP_BYTES = R8;
export const STATUS = { done: 0, outOfBounds: 1 };

/** rax and rdx are not among them: they are for the code of single instructions, and division needs both. */
export const ALLOCATABLE = [RBX, RCX, RSI, RDI, RBP, R8, R9, R10, R11, R12, R13, R14];
/** The one mask register in use, which never lives past the instruction that it is set for. */
export const MASK = 1;

export const STACK_ALIGNMENT = 64;
const CALLEE_SAVED = [RBX, RBP, R12, R13, R14, R15];

/**
 * `enter(argumentsAddress, firstTask, endTask, heap, heapBytes, kernel)`, under the System V calling convention.
 * It calls the kernel on an aligned stack, and lets it use every register.
 */
export function trampoline(): Uint8Array {
  const a = new Assembler(32);
  const savedStack = { base: RSP, offset: 0 };
  for (const register of CALLEE_SAVED) a.push(register);
  a.integer('mov', RAX, RSP, true);
  a.immediate('sub', RSP, 8, true);
  a.immediate('and', RSP, -STACK_ALIGNMENT, true);
  a.store(savedStack, RAX, true);
  a.integer('mov', HEAP, RCX, true);
  a.call(R9);
  // Otherwise the host's SSE code would be slow from here on.
  a.plain('vzeroupper');
  a.integer('mov', RSP, savedStack, true);
  for (const register of CALLEE_SAVED.toReversed()) a.pop(register);
  a.plain('ret');
  return Uint8Array.from(a.code);
}
