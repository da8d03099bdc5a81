// Finds the kernel for a step.
import type { Step } from '../ir/step.js';
import type { Launch } from './kernel.js';
import { loopLaunch } from './loop-launch.js';
import { productLaunch } from './product.js';
import { windowLaunch } from './window.js';

export function launchOf(step: Step): Launch {
  if (step.kind === 'loop') return loopLaunch(step);
  return step.kind === 'product' ? productLaunch(step) : windowLaunch(step);
}
