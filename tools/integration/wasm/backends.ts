// The back ends that generate code, for tests that hold each of them to the reference.
import type { EngineFactory } from '@tensorweave/compiler';
import { native, nativeInstructionSets } from '@tensorweave/native';
import { wasm } from '@tensorweave/wasm';

export interface GeneratingBackend {
  readonly label: string;
  /** As a profile shows it. */
  readonly name: string;
  readonly backend: EngineFactory;
  /** Whether this host cannot run it. */
  readonly isAbsent: boolean;
}

export const BACKENDS: readonly GeneratingBackend[] = [
  { label: 'wasm', name: 'wasm', backend: wasm, isAbsent: false },
  ...(['avx2', 'avx512'] as const).map(
    (instructionSet): GeneratingBackend => ({
      label: instructionSet,
      name: 'native',
      backend: (options) => native({ ...options, instructionSet }),
      isAbsent: !nativeInstructionSets().includes(instructionSet),
    }),
  ),
];
