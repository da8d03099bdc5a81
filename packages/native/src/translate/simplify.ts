// Passes that shorten a program before its registers are allocated.
import {
  type Access,
  type Instruction,
  isAccess,
  type Operand,
  type Program,
  type Value,
} from './program.js';

/** Reads a constant in place of each variable that only ever holds it, so that it needs no room on the stack. */
export function propagateConstants(program: Program): Program {
  const constants = new Map<Operand, Value>();
  const instructions = program.instructions.filter(({ result, operands, traits }) => {
    for (let i = 0; i < operands.length; i++) operands[i] = constants.get(operands[i]) ?? operands[i];
    const source = operands[0];
    if (traits.role !== 'copy' || result?.writes !== 1 || isAccess(source) || !source.constant) return true;
    constants.set(result, source);
    return false;
  });
  return { ...program, instructions };
}

const accessOf = (load: Instruction): Access => load.operands[0] as Access;

/** Makes a vector that is loaded for just one instruction its memory operand, which saves a register too. */
export function foldLoads(program: Program, canBroadcast: boolean): Program {
  /** The loads that would still give the same if they were done now. */
  const movable = new Map<Operand, Instruction>();
  const folded = new Set<Instruction>();

  for (const instruction of program.instructions) {
    const { result, operands, traits } = instruction;
    for (const position of (movable.size > 0 && traits.inMemory) || []) {
      const load = movable.get(operands[position]);
      if (!load || (accessOf(load).broadcast && !(canBroadcast && traits.broadcasts))) continue;
      movable.delete(operands[position]);
      operands[position] = accessOf(load);
      folded.add(load);
      break;
    }
    if (!result) {
      // A store, or a place where control flow splits or joins.
      if (traits.role) movable.clear();
    } else if (!result.isVector) {
      for (const [value, load] of movable) if (accessOf(load).pointer === result) movable.delete(value);
    } else if (traits.role === 'copy' && isAccess(operands[0]) && result.writes === 1 && result.reads === 1) {
      movable.set(result, instruction);
    }
  }
  return { ...program, instructions: program.instructions.filter((instruction) => !folded.has(instruction)) };
}
