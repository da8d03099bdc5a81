// Writes a program's machine code: its frame, and around each instruction the moves that spilled values need.
import { TensorweaveError } from '@tensorweave/tensor';
import { type Assembler, Label, type Memory, type Place, RAX, RDX, RSP } from '../x86/assembler.js';
import { HEAP, HEAP_BYTES, PARAMETERS, STACK_ALIGNMENT, STATUS } from '../x86/convention.js';
import { CONDITIONS } from '../x86/forms.js';
import { allocate } from './allocate.js';
import { accessesToCheck } from './data-flow.js';
import {
  type Access,
  type Instruction,
  isAccess,
  type Operand,
  type Program,
  type Value,
} from './program.js';
import { moveInteger, moveVector } from './selector.js';

const placeOf = ({ place }: Value): Place => place as Place;
const isSpilled = (operand: Operand): boolean =>
  !isAccess(operand) && operand.isVector && typeof operand.place !== 'number';
const onStack = (offset: number): Memory => ({ base: RSP, offset });

/** What every frame starts with. Spilled values follow. */
const FRAME = { borrowed: onStack(0), heapBytes: onStack(64), parameters: 72, bytes: 128 };
/** An eighth of the stack on which koffi makes its calls. */
const MAX_FRAME_BYTES = 2 ** 18;
const RETURN_ADDRESS_BYTES = 8;

export function emitProgram(a: Assembler, program: Program, vectorRegisters: number): void {
  // The last vector register is kept for spilled values.
  const scratch = vectorRegisters - 1;
  const frameBytes = allocate(program, scratch, a.vectorBytes, FRAME.bytes);
  if (frameBytes > MAX_FRAME_BYTES)
    throw new TensorweaveError('RESOURCE_EXHAUSTED', 'a kernel needs too much stack');
  const checked = accessesToCheck(program);
  const [outOfBounds, exit] = [new Label(), new Label()];

  function locate(access: Access): Memory {
    const { pointer, offset, bytes, broadcast } = access;
    // Displacements have a sign.
    if (offset + bytes >= 2 ** 31)
      throw new TensorweaveError('RESOURCE_EXHAUSTED', 'a kernel reaches over 2 GiB');
    const place = placeOf(pointer);
    const index = typeof place === 'number' ? place : RDX;
    moveInteger(a, index, place);
    if (checked.has(access)) {
      a.integer('lea', RAX, { base: index, offset: offset + bytes }, true);
      a.integer('cmp', RAX, FRAME.heapBytes, true);
      a.jump(outOfBounds, CONDITIONS.a);
    }
    return { base: HEAP, index, offset, broadcast };
  }

  function emitInstruction(instruction: Instruction): void {
    const { result, operands, emit } = instruction;
    const home = result ? placeOf(result) : RAX;
    if (result?.constant === home) return;
    const sources = operands.map((operand) => (isAccess(operand) ? locate(operand) : placeOf(operand)));
    if ((result && isSpilled(result)) || operands.some(isSpilled)) emitWithSpills(instruction, home, sources);
    else emit(a, home, sources);
  }

  function emitWithSpills(
    { result, operands, emit, traits }: Instruction,
    home: Place,
    sources: Place[],
  ): void {
    const { role, inMemory = [] } = traits;
    const isSpilledVector = result && isSpilled(result);
    if (isSpilledVector && role === 'copy' && typeof sources[0] === 'number') {
      moveVector(a, home, sources[0]);
      return;
    }

    const vectors = operands.flatMap((operand, i) => (!isAccess(operand) && operand.isVector ? [i] : []));
    const spilled = vectors.filter((i) => isSpilled(operands[i]));
    const staying = operands.some(isAccess) ? undefined : spilled.findLast((i) => inMemory.includes(i));
    const [first, second] = spilled.filter((i) => i !== staying);
    const load = (operand: number, register: number): void => {
      moveVector(a, register, sources[operand]);
      sources[operand] = register;
    };
    // In the rare case that two must be loaded, a register that the instruction does not name is put aside for a moment.
    const borrowed = [0, 1, 2].find(
      (register) => register !== home && !vectors.some((i) => sources[i] === register),
    );
    if (first !== undefined) load(first, scratch);
    if (second !== undefined) {
      moveVector(a, FRAME.borrowed, borrowed as number);
      load(second, borrowed as number);
    }
    emit(a, isSpilledVector ? scratch : home, sources);
    if (isSpilledVector) moveVector(a, home, scratch);
    if (second !== undefined) moveVector(a, borrowed as number, FRAME.borrowed);
  }

  const stackBytes = Math.ceil(frameBytes / STACK_ALIGNMENT + 1) * STACK_ALIGNMENT - RETURN_ADDRESS_BYTES;
  a.immediate('sub', RSP, stackBytes, true);
  a.store(FRAME.heapBytes, HEAP_BYTES, true);
  // By way of the stack, since one may arrive in the register that another has been given.
  for (const [i, register] of PARAMETERS.entries()) a.store(onStack(FRAME.parameters + 4 * i), register);
  for (const [i, value] of program.parameters.entries())
    moveInteger(a, placeOf(value), onStack(FRAME.parameters + 4 * i));

  for (const instruction of program.instructions) emitInstruction(instruction);

  a.immediate('mov', RAX, STATUS.done);
  a.place(exit);
  a.immediate('add', RSP, stackBytes, true);
  a.plain('ret');
  a.place(outOfBounds);
  a.immediate('mov', RAX, STATUS.outOfBounds);
  a.jump(exit);
}
