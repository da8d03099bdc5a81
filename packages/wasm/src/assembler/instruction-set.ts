// What differs between the machines that kernels are generated for. Generators, heap and threads are the same for all.
//
// Generators write WebAssembly's stack code. For a set with more than 4 lanes, a vector in that code stands for several
// `v128`s side by side, called groups. `load` and `store` move all of them, a lane's number counts through all of them,
// and every other instruction works on each group by itself.
import type { PackedProduct, Schedule } from '@tensorweave/compiler';
import type { FunctionDefinition } from './encoding.js';
import type { Int, IntLike, Statement, Vec } from './instructions.js';

export type KernelFunction = (argumentsAddress: number, firstTask: number, endTask: number) => void;

/** A compiled kernel. */
export interface Kernel {
  on(memory: WebAssembly.Memory, shared: boolean): KernelFunction;
  /** Gets the kernel optimized before it does any real work. */
  heat(run: KernelFunction, argumentsAddress: number): void;
  /** What a worker needs to run it: see `WORKER_SOURCE`. */
  share(): { readonly module: WebAssembly.Module } | { readonly linker: string };
  /** Called before each job in which workers may run it. */
  prepare?(memory: WebAssembly.Memory): void;
}

/** What a set with more than 4 lanes has besides WebAssembly's instructions. */
export interface WideInstructions {
  /** Lane `i` gets lane `i ^ distance`, where the distance is a whole number of groups. */
  swapGroups(value: Vec, distance: number): Vec;
  /** A mask of the first `count` lanes, from none to all. */
  firstLanes(count: IntLike): Vec;
  /** Writes only the lanes of a mask from `firstLanes`. */
  storeMasked(address: Int, offset: number, value: Vec, mask: Vec): Statement;
  /** Asks for a line to be brought into the second-level cache. The address may be anything. */
  prefetch(address: Int, offset: number): Statement;
}

/** How a product eases its traffic with memory, which only wide vectors outrun. */
export interface Traffic {
  /** The rows are cut into this many bands, each of which meets all blocks of columns before the next. */
  readonly bands: number;
  /** How much of the next block a tile fetches at each step of the depth. */
  readonly prefetchBytes: number;
}

export interface InstructionSet {
  /** Part of the key of the kernel cache. */
  readonly name: string;
  /** How many float32s a vector has. */
  readonly lanes: number;
  /** How many vector registers there are. */
  readonly registers: number;
  readonly hasMultiplyAdd: boolean;
  readonly wide?: WideInstructions;
  /** How many columns a panel has, for a product with this many: a multiple of `lanes`. */
  readonly panelWidth: (columns: number) => number;
  /** How many rows of a panel a product sums in registers at a time: no more than `rows`. */
  tileRows(rows: number, panelWidth: number): number;
  traffic?(product: PackedProduct, tileRows: number, blocks: number): Traffic;
  assemble(definition: FunctionDefinition): Kernel;
  /** A faster way than `set` to fill shared memory. */
  readonly copyIntoShared?: (target: Float32Array, start: number, values: Float32Array) => void;
  /** For a set without bounds checks: throws unless the kernels of these steps stay within their memory. */
  verify?(schedule: Schedule): void;
}
