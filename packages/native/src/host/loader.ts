// Makes machine code into kernels that this thread and the pool's workers can call, on a WebAssembly memory.
import { TensorweaveError } from '@tensorweave/tensor';
import type { Kernel, KernelFunction } from '@tensorweave/wasm';
import type { MachineCode } from '../translate/translate.js';
import { STATUS, trampoline } from '../x86/convention.js';
import { CodePages } from './code-pages.js';
import type { System } from './system.js';

const ENTER_PARAMETERS = ['uint32_t', 'int', 'int', 'uintptr_t', 'uint64_t', 'uintptr_t'];
/** Huge pages save a large model about 2%. They would mostly add to the footprint of a smaller memory. */
const HUGE_PAGES_FROM_BYTES = 4 * 2 ** 20;

/** For fewer elements, `set` is done before a call to C would be. */
const MEMCPY_FROM_SIZE = 256;

/** Where a memory is. It may move as it grows, unless it is shared. */
interface Extent {
  readonly buffer: ArrayBufferLike;
  readonly address: number;
  readonly bytes: number;
}

/**
 * The module through which a worker calls kernels. It reads the last three arguments of `enter` from `job`, which is
 * written before each job. So it holds no address of code that could be unmapped. It holds the memory to keep it alive.
 */
const linkerSource = (koffiPath: string, enterAddress: number): string => `
import { createRequire } from 'node:module';
const path = ${JSON.stringify(koffiPath)};
const koffi = createRequire(path)(path);
// Until it has loaded a library, koffi has no stack to make calls on.
koffi.load(null);
const enter = koffi.decode(${enterAddress}n, koffi.proto('int', ${JSON.stringify(ENTER_PARAMETERS)}));
export default (message) => (address, firstTask, endTask) => {
  const { job } = message;
  if (enter(address >>> 0, firstTask, endTask, job[0], job[1], job[2])) throw new RangeError('out of bounds');
};
`;

export class Loader {
  readonly #system: System;
  readonly #pages: CodePages;
  readonly #enter: (...args: number[]) => number;
  readonly #linker: string;
  readonly #extents = new WeakMap<WebAssembly.Memory, Extent>();
  #job: Float64Array | undefined;

  constructor(system: System, pages = new CodePages(system)) {
    const enterAddress = system.map(trampoline());
    this.#system = system;
    this.#pages = pages;
    this.#enter = system.functionAt(enterAddress, ENTER_PARAMETERS);
    this.#linker = `data:text/javascript,${encodeURIComponent(linkerSource(system.koffiPath, enterAddress))}`;
  }

  load(code: MachineCode): Kernel {
    // The pool knows a kernel by its function.
    const functions = new WeakMap<WebAssembly.Memory, KernelFunction>();
    return {
      on: (memory) => {
        const run = functions.get(memory) ?? this.#bind(code, memory);
        functions.set(memory, run);
        // Now, so that pages that are about to be filled for the first time can be huge.
        this.#extentOf(memory);
        return run;
      },
      heat() {},
      share: () => ({ linker: this.#linker, job: this.#sharedJob() }),
      prepare: (memory) => {
        const { address, bytes } = this.#extentOf(memory);
        this.#sharedJob().set([address, bytes, this.#pages.entryOf(code)]);
      },
    };
  }

  /** V8 fills shared memory a word at a time, which is several times slower where another core has just read it. */
  copyIntoShared(target: Float32Array, start: number, values: Float32Array): void {
    if (values.length < MEMCPY_FROM_SIZE) target.set(values, start);
    else this.#system.copy(target.subarray(start), values);
  }

  #bind(code: MachineCode, memory: WebAssembly.Memory): KernelFunction {
    return (argumentsAddress, firstTask, endTask) => {
      const { address, bytes } = this.#extentOf(memory);
      if (
        this.#enter(argumentsAddress, firstTask, endTask, address, bytes, this.#pages.entryOf(code)) !==
        STATUS.done
      )
        throw new TensorweaveError('INTERNAL', 'an index would have made a kernel read outside its memory');
    };
  }

  #sharedJob(): Float64Array {
    this.#job ??= new Float64Array(new SharedArrayBuffer(3 * Float64Array.BYTES_PER_ELEMENT));
    return this.#job;
  }

  #extentOf(memory: WebAssembly.Memory): Extent {
    const { buffer } = memory;
    const known = this.#extents.get(memory);
    if (known?.buffer === buffer) return known;
    const extent = { buffer, address: this.#system.addressOf(buffer), bytes: buffer.byteLength };
    if (extent.bytes >= HUGE_PAGES_FROM_BYTES) this.#system.preferHugePages(extent.address, extent.bytes);
    this.#extents.set(memory, extent);
    return extent;
  }
}
