// The machine code that moves vectors and their lanes: to and from memory, and among themselves.
import type { v128, WideInstructions } from '@tensorweave/wasm';
import { type Memory, RAX, RDX } from '../x86/assembler.js';
import { MASK } from '../x86/convention.js';
import { bitselect, commutative, not, permute, rule } from './arithmetic-rules.js';
import type { Access, Emit, Value } from './program.js';
import { numberIn, type Rule, type Selector, type Tree } from './selector.js';

const GROUP = { lanes: 4, bytes: 16 };

const constant: Rule = {
  operands: 0,
  immediates: ['sixteenBytes'],
  select(s, { immediates }) {
    const words = new Int32Array(Uint8Array.from(immediates).buffer);
    return s.constant((lane) => words[lane % GROUP.lanes]);
  },
};

const loadSplat = (s: Selector, node: Tree): Value => s.load(true, { ...s.access(node, 4), broadcast: true });

/** The lanes of `onTrue` that `takes` names, and the others of `onFalse`. */
function blend(s: Selector, onTrue: Value, onFalse: Value, takes: (lane: number) => boolean): Value {
  if (s.hasEvex)
    return bitselect(
      s,
      onTrue,
      onFalse,
      s.constant((lane) => (takes(lane) ? -1 : 0)),
    );
  let bits = 0;
  for (let lane = 0; lane < s.lanes; lane++) if (takes(lane)) bits |= 1 << lane;
  return s.apply('vblendps', [onFalse, onTrue], bits);
}

function loadLane(s: Selector, node: Tree): Value {
  // Before the address, or a chain of these would need a register for each of its addresses.
  const into = s.value(node.operands[1]);
  return blend(s, loadSplat(s, node), into, (lane) => lane === node.immediates[1]);
}

/** A vector whose first group is the one that has this lane. */
function groupOf(s: Selector, x: Value, lane: number): Value {
  const immediate = Math.floor(lane / GROUP.lanes);
  if (immediate === 0) return x;
  return s.vector([x], (a, result, [source]) => a.vector('vextractf128', [result, source], { immediate }));
}

const store = (s: Selector, target: Access, operands: Value[], emit: Emit): void =>
  s.effect([target, ...operands], emit, { role: 'store' });

/** Writes the first 16, 32 or 64 bytes of a vector. */
const storeWhole = (s: Selector, target: Access, x: Value): void =>
  store(s, target, [x], (a, _, places) => a.vector('vmovups store', places, { bytes: target.bytes }));

function storeLane(s: Selector, target: Access, x: Value, lane: number): void {
  const immediate = lane % GROUP.lanes;
  store(s, target, [groupOf(s, x, lane)], (a, _, places) => {
    if (immediate === 0) a.vector('vmovss store', places, { bytes: GROUP.bytes });
    else a.vector('vextractps', places, { bytes: GROUP.bytes, immediate });
  });
}

function storeFirstLanes(s: Selector, target: Access, x: Value, count: number): void {
  if ([4, 8, 16].includes(count)) storeWhole(s, { ...target, bytes: 4 * count }, x);
  else if (s.hasEvex) {
    store(s, target, [x], (a, _, places) => {
      a.immediate('mov', RAX, 2 ** count - 1);
      a.vector('kmovw', [MASK, RAX], { bytes: GROUP.bytes });
      a.vector('vmovups store', places, { mask: MASK });
    });
  } else {
    // `vmaskmovps` is slow on AMD's processors.
    const whole = count - (count % GROUP.lanes);
    if (whole > 0) storeWhole(s, { ...target, bytes: GROUP.bytes }, x);
    for (let lane = whole; lane < count; lane++)
      storeLane(s, { ...target, offset: target.offset + 4 * lane, bytes: 4 }, x, lane);
  }
}

function storeMasked(s: Selector, node: Tree): void {
  const [, value, mask] = node.operands;
  const [target, x] = [s.access(node, s.vectorBytes), s.value(value)];
  const count = mask.kind.name === 'wide.firstLanes' ? numberIn(mask.operands[0]) : undefined;
  if (count !== undefined) {
    storeFirstLanes(s, target, x, count);
    return;
  }
  store(s, target, [s.value(mask), x], (a, _, [memory, lanes, source]) => {
    if (!s.hasEvex) return a.vector('vmaskmovps store', [memory, lanes, source]);
    a.vector('vpmovd2m', [MASK, lanes]);
    a.vector('vmovups store', [memory, source], { mask: MASK });
  });
}

/** Reads a vector of ones followed by one of zeros, starting `count` lanes before the zeros. */
function firstLanes(s: Selector, count: Value): Value {
  const table = s.table(Array.from({ length: 2 * s.lanes }, (_, lane) => (lane < s.lanes ? -1 : 0)));
  return s.vector(
    [count],
    (a, result, [lanes]) => {
      a.multiply(RDX, lanes, 4);
      a.integer('lea', RAX, { offset: table.offset + s.vectorBytes }, true);
      a.integer('sub', RAX, RDX, true);
      a.vector('vmovups', [result, { base: RAX, offset: 0 }]);
    },
    { trustsIntegers: true },
  );
}

function shuffle(s: Selector, node: Tree): Value {
  const sources = s.values(node);
  const lanes = [0, 1, 2, 3].map((lane) => node.immediates[4 * lane] / 4);
  if (lanes.join() === '0,4,1,5') return s.apply('vunpcklps', sources);
  if (lanes.join() === '2,6,3,7') return s.apply('vunpckhps', sources);
  const order = lanes.reduce((bits, lane, i) => bits | ((lane & 3) << (2 * i)), 0);
  const from = lanes.map((lane) => sources[lane >> 2]);
  if (from[0] === from[1] && from[2] === from[3]) return s.apply('vshufps', [from[0], from[2]], order);
  const [x, y] = sources.map((source) => s.apply('vshufps', [source, source], order));
  return blend(s, x, y, (lane) => lanes[lane % GROUP.lanes] < GROUP.lanes);
}

export const EXTRACT_LANE: Rule = {
  operands: 1,
  immediates: ['unsigned'],
  select: (s, { operands, immediates: [lane] }) =>
    s.integer([groupOf(s, s.value(operands[0]), lane)], (a, result, [source]) =>
      a.vector('vextractps', [result, source], { bytes: GROUP.bytes, immediate: lane % GROUP.lanes }),
    ),
};

export const V128_RULES = {
  const: constant,
  constDouble: constant,
  load: {
    operands: 1,
    immediates: ['memory'],
    select: (s, node) => s.load(true, s.access(node, s.vectorBytes)),
  },
  load32Splat: { operands: 1, immediates: ['memory'], select: loadSplat },
  load32Lane: { operands: 2, immediates: ['memory', 'unsigned'], select: loadLane },
  store: {
    operands: 2,
    immediates: ['memory'],
    isStatement: true,
    select: (s, node) => storeWhole(s, s.access(node, s.vectorBytes), s.value(node.operands[1])),
  },
  store32Lane: {
    operands: 2,
    immediates: ['memory', 'unsigned'],
    isStatement: true,
    select: (s, node) => storeLane(s, s.access(node, 4), s.value(node.operands[1]), node.immediates[1]),
  },
  shuffle: { operands: 2, immediates: ['sixteenBytes'], select: shuffle },
  not: rule(1, not),
  and: commutative('vandps'),
  or: commutative('vorps'),
  xor: commutative('vxorps'),
  bitselect: rule(3, bitselect),
} satisfies Record<keyof typeof v128, Rule>;

export const WIDE_RULES = {
  swapGroups: {
    operands: 1,
    immediates: ['unsigned'],
    select: (s, { operands, immediates: [distance] }) =>
      permute(s, s.value(operands[0]), (lane) => lane ^ distance),
  },
  firstLanes: rule(1, firstLanes),
  storeMasked: { operands: 3, immediates: ['memory'], isStatement: true, select: storeMasked },
  prefetch: {
    operands: 1,
    immediates: ['memory'],
    isStatement: true,
    select: (s, node) => s.effect([s.access(node, 0)], (a, _, [line]) => a.prefetch(line as Memory), {}),
  },
} satisfies Record<keyof WideInstructions, Rule>;
