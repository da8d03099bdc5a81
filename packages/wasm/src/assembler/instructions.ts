// WebAssembly instructions as typed expression constructors, under their names in the specification.
// An expression is only code: using it twice computes it twice. `FunctionBuilder.let` computes it once.

import { type Code, signed, unsigned, type ValueType } from './encoding.js';

export interface Expression<Type extends ValueType> {
  readonly type: Type;
  readonly code: Code;
}

/** A 32-bit integer: an address, a count or a condition. */
export type Int = Expression<'i32'>;
export type IntLike = Int | number;
/** Four 32-bit lanes. */
export type Vec = Expression<'v128'>;

/** An instruction with an effect and no value, for `FunctionBuilder.do`. */
export interface Statement {
  readonly effect: Code;
}

const int = (code: Code): Int => ({ type: 'i32', code });
const vec = (code: Code): Vec => ({ type: 'v128', code });
const simd = (opcode: number): Code => [0xfd, unsigned(opcode)];

export const intCode = (x: IntLike): Code => (typeof x === 'number' ? [0x41, signed(x | 0)] : x.code);

const intBinary = (opcode: number) => (a: IntLike, b: IntLike) => int([intCode(a), intCode(b), opcode]);
const unary = (opcode: number) => (a: Vec) => vec([a.code, simd(opcode)]);
const binary = (opcode: number) => (a: Vec, b: Vec) => vec([a.code, b.code, simd(opcode)]);
const ternary = (opcode: number) => (a: Vec, b: Vec, c: Vec) => vec([a.code, b.code, c.code, simd(opcode)]);
const shift = (opcode: number) => (a: Vec, bits: number) => vec([a.code, intCode(bits), simd(opcode)]);

/** Every access is aligned to 4 bytes, and no more is promised. `offset` must not be negative. */
const memoryArgument = (offset: number): Code => [2, unsigned(offset)];

function load(opcode: number): (address: IntLike, offset?: number) => Vec {
  return (address, offset = 0) => vec([intCode(address), simd(opcode), memoryArgument(offset)]);
}

function storeLane(opcode: number): (address: Int, offset: number, value: Vec, lane: number) => Statement {
  return (address, offset, value, lane) => ({
    effect: [address.code, value.code, simd(opcode), memoryArgument(offset), lane],
  });
}

export const i32 = {
  const: (value: number): Int => int(intCode(value)),
  load: (address: IntLike, offset = 0): Int => int([intCode(address), 0x28, memoryArgument(offset)]),
  eq: intBinary(0x46),
  ne: intBinary(0x47),
  lt: intBinary(0x48),
  gt: intBinary(0x4a),
  le: intBinary(0x4c),
  ge: intBinary(0x4e),
  add: intBinary(0x6a),
  sub: intBinary(0x6b),
  mul: intBinary(0x6c),
  divUnsigned: intBinary(0x6e),
  remUnsigned: intBinary(0x70),
  select: (condition: Int, onTrue: IntLike, onFalse: IntLike): Int =>
    int([intCode(onTrue), intCode(onFalse), condition.code, 0x1b]),
};

export const v128 = {
  /** Four lanes of the same bits. */
  const: (bits: number): Vec => {
    const lane = [bits & 0xff, (bits >>> 8) & 0xff, (bits >>> 16) & 0xff, bits >>> 24];
    return vec([simd(0x0c), lane, lane, lane, lane]);
  },
  load: load(0x00),
  load32Splat: load(0x09),
  load32Lane: (address: Int, offset: number, into: Vec, lane: number): Vec =>
    vec([address.code, into.code, simd(0x56), memoryArgument(offset), lane]),
  store: (address: Int, offset: number, value: Vec): Statement => ({
    effect: [address.code, value.code, simd(0x0b), memoryArgument(offset)],
  }),
  store32Lane: storeLane(0x5a),
  store64Lane: storeLane(0x5b),
  /** Picks 32-bit lanes: 0 to 3 from `a`, 4 to 7 from `b`. */
  shuffle: (a: Vec, b: Vec, lanes: readonly number[]): Vec =>
    vec([a.code, b.code, simd(0x0d), lanes.map((lane) => [0, 1, 2, 3].map((byte) => 4 * lane + byte))]),
  not: unary(0x4d),
  and: binary(0x4e),
  /** `a & ~b` */
  andNot: binary(0x4f),
  or: binary(0x50),
  xor: binary(0x51),
  /** Bits of `a` where the third operand is set, and of `b` elsewhere. */
  bitselect: ternary(0x52),
};

export const i32x4 = {
  extractLane: (a: Vec, lane: number): Int => int([a.code, simd(0x1b), lane]),
  eq: binary(0x37),
  ne: binary(0x38),
  lt: binary(0x39),
  le: binary(0x3d),
  shl: shift(0xab),
  shr: shift(0xac),
  add: binary(0xae),
  sub: binary(0xb1),
  mul: binary(0xb5),
  truncSat: unary(0xf8),
};

export const f32x4 = {
  eq: binary(0x41),
  ne: binary(0x42),
  lt: binary(0x43),
  le: binary(0x45),
  ceil: unary(0x67),
  floor: unary(0x68),
  nearest: unary(0x6a),
  abs: unary(0xe0),
  neg: unary(0xe1),
  sqrt: unary(0xe3),
  add: binary(0xe4),
  sub: binary(0xe5),
  mul: binary(0xe6),
  div: binary(0xe7),
  /** `b < a ? b : a`, so a NaN comes through from `a` only. */
  pmin: binary(0xea),
  /** `a < b ? b : a`, so a NaN comes through from `a` only. */
  pmax: binary(0xeb),
  convert: unary(0xfa),
  /** `a * b + c`. Part of relaxed SIMD, which not every engine has. */
  relaxedMadd: ternary(0x105),
};
