// Translates a kernel from WebAssembly's stack code to x86-64.
import type { FunctionDefinition, InstructionSet } from '@tensorweave/wasm';
import { Assembler } from '../x86/assembler.js';
import { emitProgram } from './emit.js';
import { treesOf } from './rules.js';
import { Selector } from './selector.js';
import { foldLoads, propagateConstants } from './simplify.js';

/** Constants and then code, which runs at any address that is aligned for vectors. */
export interface MachineCode {
  readonly bytes: Uint8Array;
  /** Where the code starts. */
  readonly entry: number;
}

export function translate(
  definition: FunctionDefinition,
  { lanes, registers }: Pick<InstructionSet, 'lanes' | 'registers'>,
): MachineCode {
  const s = new Selector(definition, lanes);
  for (const statement of treesOf(definition.body)) statement.kind.select(s, statement);
  const program = foldLoads(propagateConstants(s.finish()), s.hasEvex);

  const a = new Assembler(s.vectorBytes);
  for (const byte of new Uint8Array(Int32Array.from(s.constantWords).buffer)) a.code.push(byte);
  const entry = a.code.length;
  emitProgram(a, program, registers);
  return { bytes: Uint8Array.from(a.code), entry };
}
