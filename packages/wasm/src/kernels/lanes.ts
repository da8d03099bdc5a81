// Moves vectors to and from memory, whatever the distance between their lanes.

import { ELEMENT_BYTES } from '@tensorweave/compiler';
import type { FunctionBuilder } from '../assembler/function-builder.js';
import { type Int, type IntLike, i32, i32x4, type Vec, v128 } from '../assembler/instructions.js';
import { advanced, type VectorBuilder } from './kernel-builder.js';
import { range } from './range.js';

/** All that a kernel's code knows of a stride. */
export type StrideKind = 'zero' | 'unit' | 'any';

export const strideKind = (stride: number): StrideKind =>
  stride === 0 ? 'zero' : stride === 1 ? 'unit' : 'any';

/** A stride in bytes: a number if its kind tells it, and otherwise read as an argument. */
export const strideBytes = (kind: StrideKind, read: () => Int): IntLike =>
  kind === 'zero' ? 0 : kind === 'unit' ? ELEMENT_BYTES : read();

/** Elements `first` to `first + count - 1` of a sequence that starts at `address`, `step` bytes apart. */
export interface Lanes {
  readonly address: Int;
  readonly step: IntLike;
  readonly first: number;
  readonly count: number;
  /** From `firstLanes`, where only the running code knows how many adjacent elements there are. */
  readonly mask?: Vec;
}

function locate({ address, step, first }: Lanes, lane: number): [address: Int, offset: number] {
  return typeof step === 'number'
    ? [address, (first + lane) * step]
    : [advanced(address, first + lane, step), 0];
}

function loadEachLane(count: number, at: (lane: number) => [Int, number]): Vec {
  return range(count)
    .slice(1)
    .reduce((vector, lane) => v128.load32Lane(...at(lane), vector, lane), v128.load32Splat(...at(0)));
}

/** One element fills every lane. Adjacent ones that do not fill a vector are read with whatever follows them. */
export function loadLanes(lanes: Lanes): Vec {
  if (lanes.step === 0 || lanes.count === 1) return v128.load32Splat(...locate(lanes, 0));
  if (lanes.step === ELEMENT_BYTES) return v128.load(...locate(lanes, 0));
  return loadEachLane(lanes.count, (lane) => locate(lanes, lane));
}

/** Loads each lane from further on by the bytes in that lane of `offsets`, which `areEqual` may say are all the same. */
export function gatherLanes(k: FunctionBuilder, lanes: Lanes, offsets: Vec, areEqual: boolean): Vec {
  const shifted = (lane: number): Lanes => ({
    ...lanes,
    address: k.let(i32.add(lanes.address, i32x4.extractLane(offsets, lane))),
  });
  return areEqual ? loadLanes(shifted(0)) : loadEachLane(lanes.count, (lane) => locate(shifted(lane), lane));
}

/** Writes exactly these elements. `value` must be a variable. */
export function storeLanes(k: VectorBuilder, lanes: Lanes, value: Vec): void {
  const { step, count, mask } = lanes;
  const { wide } = k.isa;
  if (step === ELEMENT_BYTES && count === k.lanes && !mask) k.do(v128.store(...locate(lanes, 0), value));
  else if (step === ELEMENT_BYTES && count > 1 && wide)
    k.do(wide.storeMasked(...locate(lanes, 0), value, mask ?? wide.firstLanes(count)));
  else for (const lane of range(count)) k.do(v128.store32Lane(...locate(lanes, lane), value, lane));
}
