// Which nodes go to the GPU, and how their regions are cut to fit its buffers.
import {
  canLower,
  ELEMENT_BYTES,
  estimateWork,
  type RegionNode,
  type RegionValue,
} from '@tensorweave/compiler';
import {
  type Environment,
  halves,
  type Node,
  type PlannedRegion,
  type Program,
  partition,
  type Value,
} from '@tensorweave/runtime';
import { sizeOf } from '@tensorweave/tensor';
import { type GeneratedRegion, generate, type Limits } from '../wgsl/generate.js';

/** Less work than this takes the host less time than a round trip to a GPU. In operations on one element. */
const MIN_WORK = 2 ** 16;
/** Integers this few are counters, shapes and conditions. */
const MAX_BOOKKEEPING_SIZE = 16;

export interface Part {
  readonly nodes: readonly Node[];
  /** Undefined for nodes that stay on the host. */
  readonly region?: PlannedRegion;
  readonly generated?: GeneratedRegion;
}

export const isWorthSending = (nodes: readonly RegionNode[]): boolean =>
  nodes.reduce((work, node) => work + estimateWork(node), 0) >= MIN_WORK;

/** It must be asked about nodes in running order. */
function selector(environment: Environment, { bufferBytes }: Limits, alwaysCompiles: boolean) {
  const onDevice = new Set<RegionValue>();
  const isBookkeeping = (value: RegionValue): boolean =>
    value.dtype !== 'float32' && sizeOf(value.dims) <= MAX_BOOKKEEPING_SIZE && !onDevice.has(value);
  return (node: RegionNode): boolean => {
    const values = [...node.inputs, ...node.outputs];
    // A loop's counter stays on the host, so that its condition needs no read-back.
    if (!alwaysCompiles && values.every(isBookkeeping)) return false;
    const fits = values.every(({ dims }) => sizeOf(dims) * ELEMENT_BYTES <= bufferBytes);
    if (!(fits && environment.isBuiltIn(node.op) && canLower(node))) return false;
    for (const output of node.outputs) onDevice.add(output);
    return true;
  };
}

/** Halves a region until each piece fits. A node that is too large by itself stays on the host. */
function fit({ nodes, region }: Part, limits: Limits): Part[] {
  const generated = region && generate(region, limits);
  if (generated) return [{ nodes, region, generated }];
  if (!region || nodes.length === 1) return [{ nodes }];
  return halves(nodes, region.outputs as Value[]).flatMap((half) => fit(half, limits));
}

export function partsOf(
  program: Program,
  environment: Environment,
  limits: Limits,
  alwaysCompiles: boolean,
): Part[] {
  const supports = selector(environment, limits, alwaysCompiles);
  return partition(program, supports).flatMap((part) => fit(part, limits));
}
