// The machine code for arithmetic on vectors.
import type { f32x4, f64x2, i32x4, i64x2 } from '@tensorweave/wasm';
import type { Assembler, Place } from '../x86/assembler.js';
import { MASK } from '../x86/convention.js';
import { FORMS, type Form, type Mnemonic } from '../x86/forms.js';
import type { Value } from './program.js';
import { moveVector, numberIn, type Rule, type Selector } from './selector.js';

const PREDICATES = { equal: 0x00, less: 0x11, lessEqual: 0x12, notEqual: 0x04 };
/** Each with the bit that suppresses the precision exception. */
const ROUNDINGS = { nearest: 8, floor: 9, ceil: 10 };
const SIGN = 0x80000000;
const TWO_TO_THE_31 = 0x4f000000;

type Build = (s: Selector, ...operands: Value[]) => Value;

export const rule = (operands: number, build: Build): Rule => ({
  operands,
  select: (s, node) => build(s, ...s.values(node)),
});

const isSingle = (mnemonic: Mnemonic): boolean => !(FORMS[mnemonic] as Form).isDouble;

const unary = (mnemonic: Mnemonic, immediate?: number): Rule =>
  rule(1, (s, x) => s.apply(mnemonic, [x], immediate, isSingle(mnemonic)));
const binary = (mnemonic: Mnemonic): Rule =>
  rule(2, (s, x, y) => s.apply(mnemonic, [x, y], undefined, isSingle(mnemonic)));
/** x86's minimum and maximum give their second operand if either is NaN, and `pmin` and `pmax` their first. */
const swapped = (mnemonic: Mnemonic): Rule =>
  rule(2, (s, x, y) => s.apply(mnemonic, [y, x], undefined, isSingle(mnemonic)));

const memoryLast = (places: Place[]): Place[] =>
  typeof places[0] === 'number' ? places : places.toReversed();

export const commutative = (mnemonic: Mnemonic): Rule =>
  rule(2, (s, x, y) =>
    s.vector([x, y], (a, result, places) => a.vector(mnemonic, [result, ...memoryLast(places)]), {
      inMemory: [0, 1],
      broadcasts: isSingle(mnemonic),
    }),
  );

const withBits =
  (mnemonic: Mnemonic, bits: number): Build =>
  (s, x) =>
    s.apply(mnemonic, [x, s.constant(() => bits)]);
export const not = withBits('vxorps', -1);

const shift = (mnemonic: Mnemonic): Rule => ({
  operands: 2,
  select: (s, { operands: [x, bits] }) =>
    s.vector([s.value(x)], (a, result, [source]) =>
      a.vector(mnemonic, [result, source], { immediate: numberIn(bits) }),
    ),
});

function compare(s: Selector, mnemonic: Mnemonic, x: Value, y: Value, immediate?: number): Value {
  if (!s.hasEvex) return s.apply(mnemonic, [x, y], immediate);
  return s.vector(
    [x, y],
    (a, result, places) => {
      a.vector(mnemonic, [MASK, ...places], { immediate });
      a.vector('vpmovm2d', [result, MASK]);
    },
    { inMemory: [1], broadcasts: true },
  );
}

const floatComparison = (predicate: number): Rule =>
  rule(2, (s, x, y) => compare(s, 'vcmpps', x, y, predicate));

/**
 * An instruction with three operands, of which it overwrites the first, and only the last may be in memory.
 * `emit` is given them in that order, and which of `operands` each is.
 */
function ternary(
  s: Selector,
  operands: Value[],
  emit: (a: Assembler, places: Place[], order: number[]) => void,
): Value {
  return s.vector(
    operands,
    (a, result, places) => {
      const inMemory = places.findIndex((place) => typeof place !== 'number');
      const first = places.includes(result) ? places.indexOf(result) : inMemory >= 0 ? inMemory : 2;
      const others = [0, 1, 2].filter((operand) => operand !== first);
      const [second, third] = others[0] === inMemory ? others.reverse() : others;
      moveVector(a, result, places[first]);
      emit(a, [result, places[second], places[third]], [first, second, third]);
    },
    { inMemory: [0, 1, 2], broadcasts: true, isDestructive: true },
  );
}

/** By where the addend is among the operands. */
const MULTIPLY_ADDS = ['vfmadd231ps', 'vfmadd132ps', 'vfmadd213ps'] as const;
/** What each operand of `vpternlogd` is, through the eight rows of its truth table. */
const TRUTH_COLUMNS = [0xf0, 0xcc, 0xaa];

export function bitselect(s: Selector, onTrue: Value, onFalse: Value, mask: Value): Value {
  if (!s.hasEvex)
    return s.apply('vorps', [s.apply('vandps', [mask, onTrue]), s.apply('vandnps', [mask, onFalse])]);
  return ternary(s, [onTrue, onFalse, mask], (a, places, order) => {
    const [x, y, chooser] = [0, 1, 2].map((operand) => TRUTH_COLUMNS[order.indexOf(operand)]);
    a.vector('vpternlogd', places, { immediate: (x & chooser) | (y & ~chooser) });
  });
}

/** Lane `i` gets lane `source(i)`. */
export const permute = (s: Selector, x: Value, source: (lane: number) => number): Value =>
  s.apply('vpermps', [s.constant(source), x]);

/** x86 gives the lowest integer for NaN and for all that is out of range. */
function truncateSaturating(s: Selector, x: Value): Value {
  const number = s.apply('vandps', [compare(s, 'vcmpps', x, x, PREDICATES.equal), x]);
  const isTooLarge = compare(
    s,
    'vcmpps',
    s.constant(() => TWO_TO_THE_31),
    number,
    PREDICATES.lessEqual,
  );
  return s.apply('vxorps', [s.apply('vcvttps2dq', [number]), isTooLarge]);
}

export const F32X4_RULES = {
  eq: floatComparison(PREDICATES.equal),
  ne: floatComparison(PREDICATES.notEqual),
  lt: floatComparison(PREDICATES.less),
  le: floatComparison(PREDICATES.lessEqual),
  ceil: unary('vroundps', ROUNDINGS.ceil),
  floor: unary('vroundps', ROUNDINGS.floor),
  nearest: unary('vroundps', ROUNDINGS.nearest),
  abs: rule(1, withBits('vandps', ~SIGN)),
  neg: rule(1, withBits('vxorps', SIGN)),
  sqrt: unary('vsqrtps'),
  add: commutative('vaddps'),
  sub: binary('vsubps'),
  mul: commutative('vmulps'),
  div: binary('vdivps'),
  pmin: swapped('vminps'),
  pmax: swapped('vmaxps'),
  convert: unary('vcvtdq2ps'),
  // The conversion fills the low half of the vector, and clears the high one.
  demote: rule(1, (s, x) =>
    permute(s, s.apply('vcvtpd2ps', [x]), (lane) => (lane & 2 ? s.lanes - 1 : 2 * (lane >> 2) + (lane & 1))),
  ),
  relaxedMadd: rule(3, (s, ...operands) =>
    ternary(s, operands, (a, places, order) => a.vector(MULTIPLY_ADDS[order.indexOf(2)], places)),
  ),
} satisfies Record<keyof typeof f32x4, Rule>;

/** `extractLane` is with the rules that move lanes. */
export const I32X4_RULES = {
  eq: rule(2, (s, x, y) => compare(s, 'vpcmpeqd', x, y)),
  ne: rule(2, (s, x, y) => not(s, compare(s, 'vpcmpeqd', x, y))),
  lt: rule(2, (s, x, y) => compare(s, 'vpcmpgtd', y, x)),
  le: rule(2, (s, x, y) => not(s, compare(s, 'vpcmpgtd', x, y))),
  shl: shift('vpslld'),
  shr: shift('vpsrad'),
  add: commutative('vpaddd'),
  sub: binary('vpsubd'),
  mul: commutative('vpmulld'),
  truncSat: rule(1, truncateSaturating),
} satisfies Record<Exclude<keyof typeof i32x4, 'extractLane'>, Rule>;

export const I64X2_RULES = { shl: shift('vpsllq') } satisfies Record<keyof typeof i64x2, Rule>;

export const F64X2_RULES = {
  promoteLow: rule(1, (s, x) =>
    s.apply('vcvtps2pd', [permute(s, x, (lane) => 4 * (lane >> 1) + (lane & 1))]),
  ),
  nearest: unary('vroundpd', ROUNDINGS.nearest),
  add: commutative('vaddpd'),
  sub: binary('vsubpd'),
  mul: commutative('vmulpd'),
  div: binary('vdivpd'),
  pmin: swapped('vminpd'),
  pmax: swapped('vmaxpd'),
} satisfies Record<keyof typeof f64x2, Rule>;
