// The compiler's passes, in order.
import type { Program } from './ir/step.js';
import { lower } from './lowering/index.js';
import { dropDeadSteps } from './passes/drop-dead-steps.js';
import { foldPads } from './passes/fold-pads.js';
import { foldScales } from './passes/fold-scales.js';
import { fuseEpilogues } from './passes/fuse-epilogues.js';
import { fuseLoops } from './passes/fuse-loops.js';
import { packWeights } from './passes/pack-weights.js';
import { restoreDilations } from './passes/restore-dilations.js';
import type { Region } from './region.js';

const REGION_PASSES = [restoreDilations, foldPads];
const PROGRAM_PASSES = [dropDeadSteps, foldScales, fuseLoops, fuseEpilogues, packWeights];

export function optimize(region: Region): Program {
  const rewritten = REGION_PASSES.reduce((current, pass) => pass(current), region);
  return PROGRAM_PASSES.reduce((program, pass) => pass(program), lower(rewritten));
}
