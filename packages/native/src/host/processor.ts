// Which instructions the processor has (CPUID), and which registers the operating system saves for it (XGETBV).
import { Assembler, R8, RAX, RBX, RCX, RDI, RSI } from '../x86/assembler.js';
import type { System } from './system.js';

export type InstructionSetName = 'avx2' | 'avx512';

export interface ProcessorFlags {
  /** ecx of CPUID leaf 1. */
  readonly basic: number;
  /** ebx of CPUID leaf 7. */
  readonly extended: number;
  /** XCR0. */
  readonly savedState: number;
}

const BASIC = { fma: 1 << 12, osxsave: 1 << 27, avx: 1 << 28 };
const EXTENDED = { avx2: 1 << 5, avx512f: 1 << 16, avx512dq: 1 << 17, avx512vl: 1 << 31 };
const STATE = { xmmAndYmm: 0x06, masksAndZmm: 0xe0 };

const has = (flags: number, wanted: number): boolean => (flags & wanted) === wanted;

/** The widest first. */
export function instructionSetsFor({ basic, extended, savedState }: ProcessorFlags): InstructionSetName[] {
  const hasAvx2 =
    has(basic, BASIC.fma | BASIC.osxsave | BASIC.avx) &&
    has(extended, EXTENDED.avx2) &&
    has(savedState, STATE.xmmAndYmm);
  if (!hasAvx2) return [];
  const hasAvx512 =
    has(extended, EXTENDED.avx512f | EXTENDED.avx512dq | EXTENDED.avx512vl) &&
    has(savedState, STATE.masksAndZmm);
  return hasAvx512 ? ['avx512', 'avx2'] : ['avx2'];
}

/** Runs an instruction with `input` in eax and 0 in ecx. */
function query(
  system: System,
  instruction: 'cpuid' | 'xgetbv',
  input: number,
): Record<'eax' | 'ebx' | 'ecx', number> {
  const a = new Assembler(32);
  a.integer('mov', R8, RBX, true);
  a.integer('mov', RAX, RDI);
  a.immediate('mov', RCX, 0);
  a.plain(instruction);
  for (const [i, register] of [RAX, RBX, RCX].entries()) a.store({ base: RSI, offset: 4 * i }, register);
  a.integer('mov', RBX, R8, true);
  a.plain('ret');

  const address = system.map(Uint8Array.from(a.code));
  const registers = new Int32Array(3);
  system.functionAt(address, ['int', 'void *'])(input, registers);
  system.unmap(address, a.code.length);
  const [eax, ebx, ecx] = registers;
  return { eax, ebx, ecx };
}

export function processorFlags(system: System): ProcessorFlags {
  const lastLeaf = query(system, 'cpuid', 0).eax;
  const basic = query(system, 'cpuid', 1).ecx;
  return {
    basic,
    extended: lastLeaf >= 7 ? query(system, 'cpuid', 7).ebx : 0,
    // Without that flag, the instruction itself would fault.
    savedState: has(basic, BASIC.osxsave) ? query(system, 'xgetbv', 0).eax : 0,
  };
}
