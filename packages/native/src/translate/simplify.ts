// Passes that shorten a program before its registers are allocated.
import {
  type Access,
  type Instruction,
  isAccess,
  type Operand,
  type Program,
  Value,
  valueIn,
} from './program.js';

function tally(values: Iterable<Value | undefined>): (value: Value) => number {
  const counts = new Map<Value | undefined, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return (value) => counts.get(value) ?? 0;
}

const writesIn = (instructions: readonly Instruction[]) => tally(instructions.map(({ result }) => result));
const readsIn = (instructions: readonly Instruction[]) =>
  tally(instructions.flatMap(({ operands }) => operands.map(valueIn)));

/** Reads a constant in place of each variable that only ever holds it, so that it needs no room on the stack. */
export function propagateConstants(program: Program): Program {
  const writes = writesIn(program.instructions);
  const constants = new Map<Operand, Value>();
  const instructions = program.instructions.filter(({ result, operands, role }) => {
    for (const [i, operand] of operands.entries()) operands[i] = constants.get(operand) ?? operand;
    const [source] = operands;
    if (!result || role !== 'copy' || isAccess(source) || !source.constant || writes(result) > 1) return true;
    constants.set(result, source);
    return false;
  });
  return { ...program, instructions };
}

/** Makes a vector that is loaded for just one instruction its memory operand, which saves a register too. */
export function foldLoads(program: Program, canBroadcast: boolean): Program {
  const [writes, reads] = [writesIn(program.instructions), readsIn(program.instructions)];
  /** The loads that would still give the same if they were done now. */
  const movable = new Map<Operand, Instruction>();
  const folded = new Set<Instruction>();
  const accessOf = (load: Instruction): Access => load.operands[0] as Access;

  for (const instruction of program.instructions) {
    const { result, operands, role, inMemory = [], broadcasts } = instruction;
    for (const position of inMemory) {
      const load = movable.get(operands[position]);
      if (!load || (accessOf(load).broadcast && !(canBroadcast && broadcasts))) continue;
      operands[position] = accessOf(load);
      folded.add(load);
      break;
    }
    if (role && role !== 'copy') movable.clear();
    if (result && !result.isVector)
      for (const [value, load] of movable) if (accessOf(load).pointer === result) movable.delete(value);
    if (
      result?.isVector &&
      role === 'copy' &&
      !(operands[0] instanceof Value) &&
      writes(result) * reads(result) === 1
    )
      movable.set(result, instruction);
  }
  return { ...program, instructions: program.instructions.filter((instruction) => !folded.has(instruction)) };
}
