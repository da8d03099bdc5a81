// Finds the addresses that depend on a tensor's elements. No plan can prove those in range, so the code checks them.
import { TensorweaveError } from '@tensorweave/tensor';
import { type Access, isAccess, type Operand, type Program, type Value, valueIn } from './program.js';

/** Taint analysis: the integers that come from a vector, or from any memory but the kernel's arguments. */
function integersFromData({ parameters, instructions }: Program): Set<Value> {
  const tainted = new Set<Value>();
  const isData = (operand: Operand): boolean =>
    isAccess(operand) ? operand.pointer !== parameters[0] : operand.isVector || tainted.has(operand);
  // A loop can carry a value backwards.
  for (let known = -1; known < tainted.size; ) {
    known = tainted.size;
    for (const { result, operands } of instructions)
      if (result && !result.isVector && operands.some(isData)) tainted.add(result);
  }
  return tainted;
}

/** Gives the reads to check. Throws if data could steer anything else: a write, a branch or a division. */
export function accessesToCheck(program: Program): Set<Access> {
  const tainted = integersFromData(program);
  const accesses = new Set<Access>();
  for (const { operands, traits } of tainted.size > 0 ? program.instructions : []) {
    for (const operand of operands) {
      if (!tainted.has(valueIn(operand))) continue;
      if (traits.trustsIntegers || traits.role === 'store')
        throw new TensorweaveError('INTERNAL', 'in native code, data may decide only what is read');
      if (isAccess(operand) && operand.bytes > 0) accesses.add(operand);
    }
  }
  return accesses;
}
