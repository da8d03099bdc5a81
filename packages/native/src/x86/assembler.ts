// Encodes x86-64 instructions: the legacy ones for general registers, and vector ones with a VEX or an EVEX prefix.
import { FORMS, type Form, IMMEDIATE_OPCODES, INTEGER_OPCODES, type Mnemonic } from './forms.js';

export const [RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
export const [R10, R11, R12, R13, R14, R15] = [10, 11, 12, 13, 14, 15];

/** `[base + index + offset]`. With no base, `offset` counts from the start of the code. */
export interface Memory {
  readonly base?: number;
  readonly index?: number;
  readonly offset: number;
  /** One 32-bit element stands for a whole vector. Only EVEX can say that. */
  readonly broadcast?: boolean;
}

/** A register by its number, or memory. The instruction says which kind of register it is. */
export type Place = number | Memory;

export interface VectorOptions {
  readonly immediate?: number | undefined;
  /** The size of the vectors, where it is less than the assembler's. */
  readonly bytes?: number;
  /** The mask register that says which lanes are written. */
  readonly mask?: number;
}

/** A position in the code. Jumps to it may come before it is placed. */
export class Label {
  position: number | undefined;
  /** Where each of the jumps that wait for it ends. */
  readonly jumps: number[] = [];
}

const bit = (value: number | undefined, position: number): number => ((value ?? 0) >> position) & 1;
const isByte = (value: number): boolean => value >= -128 && value < 128;

/** The bits that extend ModRM.rm or the SIB byte, as REX.X and REX.B. */
const extensionBits = (rm: Place): number =>
  typeof rm === 'number' ? (bit(rm, 4) << 1) | bit(rm, 3) : (bit(rm.index, 3) << 1) | bit(rm.base, 3);

export class Assembler {
  readonly code: number[] = [];
  /** With 64, vector instructions get EVEX prefixes and 32 registers. With 32, they get VEX prefixes and 16. */
  readonly vectorBytes: number;

  constructor(vectorBytes: number) {
    this.vectorBytes = vectorBytes;
  }

  /** Operands are in Intel's order, with the result first. */
  vector(mnemonic: Mnemonic, operands: readonly Place[], options: VectorOptions = {}): void {
    const form: Form = FORMS[mnemonic];
    const { immediate, bytes = this.vectorBytes, mask = 0 } = options;
    const ordered = form.isStore ? operands.toReversed() : operands;
    const first = ordered[0] as number;
    const rm = ordered[ordered.length - 1];
    const reg = form.extension ?? first;
    const vvvv = form.extension !== undefined ? first : ordered.length > 2 ? (ordered[1] as number) : 0;
    const inverted = (~((bit(reg, 3) << 2) | extensionBits(rm)) & 7) << 5;
    const middle = ((~vvvv & 15) << 3) | form.prefix;
    const length = Math.log2(bytes / 16);
    let scale = 1;

    if ((form.only ?? (this.vectorBytes === 64 ? 'evex' : 'vex')) === 'evex') {
      const broadcast = typeof rm !== 'number' && rm.broadcast === true;
      this.code.push(
        0x62,
        inverted | (bit(~reg, 4) << 4) | form.map,
        (form.isDouble ? 0x80 : 0) | middle | 4,
        (length << 5) | (broadcast ? 0x10 : 0) | (bit(~vvvv, 4) << 3) | mask,
      );
      scale = broadcast ? 4 : form.memoryBytes === 'half' ? bytes / 2 : (form.memoryBytes ?? bytes);
    } else if (form.map === 1 && extensionBits(rm) === 0) {
      this.code.push(0xc5, (inverted & 0x80) | middle | (length << 2));
    } else {
      this.code.push(0xc4, inverted | form.map, middle | (length << 2));
    }
    this.code.push(form.opcode);
    this.#modRm(reg, rm, immediate === undefined ? 0 : 1, scale);
    if (immediate !== undefined) this.code.push(immediate);
  }

  /** On 32 bits, which clears the upper half of a register, unless `isWide`. */
  integer(name: keyof typeof INTEGER_OPCODES, register: number, rm: Place, isWide = false): void {
    this.#legacy(INTEGER_OPCODES[name], register, rm, isWide);
  }

  immediate(name: keyof typeof IMMEDIATE_OPCODES, rm: Place, value: number, isWide = false): void {
    const [opcode, extension] = IMMEDIATE_OPCODES[name];
    const isShort = opcode === 0xc1 || (opcode === 0x81 && isByte(value));
    this.#legacy([opcode === 0x81 && isShort ? 0x83 : opcode], extension, rm, isWide, isShort ? 1 : 4);
    if (isShort) this.code.push(value & 0xff);
    else this.#int32(value);
  }

  store(target: Memory, register: number, isWide = false): void {
    this.#legacy([0x89], register, target, isWide);
  }

  /** `register = rm * value` */
  multiply(register: number, rm: Place, value: number): void {
    this.#legacy([0x69], register, rm, false, 4);
    this.#int32(value);
  }

  /** Divides edx:eax, without signs, and leaves the quotient in eax. */
  divide(rm: Place): void {
    this.#legacy([0xf7], 6, rm);
  }

  moveIf(condition: number, register: number, rm: Place): void {
    this.#legacy([0x0f, 0x40 | condition], register, rm);
  }

  prefetch(memory: Memory): void {
    this.#legacy([0x0f, 0x18], 2, memory);
  }

  call(register: number): void {
    this.#legacy([0xff], 2, register);
  }

  push(register: number): void {
    this.#legacy([0xff], 6, register);
  }

  pop(register: number): void {
    this.#legacy([0x8f], 0, register);
  }

  plain(name: keyof typeof PLAIN): void {
    this.code.push(...PLAIN[name]);
  }

  jump(label: Label, condition?: number): void {
    if (condition === undefined) this.code.push(0xe9);
    else this.code.push(0x0f, 0x80 | condition);
    const end = this.code.length + 4;
    this.#int32((label.position ?? end) - end);
    if (label.position === undefined) label.jumps.push(end);
  }

  place(label: Label): void {
    label.position = this.code.length;
    for (const end of label.jumps) this.#int32(label.position - end, end - 4);
  }

  #legacy(opcode: readonly number[], reg: number, rm: Place, isWide = false, trailingBytes = 0): void {
    const rex = (isWide ? 8 : 0) | (bit(reg, 3) << 2) | extensionBits(rm);
    if (rex !== 0) this.code.push(0x40 | rex);
    this.code.push(...opcode);
    this.#modRm(reg, rm, trailingBytes, 1);
  }

  /** `scale` is what a one-byte displacement counts in. */
  #modRm(reg: number, rm: Place, trailingBytes: number, scale: number): void {
    const field = (reg & 7) << 3;
    if (typeof rm === 'number') {
      this.code.push(0xc0 | field | (rm & 7));
      return;
    }
    const { base, index, offset } = rm;
    if (base === undefined) {
      this.code.push(field | 5);
      this.#int32(offset - (this.code.length + 4 + trailingBytes));
      return;
    }
    // With no displacement, rbp and r13 would mean rip. As ModRM.rm, rsp and r12 mean that a SIB byte follows.
    const mode =
      offset === 0 && (base & 7) !== RBP ? 0 : offset % scale === 0 && isByte(offset / scale) ? 1 : 2;
    if (index === undefined && (base & 7) !== RSP) this.code.push((mode << 6) | field | (base & 7));
    else this.code.push((mode << 6) | field | 4, (((index ?? RSP) & 7) << 3) | (base & 7));
    if (mode === 1) this.code.push((offset / scale) & 0xff);
    if (mode === 2) this.#int32(offset);
  }

  #int32(value: number, at = this.code.length): void {
    for (let i = 0; i < 4; i++) this.code[at + i] = (value >> (8 * i)) & 0xff;
  }
}

const PLAIN = {
  ret: [0xc3],
  cpuid: [0x0f, 0xa2],
  xgetbv: [0x0f, 0x01, 0xd0],
  vzeroupper: [0xc5, 0xf8, 0x77],
};
