// Turns a region into launches, and says where each of its buffers is. No device is needed.
import {
  type ConstantBuffer,
  ELEMENT_BYTES,
  type PackedStep,
  type Region,
  type RegionNode,
  readsOf,
  scheduleRegion,
  type Target,
  type TensorBuffer,
  type View,
} from '@tensorweave/compiler';
import { loopLaunch } from './loop.js';
import { productLaunches } from './product.js';
import { reductionLaunches } from './reduction.js';
import { type Capabilities, type Context, type Launch, type Location, parameterBytes } from './shader.js';
import { windowLaunch } from './window.js';

export interface Limits extends Capabilities {
  /** The most that one storage binding can hold. */
  readonly bufferBytes: number;
  /** How many storage bindings a shader can have. */
  readonly bindings: number;
}

/**
 * Inputs, intermediates and outputs are all in one arena, and small constants in one block. So a step needs two
 * bindings, however much was fused into it, and one more for each of its weights.
 */
export interface GeneratedRegion {
  readonly region: Region;
  readonly steps: readonly { readonly nodes: readonly RegionNode[]; readonly launches: readonly Launch[] }[];
  /** Undefined for an input that nothing reads, and for an empty output. */
  readonly inputs: readonly (Location | undefined)[];
  readonly outputs: readonly (Location | undefined)[];
  /** An element that is not 0 after a run with an index or a divisor out of range. */
  readonly fault: Location | undefined;
  readonly arenaBytes: number;
  /** Where each small constant is in the block, in elements. */
  readonly constants: ReadonlyMap<ConstantBuffer, number>;
  readonly constantsSize: number;
  /** Of all its launches, one after another, in elements. */
  readonly parametersSize: number;
  /** The constants that have a buffer each, which regions share. */
  readonly weights: readonly ConstantBuffer[];
}

const TARGET: Target = { panelWidth: (columns) => columns, alignment: 128 };
const MIN_WEIGHT_SIZE = 1024;

function launchesOf(step: PackedStep, context: Context): Launch[] {
  if (step.kind === 'packedProduct') return productLaunches(step, context);
  if (step.kind === 'window') return [windowLaunch(step, context)];
  return step.sweep === undefined
    ? [loopLaunch(step, context)]
    : reductionLaunches(step, step.sweep, context);
}

/** The large constants, less those that would take some step past its bindings. */
function chooseWeights(constants: readonly ConstantBuffer[], steps: readonly PackedStep[], bindings: number) {
  const weights = new Set<TensorBuffer>(constants.filter(({ size }) => size >= MIN_WEIGHT_SIZE));
  for (const step of steps) {
    const own = new Set(readsOf(step).flatMap(({ buffer }) => (weights.has(buffer) ? buffer : [])));
    for (const excess of [...own].slice(bindings - 2)) weights.delete(excess);
  }
  return weights as Set<ConstantBuffer>;
}

/** Undefined if the region needs a larger buffer than the limits allow. */
export function generate(region: Region, limits: Limits): GeneratedRegion | undefined {
  const { steps, inputs, outputs, fault, placement } = scheduleRegion(region, TARGET);
  const weights = chooseWeights(placement.constants, steps, limits.bindings);
  const locations = new Map<TensorBuffer, Location>();
  for (const [buffer, bytes] of placement.offsets)
    locations.set(buffer, { memory: 'arena', offset: bytes / ELEMENT_BYTES });
  const constants = new Map<ConstantBuffer, number>();
  let constantsSize = 0;
  for (const buffer of placement.constants) {
    if (weights.has(buffer)) {
      locations.set(buffer, { memory: buffer, offset: 0 });
      continue;
    }
    locations.set(buffer, { memory: 'constants', offset: constantsSize });
    constants.set(buffer, constantsSize);
    constantsSize += buffer.size;
  }

  let arenaSize = placement.bytes / ELEMENT_BYTES;
  const generated = steps.map((step) => {
    let end = placement.bytes / ELEMENT_BYTES;
    const scratch = (size: number): TensorBuffer => {
      const buffer = { size };
      locations.set(buffer, { memory: 'arena', offset: end });
      end += size;
      arenaSize = Math.max(arenaSize, end);
      return buffer;
    };
    const context: Context = { ...limits, scratch, locate: (buffer) => locations.get(buffer) as Location };
    return { nodes: step.nodes, launches: launchesOf(step, context) };
  });

  const parametersSize = generated
    .flatMap(({ launches }) => launches)
    .reduce((sum, launch) => sum + parameterBytes(launch) / ELEMENT_BYTES, 0);
  const sizes = [arenaSize, constantsSize, parametersSize, ...Array.from(weights, ({ size }) => size)];
  if (sizes.some((size) => size * ELEMENT_BYTES > limits.bufferBytes)) return undefined;
  const startOf = ({ buffer, offset, dims }: View): Location | undefined => {
    const location = dims.includes(0) ? undefined : locations.get(buffer);
    return location && { memory: location.memory, offset: location.offset + offset };
  };
  return {
    region,
    steps: generated,
    inputs: inputs.map(startOf),
    outputs: outputs.map(startOf),
    fault: fault && startOf(fault),
    arenaBytes: arenaSize * ELEMENT_BYTES,
    constants,
    constantsSize,
    parametersSize,
    weights: [...weights],
  };
}
