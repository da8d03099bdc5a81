// The back end: the wasm package's engine, with one of this processor's instruction sets.
import type { Engine, EngineOptions } from '@tensorweave/compiler';
import { invalidArgument } from '@tensorweave/tensor';
import { isWasmAvailable, WasmEngine, warnOnce, wasm } from '@tensorweave/wasm';
import type { InstructionSetName } from './host/processor.js';
import { hostInstructionSets, VECTORS } from './instruction-sets.js';

const VARIABLE = 'TENSORWEAVE_INSTRUCTION_SET';

export interface NativeOptions extends EngineOptions {
  /**
   * The widest instruction set to use: `'avx2'` leaves AVX-512 unused. The default is the environment variable
   * `TENSORWEAVE_INSTRUCTION_SET`, and without that the widest that the processor has.
   */
  readonly instructionSet?: InstructionSetName | undefined;
}

class NativeEngine extends WasmEngine {
  override readonly name = 'native';
}

/** The instruction sets that `native` can use here, the widest first. With none, WebAssembly serves. */
export function nativeInstructionSets(): InstructionSetName[] {
  const sets = hostInstructionSets();
  return typeof sets === 'string' ? [] : sets.map(({ name }) => name as InstructionSetName);
}

/** A value for the `backend` option. Where native code cannot run it warns once, and gives WebAssembly's engine. */
export function native({ instructionSet, ...options }: NativeOptions = {}): Engine | undefined {
  const widest = instructionSet ?? (globalThis.process?.env[VARIABLE] || 'avx512');
  if (!Object.hasOwn(VECTORS, widest))
    throw invalidArgument(
      `${instructionSet ? 'instructionSet' : VARIABLE} must be "avx2" or "avx512", got "${widest}"`,
    );
  // The heap is a WebAssembly memory.
  if (!isWasmAvailable()) return wasm(options);

  const sets = hostInstructionSets();
  if (typeof sets === 'string') {
    warnOnce(`Tensorweave runs on WebAssembly, since native code cannot run here: ${sets}.`);
    return wasm(options);
  }
  const isa = sets.find(({ lanes }) => lanes <= VECTORS[widest as InstructionSetName].lanes);
  return new NativeEngine({ ...options, isa });
}
