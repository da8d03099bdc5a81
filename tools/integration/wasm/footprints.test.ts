// Native code is safe only if kernels touch no more than the proof of bounds takes them to. So the integer part of
// their code is interpreted here, for the steps of random graphs, and every address is held to the step's footprint.
import { ELEMENT_BYTES, offsetOf, scheduleRegion } from '@tensorweave/compiler';
import { sizeOf } from '@tensorweave/tensor';
import { supports } from '@tensorweave/wasm';
import { describe, expect, test } from 'vitest';
import { extentOf, footprintOf } from '../../../packages/native/src/bounds.js';
import { instructionSet } from '../../../packages/native/src/instruction-sets.js';
import { treesOf } from '../../../packages/native/src/translate/rules.js';
import { targetOf } from '../../../packages/wasm/src/compiled-region.js';
import { launchOf } from '../../../packages/wasm/src/kernels/launch.js';
import { sketch, weights } from '../../../packages/wasm/test/sketch.js';
import { randomGraph } from './random-ops.js';

const GRAPHS = 120;
/** Far enough apart that a stray address is in no other buffer. */
const BUFFER_SPACING = 2 ** 22;
/** An integer that comes from a vector. It spreads through arithmetic, and native code checks such addresses itself. */
const DATA = Number.NaN;

const ARITHMETIC = {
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
function closersOf(statements) {
  const [closers, open] = [new Map(), []];
  for (const [position, { kind }] of statements.entries()) {
    if (kind.name === 'else' || kind.name === 'end') closers.set(open.pop(), position);
    if (['block', 'loop', 'if', 'else'].includes(kind.name)) open.push(position);
  }
  return closers;
}

/** Runs a kernel's tasks, and tells `touch` of each access. A vector is only ever known as a mask, by its count. */
function interpret(statements, { lanes }, args, tasks, touch) {
  const locals = [0, 0, tasks];
  const evaluate = ({ kind: { name }, operands, immediates: [immediate] }) => {
    const values = operands.map(evaluate);
    const [first, , mask] = values;
    if (name === 'i32.const') return immediate;
    if (name === 'localGet') return locals[immediate];
    if (name === 'localSet') locals[immediate] = first;
    if (name === 'i32.load') return args[(first + immediate) / ELEMENT_BYTES];
    if (name === 'wide.firstLanes') return first;
    if (/load|store/.test(name) && !Number.isNaN(first)) {
      const count = name === 'wide.storeMasked' ? mask : name.includes('32') ? 1 : lanes;
      touch(((first >>> 0) + immediate) / ELEMENT_BYTES, count, name.includes('store'));
    }
    if (!name.startsWith('i32.') || values.some(Number.isNaN)) return DATA;
    return ARITHMETIC[name](...values) | 0;
  };

  const closers = closersOf(statements);
  const open = [];
  for (let position = 0; position < statements.length; position++) {
    const { kind, operands, immediates } = statements[position];
    if (kind.name === 'block' || kind.name === 'loop') open.push(position);
    else if (kind.name === 'end') open.pop();
    else if (kind.name === 'else') position = closers.get(position) - 1;
    else if (kind.name === 'if') {
      open.push(position);
      if (evaluate(operands[0])) continue;
      position = closers.get(position);
      if (statements[position].kind.name === 'end') open.pop();
    } else if (kind.name !== 'branchIf') evaluate(statements[position]);
    else if (evaluate(operands[0])) {
      open.length -= immediates[0];
      const target = open.at(-1);
      position = statements[target].kind.name === 'loop' ? target : closers.get(target) - 1;
    }
  }
}

/** The accesses of a step's kernel that are outside `footprint`, and the elements that it leaves unwritten. */
function strays(step, isa, footprint = footprintOf(step, isa.lanes)) {
  const starts = new Map();
  const startOf = ({ buffer }) =>
    starts.get(buffer) ?? starts.set(buffer, (starts.size + 1) * BUFFER_SPACING).get(buffer);
  const readable = footprint.reads.map(({ view, overhang }) => {
    const [lowest, highest] = extentOf(view);
    return [startOf(view) + lowest, startOf(view) + highest + overhang];
  });
  const writable = new Set(
    footprint.writes.flatMap((view) =>
      Array.from({ length: sizeOf(view.dims) }, (_, i) => startOf(view) + offsetOf(view, i)),
    ),
  );
  const unwritten = new Set(writable);

  const found = new Set();
  const launch = launchOf(step, isa);
  const args = launch.arguments.map((x) =>
    typeof x === 'number' ? x | 0 : ELEMENT_BYTES * (startOf(x) + x.offset),
  );
  interpret(launch.kernel, isa, args, launch.tasks, (first, count, isWrite) => {
    if (!isWrite && !readable.some(([lowest, highest]) => first >= lowest && first + count - 1 <= highest))
      found.add('read');
    for (let element = first; isWrite && element < first + count; element++) {
      if (!writable.has(element)) found.add('write');
      unwritten.delete(element);
    }
  });
  return unwritten.size > 0 ? [...found, 'unwritten'] : [...found];
}

const SAME = { strides: [1, 1, 1, 1], padding: 'SAME' };
const convolution = (op, dims, filter, outputs = dims[3]) =>
  sketch((s) => s.op(op, [s.input(dims), weights(...filter)], [...dims.slice(0, 3), outputs], SAME));

/** Code that random graphs are too small to get. */
const LARGE = [
  convolution('Conv2D', [1, 9, 10, 37], [3, 3, 37, 70], 70),
  convolution('DepthwiseConv2dNative', [1, 3, 7, 512], [3, 3, 512, 1]),
  convolution('DepthwiseConv2dNative', [1, 4, 29, 88], [3, 3, 88, 1]),
  sketch((s) =>
    s.op('MatMul', [s.input([70, 37]), s.input([75, 70])], [37, 75], {
      transpose_a: true,
      transpose_b: true,
    }),
  ),
];

describe.each(['avx2', 'avx512'])('with %s', (name) => {
  // Its kernels are their statements, so it needs a name of its own in the cache.
  const isa = { ...instructionSet(name), name: `${name} as trees`, assemble: ({ body }) => treesOf(body) };
  const stepsOf = (region) => scheduleRegion(region, targetOf(isa)).steps;

  test('kernels write exactly their stores, and read within their footprints', () => {
    const graphs = Array.from({ length: GRAPHS }, (_, seed) => randomGraph(seed));
    const regions = graphs
      .filter(({ nodes }) => nodes.every(supports))
      .map((g) => g.region(g.chooseOutputs()));
    const steps = [...regions, ...LARGE].flatMap(stepsOf);
    expect(new Set(steps.map(({ kind }) => kind)).size).toBe(3);
    const describeStep = ({ kind, dims, nodes }) => `${kind} [${dims}] of ${nodes[0].op}`;
    expect(
      steps.flatMap((step) => strays(step, isa).map((fault) => `${fault}: ${describeStep(step)}`)),
    ).toEqual([]);
  });

  test('a footprint that is too small is noticed', () => {
    const [step] = stepsOf(sketch((s) => s.op('Neg', [s.input([19])])));
    const { reads, writes } = footprintOf(step, isa.lanes);
    expect(strays(step, isa, { writes, reads: reads.map(({ view }) => ({ view, overhang: 0 })) })).toEqual([
      'read',
    ]);
    expect(strays(step, isa, { reads, writes: [{ ...writes[0], dims: [18] }] })).toEqual(['write']);
  });
});
