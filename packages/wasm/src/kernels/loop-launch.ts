// Arranges the axes of a loop for its kernel: which one the vectors run along, and what a task is.

import {
  coalesce,
  type Loop,
  regroup,
  restride,
  selectAxes,
  type View,
  viewsOf,
} from '@tensorweave/compiler';
import { sameDims, sizeOf } from '@tensorweave/tensor';
import type { InstructionSet } from '../assembler/instruction-set.js';
import { formulaOf } from './formula.js';
import { bindKernel, type Launch } from './kernel.js';
import { strideKind } from './lanes.js';
import { LOOP, type LoopSpec } from './loop.js';
import { range } from './range.js';

const BLOCK_LANES = { streaming: 4096, revisiting: 64, fewest: 8 };
/** Elements in a first-level cache. */
const CACHE_SIZE = 8192;
/** Enough independent work to hide latency, and a whole cache line. */
const INTERLEAVED_VECTORS = 4;
/** More hide more of it, and leave more to be done a vector at a time, so they are for long runs. */
const LONG_RUN = { vectors: 6, minLanes: 512 };
/** The processor overlaps shorter formulas by itself, and those with as many stores as it would have vectors. */
const MIN_INTERLEAVED_INSTRUCTIONS = 12;
/** A sweep that is unrolled makes the kernel one for that length alone, so there must be many of them to run. */
const UNROLLED = { minSweeps: 32, maxSteps: 8, maxInstructions: 512, instructionsPerFold: 6, vectors: 6 };
/** Stands for an axis that the loop does not have: one index, and no stride. */
const ABSENT = -1;

/** Estimates the instructions per element if vectors run along `axis`. */
function costAlong(
  { lanes, wide }: InstructionSet,
  views: readonly View[],
  axis: number,
  arithmetic: number,
  perRun: number,
): number {
  const length = views[0].dims[axis];
  const strided = views.filter(({ strides }) => strideKind(strides[axis]) === 'any').length;
  const perElement = arithmetic + views.length;
  const perVector = perElement + strided * 2 * lanes;
  const leftover = wide && strided === 0 ? Math.min(1, length % lanes) : length % lanes;
  return (Math.floor(length / lanes) * perVector + leftover * perElement + perRun) / length;
}

/** Strided access and sweeps take few lanes, so that the cache lines that they touch are still there for the next row. */
function lanesPerTask(strides: readonly number[], hasSweep: boolean, lanes: number): number {
  const gaps = strides.filter((stride) => strideKind(stride) === 'any');
  if (gaps.length === 0 && !hasSweep) return BLOCK_LANES.streaming;
  // Addresses that are a large power of two apart can use only a small part of the cache.
  const alignment = Math.max(1, ...gaps.map((stride) => stride & -stride));
  return Math.max(BLOCK_LANES.fewest, lanes, Math.min(BLOCK_LANES.revisiting, CACHE_SIZE / alignment));
}

function vectorsInFlight({ sweep, instructions, stores }: Loop, lanes: number): number {
  if (sweep !== undefined) return INTERLEAVED_VECTORS;
  if (instructions < MIN_INTERLEAVED_INSTRUCTIONS || stores.length >= INTERLEAVED_VECTORS) return 1;
  return lanes >= LONG_RUN.minLanes ? LONG_RUN.vectors : INTERLEAVED_VECTORS;
}

/** How many steps of so many elements the sweep takes, or 0 if it is not to be unrolled. */
function stepsToUnroll({ dims, sweep, instructions, reductions }: Loop, elements: number): number {
  if (sweep === undefined || reductions < 2 || sizeOf(dims) / dims[sweep] < UNROLLED.minSweeps) return 0;
  const steps = Math.ceil(dims[sweep] / elements);
  return steps <= UNROLLED.maxSteps && steps * instructions <= UNROLLED.maxInstructions ? steps : 0;
}

/** The views with the fewest axes, in the order in which the first store is laid out, and with the sweep last. */
function simplifiedViews(step: Loop): View[] {
  const { strides } = step.stores[0].view;
  const sweep = step.sweep === undefined ? [] : [step.sweep];
  const kept = range(step.dims.length)
    .filter((axis) => axis !== step.sweep)
    .sort((a, b) => strides[b] - strides[a]);
  const ordered = viewsOf(step).map((view) => selectAxes(view, [...kept, ...sweep]));
  const { dims } = ordered[0];
  const merged = [...coalesce(dims.slice(0, kept.length), ordered), ...dims.slice(kept.length)];
  return ordered.map((view) => regroup(view, merged));
}

export function loopLaunch(step: Loop, isa: InstructionSet): Launch {
  const views = simplifiedViews(step);
  const { dims } = views[0];
  const sweep = step.sweep === undefined ? ABSENT : dims.length - 1;
  const unrolledSteps = (axis: number): number => stepsToUnroll(step, axis === sweep ? isa.lanes : 1);
  const costs = dims.map((length, axis) => {
    const steps = axis === sweep ? unrolledSteps(axis) : 0;
    if (steps === 0 || views.some(({ strides }) => strideKind(strides[axis]) === 'any'))
      return costAlong(isa, views, axis, step.instructions, 2 * views.length + (axis === sweep ? 24 : 6));
    return (
      (steps * (step.instructions + views.length) + step.reductions * UNROLLED.instructionsPerFold) / length
    );
  });
  const vectorAxis = costs.lastIndexOf(Math.min(...costs));

  const steps = unrolledSteps(vectorAxis);

  const lane = vectorAxis !== sweep ? vectorAxis : steps > 0 ? sweep - 1 : ABSENT;
  const outer = range(dims.length).filter((axis) => axis !== lane && axis !== sweep);
  const row = outer.pop() ?? ABSENT;
  const sizeAlong = (axis: number): number => (axis === ABSENT ? 1 : dims[axis]);
  const strideAlong = (view: View, axis: number): number => (axis === ABSENT ? 0 : view.strides[axis]);
  const leaderOf = (view: View): number =>
    views.findIndex((other) => other.buffer === view.buffer && sameDims(other.strides, view.strides));
  const operands = views.map((view) => ({
    leader: leaderOf(view),
    lane: strideKind(strideAlong(view, lane)),
    sweep: strideKind(strideAlong(view, sweep)),
    isScalar: view.strides.every((stride) => stride === 0),
  }));
  const blockLanes = lanesPerTask(
    views.map((view) => strideAlong(view, lane)),
    sweep !== ABSENT,
    isa.lanes,
  );
  const groups = [...outer.map(sizeAlong), Math.ceil(sizeAlong(lane) / blockLanes)];

  const spec: LoopSpec = {
    formula: formulaOf(step),
    operands,
    vectors:
      steps > 0
        ? Math.ceil(UNROLLED.vectors / steps)
        : vectorsInFlight(step, Math.min(blockLanes, sizeAlong(lane))),
    unrolled: steps > 0 ? dims[sweep] : undefined,
    groupRank: groups.length,
    vectorAxis: sweep !== ABSENT && vectorAxis === sweep ? 'sweep' : 'lane',
  };
  const arrangedDims = [...groups, ...[row, lane, sweep].map(sizeAlong)];
  const arranged = views.map((view) => {
    const strides = [...outer, lane, row, lane, sweep].map((axis) => strideAlong(view, axis));
    strides[outer.length] *= blockLanes;
    return restride(view, arrangedDims, strides);
  });
  return {
    ...bindKernel(isa, LOOP, spec, { operands: arranged, blockLanes }),
    tasks: sizeOf(groups) * sizeAlong(row),
    cycles: (sizeOf(dims) * (costs[vectorAxis] ?? 1)) / 2,
  };
}
