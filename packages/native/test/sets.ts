// Each instruction set, for `describe.each`. Where the host lacks one, its tests are skipped.
import { hostInstructionSets, VECTORS } from '../src/instruction-sets.js';

const found = hostInstructionSets();

export const SETS = Object.keys(VECTORS).map((name) => ({
  name,
  isa: typeof found === 'string' ? undefined : found.find((set) => set.name === name),
}));
