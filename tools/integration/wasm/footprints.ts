// Native code is safe only if kernels touch no more than the proof of bounds takes them to. So the integer part of
// their code is interpreted here, and every address is held to the step's footprint.
import {
  ELEMENT_BYTES,
  offsetOf,
  type PackedStep,
  type Region,
  scheduleRegion,
  type TensorBuffer,
  type View,
} from '@tensorweave/compiler';
import { sizeOf } from '@tensorweave/tensor';
import type { InstructionSet, Kernel } from '@tensorweave/wasm';
import { extentOf, footprintOf } from '../../../packages/native/src/bounds.js';
import type { Loader } from '../../../packages/native/src/host/loader.js';
import type { InstructionSetName } from '../../../packages/native/src/host/processor.js';
import { instructionSet } from '../../../packages/native/src/instruction-sets.js';
import { treesOf } from '../../../packages/native/src/translate/rules.js';
import type { Tree } from '../../../packages/native/src/translate/selector.js';
import { targetOf } from '../../../packages/wasm/src/compiled-region.js';
import { launchOf } from '../../../packages/wasm/src/kernels/launch.js';

/** Far enough apart that a stray address is in no other buffer. */
const BUFFER_SPACING = 2 ** 22;
/** A vector, or an integer from one. It spreads through arithmetic, and native code checks such addresses itself. */
const DATA = Number.NaN;

const ARITHMETIC: Record<string, (x: number, y: number, z: number) => number | boolean> = {
  'i32.eq': (x, y) => x === y,
  'i32.lt': (x, y) => x < y,
  'i32.gt': (x, y) => x > y,
  'i32.le': (x, y) => x <= y,
  'i32.ge': (x, y) => x >= y,
  'i32.add': (x, y) => x + y,
  'i32.sub': (x, y) => x - y,
  'i32.mul': Math.imul,
  'i32.divUnsigned': (x, y) => (x >>> 0) / (y >>> 0),
  'i32.select': (x, y, condition) => (condition ? x : y),
};

/** Where each structured instruction, and each `else`, has its `else` or its `end`. */
function closersOf(statements: readonly Tree[]): number[] {
  const [closers, open]: number[][] = [[], []];
  for (const [position, { kind }] of statements.entries()) {
    if (kind.name === 'else' || kind.name === 'end') closers[open.pop() as number] = position;
    if (['block', 'loop', 'if', 'else'].includes(kind.name)) open.push(position);
  }
  return closers;
}

/** Runs a kernel's tasks, and tells `touch` of each access. A vector is only ever known as a mask, by its count. */
function interpret(
  statements: readonly Tree[],
  lanes: number,
  args: readonly number[],
  tasks: number,
  touch: (first: number, count: number, isWrite: boolean) => void,
): void {
  const locals = [0, 0, tasks];
  const evaluate = ({ kind, operands, immediates }: Tree): number => {
    const { name } = kind;
    if (name === 'localGet') return locals[immediates[0]];
    if (name === 'i32.const') return immediates[0];
    const values = operands.map(evaluate);
    const first = values[0];
    if (name === 'localSet') locals[immediates[0]] = first;
    else if (name === 'i32.load') return args[(first + immediates[0]) / ELEMENT_BYTES];
    else if (name === 'wide.firstLanes') return first;
    else if (name.startsWith('i32.'))
      return values.includes(DATA) ? DATA : Number(ARITHMETIC[name](first, values[1], values[2])) | 0;
    else if (kind.immediates?.[0] === 'memory' && name !== 'wide.prefetch' && !Number.isNaN(first)) {
      const count = name === 'wide.storeMasked' ? values[2] : name.includes('32') ? 1 : lanes;
      touch(((first >>> 0) + immediates[0]) / ELEMENT_BYTES, count, kind.isStatement === true);
    }
    return DATA;
  };

  const closers = closersOf(statements);
  const open: number[] = [];
  for (let position = 0; position < statements.length; position++) {
    const { kind, operands, immediates } = statements[position];
    if (kind.name === 'block' || kind.name === 'loop') open.push(position);
    else if (kind.name === 'end') open.pop();
    else if (kind.name === 'else') position = closers[position] - 1;
    else if (kind.name === 'if') {
      open.push(position);
      if (evaluate(operands[0])) continue;
      position = closers[position];
      if (statements[position].kind.name === 'end') open.pop();
    } else if (kind.name !== 'branchIf') evaluate(statements[position]);
    else if (evaluate(operands[0])) {
      open.length -= immediates[0];
      const target = open[open.length - 1];
      position = statements[target].kind.name === 'loop' ? target : closers[target] - 1;
    }
  }
}

/** An instruction set whose kernels are their statements, under a name of its own in the cache. Any host has it. */
export const interpreted = (name: InstructionSetName): InstructionSet => ({
  ...instructionSet(name, {} as Loader),
  name: `${name} as trees`,
  assemble: ({ body }) => treesOf(body) as unknown as Kernel,
});

export const stepsOf = (region: Region, isa: InstructionSet): readonly PackedStep[] =>
  scheduleRegion(region, targetOf(isa)).steps;

/** Whether a step's kernel reads or writes outside `footprint`, and whether it leaves some of its stores unwritten. */
export function strays(
  step: PackedStep,
  isa: InstructionSet,
  footprint = footprintOf(step, isa.lanes),
): string[] {
  const starts = new Map<TensorBuffer, number>();
  const startOf = ({ buffer }: View): number => {
    if (!starts.has(buffer)) starts.set(buffer, (starts.size + 1) * BUFFER_SPACING);
    return starts.get(buffer) as number;
  };
  const readable = footprint.reads.map(({ view, overhang }) => {
    const [lowest, highest] = extentOf(view);
    return { from: startOf(view) + lowest, to: startOf(view) + highest + overhang + 1 };
  });
  const writable = new Set(
    footprint.writes.flatMap((view) =>
      Array.from({ length: sizeOf(view.dims) }, (_, i) => startOf(view) + offsetOf(view, i)),
    ),
  );
  const unwritten = new Set(writable);

  const found = new Set<string>();
  const launch = launchOf(step, isa);
  const args = launch.arguments.map((x) =>
    typeof x === 'number' ? x | 0 : ELEMENT_BYTES * (startOf(x) + x.offset),
  );
  interpret(launch.kernel as unknown as Tree[], isa.lanes, args, launch.tasks, (first, count, isWrite) => {
    if (!isWrite && !readable.some(({ from, to }) => first >= from && first + count <= to)) found.add('read');
    for (let element = first; isWrite && element < first + count; element++) {
      if (!writable.has(element)) found.add('write');
      unwritten.delete(element);
    }
  });
  return unwritten.size > 0 ? [...found, 'unwritten'] : [...found];
}

/** Says how each step of a region strays, if any does. */
export const straysIn = (region: Region, isa: InstructionSet): string[] =>
  stepsOf(region, isa).flatMap((step) =>
    strays(step, isa).map((fault) => `${fault}: ${step.kind} [${step.dims}] of ${step.nodes[0]?.op}`),
  );
