// Binds a compiled region to a heap: makes its constants resident, and writes addresses into kernel arguments.

import {
  type ConstantBuffer,
  ELEMENT_BYTES,
  type Schedule,
  type TensorBuffer,
  type View,
} from '@tensorweave/compiler';
import type { Tensor } from '@tensorweave/tensor';
import type { KernelFunction, Launch } from '../kernels/kernel.js';
import { type Block, type Heap, newBlock } from './heap.js';
import { stagingBytes, writePacked } from './packing.js';
import { blockFor } from './residents.js';
import { writeTensor } from './transfer.js';

/** A launch this long is going to make its kernel hot anyway. */
const MIN_HOT_CYCLES = 100_000;

/** A schedule with a kernel launch in place of each step. Its arena could still be anywhere. */
export interface KernelSequence extends Omit<Schedule, 'steps'> {
  readonly launches: readonly Launch[];
}

export interface Call {
  readonly launch: Launch;
  readonly run: KernelFunction;
  readonly argumentsAddress: number;
}

/** Valid for as long as the heap has this layout. */
export interface Binding {
  readonly heap: Heap;
  readonly layout: number;
  readonly argumentsBlock: Block;
  readonly calls: readonly Call[];
  /** Where to copy each input; undefined for one that is resident, or that nothing reads. */
  readonly inputs: readonly (number | undefined)[];
  readonly outputs: readonly number[];
  readonly fault: number | undefined;
}

/** `residentInputs` has the tensors that are to be kept in the heap like constants, by input index. */
export function bindToHeap(
  sequence: KernelSequence,
  heap: Heap,
  residentInputs: ReadonlyMap<number, Tensor>,
  previous?: Binding,
): Binding {
  const { launches, placement } = sequence;
  const blocks = new Map<TensorBuffer, Block>();
  const contentsOf = new Map<Block, ConstantBuffer>();
  const keep = (buffer: TensorBuffer, contents: ConstantBuffer): void => {
    const block = blockFor(heap, contents);
    blocks.set(buffer, block);
    contentsOf.set(block, contents);
  };
  for (const buffer of placement.constants) keep(buffer, buffer);
  for (const [i, constant] of residentInputs)
    keep(sequence.inputs[i].buffer, { size: constant.size, constant });

  const argumentCount = launches.reduce((count, launch) => count + launch.arguments.length, 0);
  const argumentsBlock = previous?.heap === heap ? previous.argumentsBlock : newBlock(argumentCount);
  const arenaBytes = placement.constants.reduce(
    (bytes, { packing }) => (packing ? Math.max(bytes, stagingBytes(packing)) : bytes),
    placement.bytes,
  );
  const { arena, unfilled } = heap.admit(new Set([argumentsBlock, ...contentsOf.keys()]), arenaBytes);

  const addressOf = ({ buffer, offset }: View): number =>
    (blocks.get(buffer)?.address ?? arena + (placement.offsets.get(buffer) as number)) +
    offset * ELEMENT_BYTES;
  let next = argumentsBlock.address / ELEMENT_BYTES;
  const bind = (launch: Launch): Call => {
    const argumentsAddress = next * ELEMENT_BYTES;
    for (const argument of launch.arguments)
      heap.ints[next++] = typeof argument === 'number' ? argument : addressOf(argument);
    const run = launch.kernel.on(heap.memory, heap.shared);
    // The host then optimizes the kernel in the background, while the weights are copied.
    if (launch.cycles >= MIN_HOT_CYCLES) launch.kernel.heat(run, argumentsAddress);
    return { launch, run, argumentsAddress };
  };

  let calls: Call[];
  try {
    calls = launches.map(bind);
    for (const block of unfilled) {
      const { constant, packing } = contentsOf.get(block) ?? {};
      if (constant && packing) writePacked(heap, block.address, constant, packing, arena);
      else if (constant) writeTensor(heap, block.address, constant);
    }
  } catch (error) {
    // Blocks that were never filled must not pass for resident.
    heap.evictAll();
    throw error;
  }

  const needsCopy = ({ buffer }: View): boolean => placement.offsets.has(buffer) && !blocks.has(buffer);
  return {
    heap,
    layout: heap.layout,
    argumentsBlock,
    calls,
    inputs: sequence.inputs.map((view) => (needsCopy(view) ? addressOf(view) : undefined)),
    outputs: sequence.outputs.map(addressOf),
    fault: sequence.fault && addressOf(sequence.fault),
  };
}
