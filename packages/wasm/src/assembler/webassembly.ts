// WebAssembly itself, as an instruction set.
import { tierUpRounds } from '../v8.js';
import { encodeModule, type FunctionDefinition } from './encoding.js';
import { hasRelaxedSimd } from './features.js';
import type { InstructionSet, Kernel, KernelFunction } from './instruction-set.js';

const LANES = 4;
/** What a tile costs besides its rows, since it loads the whole panel. */
const TILE_OVERHEAD_ROWS = 1;

class WasmKernel implements Kernel {
  readonly #definition: FunctionDefinition;
  readonly #modules = new Map<boolean, WebAssembly.Module>();
  readonly #instances = new WeakMap<WebAssembly.Memory, KernelFunction>();
  #isHot = false;

  constructor(definition: FunctionDefinition) {
    this.#definition = definition;
  }

  /** A module has to declare whether its memory is shared, so there can be two. */
  #module(sharedMemory: boolean): WebAssembly.Module {
    const module =
      this.#modules.get(sharedMemory) ?? new WebAssembly.Module(encodeModule(this.#definition, sharedMemory));
    this.#modules.set(sharedMemory, module);
    return module;
  }

  on(memory: WebAssembly.Memory, shared: boolean): KernelFunction {
    const run =
      this.#instances.get(memory) ??
      (new WebAssembly.Instance(this.#module(shared), { env: { memory } }).exports.run as KernelFunction);
    this.#instances.set(memory, run);
    return run;
  }

  /** Triggers tier-up, so that no real work is done by slow baseline code. */
  heat(run: KernelFunction, argumentsAddress: number): void {
    if (this.#isHot) return;
    this.#isHot = true;
    run(argumentsAddress, tierUpRounds(this.#definition.body.length), 0);
  }

  share(): { module: WebAssembly.Module } {
    return { module: this.#module(true) };
  }
}

export const WEBASSEMBLY: InstructionSet = {
  name: 'wasm',
  lanes: LANES,
  // As on x86-64, which has the fewest.
  registers: 16,
  get hasMultiplyAdd() {
    return hasRelaxedSimd();
  },
  // Two vectors, unless one holds all the columns.
  panelWidth: (columns) => (columns <= LANES ? LANES : 2 * LANES),
  // The tallest tile whose sums stay in registers. Without fused multiply-add, products take some too.
  tileRows(rows, panelWidth) {
    if (rows <= 4 || (!hasRelaxedSimd() && panelWidth > LANES)) return Math.min(rows, 4);
    // The last tile repeats rows of the one before, which is worth avoiding where rows are few.
    const cost = (tileRows: number): number => Math.ceil(rows / tileRows) * (tileRows + TILE_OVERHEAD_ROWS);
    return [6, 5, 4].filter((tileRows) => tileRows <= rows).sort((a, b) => cost(a) - cost(b))[0];
  },
  assemble: (definition) => new WasmKernel(definition),
};
