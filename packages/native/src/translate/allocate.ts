// Priority-based register allocation over live intervals. A value has one place for all its life, and those of the
// innermost loops choose first. Generators copy a variable before a loop changes it, which splits its interval for us.
import { RSP } from '../x86/assembler.js';
import { ALLOCATABLE } from '../x86/convention.js';
import { type Program, type Value, valueIn } from './program.js';

/** How many times a loop is taken to run. */
const LOOP_WEIGHT = 8;

/** Instruction `i` reads at position `2i + 1` and writes at `2i + 2`. Parameters are written at 0. */
interface Interval {
  readonly value: Value;
  start: number;
  end: number;
  /** How many loops are around its innermost use. */
  depth: number;
  weight: number;
  /** Values whose register it had best share. */
  readonly partners: Set<Value>;
}

function intervalsOf({ parameters, instructions }: Program): Interval[] {
  const intervals = new Map<Value, Interval>();
  const open: number[] = [];
  /** Inner ones first. */
  const loops: { start: number; end: number }[] = [];
  const touch = (value: Value, position: number): Interval => {
    const interval = intervals.get(value) ?? {
      value,
      start: position,
      end: 0,
      depth: 0,
      weight: 0,
      partners: new Set(),
    };
    intervals.set(value, interval);
    interval.end = position;
    interval.depth = Math.max(interval.depth, open.length);
    interval.weight += LOOP_WEIGHT ** open.length;
    return interval;
  };

  for (const parameter of parameters) touch(parameter, 0);
  let position = 1;
  for (const { result, operands, traits } of instructions) {
    if (traits.role === 'loopStart') open.push(position);
    if (traits.role === 'loopEnd') loops.push({ start: open.pop() as number, end: position });
    const read = operands.map((operand) => touch(valueIn(operand), position));
    const written = result && touch(result, position + 1);
    if (written && traits.isDestructive) {
      for (const source of read) {
        if (source.value.isVector !== result.isVector || source === written) continue;
        source.partners.add(result);
        written.partners.add(source.value);
      }
    }
    position += 2;
  }
  // What lives into a loop or out of it must last through every round.
  for (const interval of intervals.values()) {
    for (const { start, end } of loops) {
      if (interval.start < start && interval.end > start) interval.end = Math.max(interval.end, end);
      else if (interval.start < end && interval.end > end) interval.start = Math.min(interval.start, start);
    }
  }
  return [...intervals.values()];
}

/** Gives the spilled values stack slots, from `firstByte` on. Those never live together share one. */
function assignSlots(spilled: Interval[], slotBytes: number, firstByte: number): number {
  const busyUntil: number[] = [];
  for (const { value, start, end } of spilled.sort((x, y) => x.start - y.start)) {
    const free = busyUntil.findIndex((position) => position < start);
    const slot = free < 0 ? busyUntil.length : free;
    busyUntil[slot] = end;
    value.place = { base: RSP, offset: firstByte + slot * slotBytes };
  }
  return firstByte + busyUntil.length * slotBytes;
}

/** The registers of a set that are taken nowhere from `start` to `end`. */
function freeThroughout(registers: number, taken: Int32Array, start: number, end: number): number {
  let free = registers;
  for (let position = start; position <= end && free !== 0; position++) free &= ~taken[position];
  return free;
}

function take(register: number, taken: Int32Array, start: number, end: number): void {
  for (let position = start; position <= end; position++) taken[position] |= 1 << register;
}

function preferred(free: number, partners: ReadonlySet<Value>): number {
  for (const { place } of partners) if (typeof place === 'number' && free & (1 << place)) return place;
  return 31 - Math.clz32(free & -free);
}

/**
 * Gives each value its place, and says where the stack slots end. It uses the vector registers below
 * `vectorRegisters`, and the stack from `firstByte`, which is aligned for vectors.
 */
export function allocate(
  program: Program,
  vectorRegisters: number,
  vectorBytes: number,
  firstByte: number,
): number {
  const density = ({ weight, start, end }: Interval): number => weight / (end - start + 1);
  const intervals = intervalsOf(program).sort((x, y) => y.depth - x.depth || density(y) - density(x));
  let frameBytes = firstByte;

  for (const isVector of [true, false]) {
    const all = isVector
      ? 2 ** vectorRegisters - 1
      : ALLOCATABLE.reduce((set, register) => set | (1 << register), 0);
    /** The set of registers in use at each position. */
    const taken = new Int32Array(2 * program.instructions.length + 2);
    const spilled: Interval[] = [];
    for (const interval of intervals) {
      const { value, start, end, partners } = interval;
      if (value.isVector !== isVector) continue;
      const free = freeThroughout(all, taken, start, end);
      if (free !== 0) {
        value.place = preferred(free, partners);
        take(value.place, taken, start, end);
      } else if (value.constant) value.place = value.constant;
      else spilled.push(interval);
    }
    frameBytes = assignSlots(spilled, isVector ? vectorBytes : 4, frameBytes);
  }
  return frameBytes;
}
