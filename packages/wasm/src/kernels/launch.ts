// Finds the kernel for a step.
import type { PackedStep } from '@tensorweave/compiler';
import type { InstructionSet } from '../assembler/instruction-set.js';
import type { Launch } from './kernel.js';
import { loopLaunch } from './loop-launch.js';
import { productLaunch } from './product.js';
import { windowLaunch } from './window.js';

export function launchOf(step: PackedStep, isa: InstructionSet): Launch {
  if (step.kind === 'loop') return loopLaunch(step, isa);
  return step.kind === 'packedProduct' ? productLaunch(step, isa) : windowLaunch(step, isa);
}
