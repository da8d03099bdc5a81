// What all kernels have in common: the signature `run(argumentsAddress, firstTask, endTask)`.
// A kernel's code depends on its spec and instruction set alone. Addresses and most sizes are arguments, read from memory,
// so one kernel serves many shapes. Tasks may run in any order, on any thread, with the same result.
// A kernel writes only its step's stores. It reads only its step's views, and less than a vector past any element of
// them: native code, which has no bounds checks, relies on that.

import { ELEMENT_BYTES, type View } from '@tensorweave/compiler';
import { FunctionBuilder } from '../assembler/function-builder.js';
import type { InstructionSet } from '../assembler/instruction-set.js';
import { type Int, type IntLike, i32, type Vec, v128 } from '../assembler/instructions.js';

/** An integer, or a view that stands for the address of its first element. */
export type Argument = number | View;

/** What code that reads no arguments needs of a builder. */
export type VectorBuilder = FunctionBuilder & Pick<KernelBuilder<never>, 'isa' | 'lanes'>;

export class KernelBuilder<Args> extends FunctionBuilder {
  /** How to get each argument that the code reads, in the order in which they lie in memory. */
  readonly getters: ((args: Args) => Argument)[] = [];

  readonly isa: InstructionSet;
  readonly lanes: number;
  readonly vectorBytes: number;

  constructor(isa: InstructionSet) {
    super(3, isa.hasMultiplyAdd);
    this.isa = isa;
    this.lanes = isa.lanes;
    // Keeps the divider and the multipliers busy at once: 5 to 20% in native code, and nothing under V8.
    this.stagger = isa.wide ? 2 : 0;
    this.vectorBytes = isa.lanes * ELEMENT_BYTES;
  }

  /** A mask of some of the lanes, but not all. */
  firstLanes(count: number): Vec {
    const picks = [0, 1, 2, 3].map((lane) => (lane < count ? 0 : 4));
    return this.hoist(this.isa.wide?.firstLanes(count) ?? v128.shuffle(this.bits(-1), this.bits(0), picks));
  }

  /** Reads an argument. `get` is called for each launch of the kernel, to say what the argument is. */
  argument(get: (args: Args) => Argument): Int {
    return i32.load(this.parameters[0], ELEMENT_BYTES * (this.getters.push(get) - 1));
  }

  /** The bytes between neighbours along one axis of a view; a negative `axis` counts from the end. */
  stride(view: (args: Args) => View, axis: number): Int {
    return this.argument((args) => ELEMENT_BYTES * (view(args).strides.at(axis) as number));
  }

  /** The address of a view's element, given its indices along the leading axes. */
  addressOf(view: (args: Args) => View, indices: readonly Int[]): Int {
    return indices.reduce(
      (address, index, axis) => i32.add(address, i32.mul(index, this.stride(view, axis))),
      this.argument(view),
    );
  }

  /** Splits a row-major index into one for each of `rank` axes. */
  unravel(index: Int, rank: number, size: (args: Args, axis: number) => number): Int[] {
    const indices: Int[] = [];
    let rest = index;
    for (let axis = rank - 1; axis > 0; axis--) {
      const dim = this.let(this.argument((args) => size(args, axis)));
      const quotient = this.let(i32.divUnsigned(rest, dim));
      indices.unshift(this.let(i32.sub(rest, i32.mul(quotient, dim))));
      rest = quotient;
    }
    return rank > 0 ? [rest, ...indices] : [];
  }

  /** Runs this call's tasks, which are numbered in groups of `groupSize`: `body` gets a range within one group. */
  forTasks(groupSize: Int, body: (group: Int, first: Int, end: Int) => void): void {
    const [, task, endTask] = this.parameters;
    this.while(i32.lt(task, endTask), () => {
      const group = this.let(i32.divUnsigned(task, groupSize));
      const first = this.let(i32.sub(task, i32.mul(group, groupSize)));
      const count = this.min(i32.sub(endTask, task), i32.sub(groupSize, first));
      this.increment(task, count);
      body(group, first, this.let(i32.add(first, count)));
    });
  }
}

/** `address + count * step` */
export function advanced(address: Int, count: IntLike, step: IntLike): Int {
  return count === 0 || step === 0 ? address : i32.add(address, i32.mul(count, step));
}
