// AVX2 and AVX-512 as instruction sets for the wasm package's kernel generators, and which of them this host has.
import type { InstructionSet } from '@tensorweave/wasm';
import { proveInBounds } from './bounds.js';
import { Loader } from './host/loader.js';
import { type InstructionSetName, instructionSetsFor, processorFlags } from './host/processor.js';
import { System } from './host/system.js';
import { panelWidth, tileRows, traffic } from './tiles.js';
import { translate } from './translate/translate.js';
import { WIDE } from './translate/wide.js';

export const VECTORS = {
  avx2: { lanes: 8, registers: 16 },
  avx512: { lanes: 16, registers: 32 },
} satisfies Record<InstructionSetName, object>;

export function instructionSet(name: InstructionSetName, loader: Loader): InstructionSet {
  const vectors = VECTORS[name];
  return {
    name,
    ...vectors,
    hasMultiplyAdd: true,
    wide: WIDE,
    panelWidth: (columns) => panelWidth(vectors, columns),
    tileRows: (rows, width) => tileRows(vectors, rows, width),
    traffic,
    assemble: (definition) => loader.load(translate(definition, vectors)),
    copyIntoShared: (target, start, values) => loader.copyIntoShared(target, start, values),
    verify: (schedule) => proveInBounds(schedule, vectors.lanes),
  };
}

/** The sets that can run here, the widest first, or else why none can. */
export function findInstructionSets(): InstructionSet[] | string {
  const { platform, arch } = globalThis.process ?? {};
  if (platform !== 'linux' || arch !== 'x64')
    return `it needs Node on x86-64 Linux, and this is ${platform ? `${arch} ${platform}` : 'not Node'}`;
  try {
    const system = new System();
    const names = instructionSetsFor(processorFlags(system));
    if (names.length === 0) return 'the processor or the system lacks AVX2 and FMA';
    const loader = new Loader(system);
    return names.map((name) => instructionSet(name, loader));
  } catch (error) {
    // koffi is missing or forbidden, or the system gives no executable memory.
    return String((error as Error).message).split('\n')[0];
  }
}

let found: InstructionSet[] | string | undefined;

export function hostInstructionSets(): InstructionSet[] | string {
  found ??= findInstructionSets();
  return found;
}
