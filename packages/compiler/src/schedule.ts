// The compiler's passes, in order.
import type { LoweredRegion, PackedStep } from './ir/step.js';
import { lower } from './lowering/index.js';
import { eliminateDeadSteps } from './passes/eliminate-dead-steps.js';
import { foldPads } from './passes/fold-pads.js';
import { foldScales } from './passes/fold-scales.js';
import { fuseEpilogues } from './passes/fuse-epilogues.js';
import { fuseLoops } from './passes/fuse-loops.js';
import { packWeights } from './passes/pack-weights.js';
import { type Placement, placeBuffers } from './passes/place-buffers.js';
import { restoreDilations } from './passes/restore-dilations.js';
import type { Region } from './region.js';
import type { Target } from './target.js';

/** A region as steps to run in order, over buffers that each have their place. */
export interface Schedule extends LoweredRegion<PackedStep> {
  readonly placement: Placement;
}

const NODE_PASSES = [restoreDilations, foldPads];
const STEP_PASSES = [eliminateDeadSteps, foldScales, fuseLoops, fuseEpilogues];

/** Lowers and optimizes a region, all of whose nodes pass `canLower`. What is left is to generate code for each step. */
export function scheduleRegion(region: Region, target: Target): Schedule {
  const rewritten = NODE_PASSES.reduce((current, pass) => pass(current), region);
  const fused = STEP_PASSES.reduce((current, pass) => pass(current), lower(rewritten, target));
  const packed = packWeights(fused, target);
  return { ...packed, placement: placeBuffers(packed, target) };
}
