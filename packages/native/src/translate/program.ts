// A kernel as a list of machine instructions over any number of values, which get their registers later.
import type { Assembler, Memory, Place } from '../x86/assembler.js';

/** A virtual register. */
export class Value {
  readonly isVector: boolean;
  /** For a vector that never changes: where it is among the constants that precede the code. */
  readonly constant: Memory | undefined;
  /** How many instructions of the selected program write it, and how many operands read it. */
  writes = 0;
  reads = 0;
  /** Set by register allocation. */
  place: Place | undefined;

  constructor(isVector: boolean, constant?: Memory) {
    this.isVector = isVector;
    this.constant = constant;
  }
}

/** Some bytes of the heap. */
export interface Access {
  readonly pointer: Value;
  readonly offset: number;
  /** 0 for a prefetch, which cannot fault. */
  readonly bytes: number;
  /** One element, which stands for a vector of them. */
  readonly broadcast?: boolean;
}

export type Operand = Value | Access;

/**
 * Writes an instruction's code. The result may be in the same register as any operand. An integer may be in memory,
 * also as the result. A vector is in a register, unless `inMemory` allows otherwise. rax is free to use, and so is rdx
 * where there is no access.
 */
export type Emit = (a: Assembler, result: Place, operands: Place[]) => void;

export interface Traits {
  /** The vector operands of which any one may be in memory. */
  readonly inMemory?: readonly number[];
  /** Whether that one may be a broadcast. */
  readonly broadcasts?: boolean;
  /** A copy's result is its one operand. Loops and branches are where control flow splits or joins. */
  readonly role?: 'copy' | 'store' | 'branch' | 'loopStart' | 'loopEnd';
  /** Its integer operands could make it fault or stray, so they must not come from data. */
  readonly trustsIntegers?: boolean;
  /** Its code is shortest with the result in the register of an operand. */
  readonly isDestructive?: boolean;
}

export interface Instruction {
  readonly traits: Traits;
  result: Value | undefined;
  readonly operands: Operand[];
  readonly emit: Emit;
}

export interface Program {
  readonly parameters: readonly Value[];
  readonly instructions: readonly Instruction[];
}

export const valueIn = (operand: Operand): Value => (operand instanceof Value ? operand : operand.pointer);
export const isAccess = (operand: Operand): operand is Access => !(operand instanceof Value);
