// WebAssembly instructions as typed expression constructors, under their names in the specification.
// An expression is only code: using it twice computes it twice. `FunctionBuilder.let` computes it once.

import { bytes, type Code, signed, unsigned, type ValueType } from './encoding.js';

export interface Expression<Type extends ValueType> {
  readonly type: Type;
  readonly code: Code;
}

/** A 32-bit integer: an address, a count or a condition. */
export type Int = Expression<'i32'>;
export type IntLike = Int | number;
/** Four 32-bit lanes, or for `f64x2` and `i64x2` two of 64 bits. */
export type Vec = Expression<'v128'>;

/** An instruction with an effect and no value, for `FunctionBuilder.do`. */
export interface Statement {
  readonly effect: Code;
}

const int = (code: Code): Int => ({ type: 'i32', code });
const vec = (code: Code): Vec => ({ type: 'v128', code });
const simd = (opcode: number): Code => bytes(0xfd) + unsigned(opcode);

const intCode = (x: IntLike): Code => (typeof x === 'number' ? bytes(0x41) + signed(x | 0) : x.code);

// Operands come first, and the instruction that takes them off the stack last.
const intBinary = (op: Code) => (a: IntLike, b: IntLike) => int(intCode(a) + intCode(b) + op);
const unary = (op: Code) => (a: Vec) => vec(a.code + op);
const binary = (op: Code) => (a: Vec, b: Vec) => vec(a.code + b.code + op);
const ternary = (op: Code) => (a: Vec, b: Vec, c: Vec) => vec(a.code + b.code + c.code + op);
const shift = (op: Code) => (a: Vec, bits: number) => vec(a.code + intCode(bits) + op);

/** Every access is aligned to 4 bytes, and no more is promised. `offset` must not be negative. */
const memoryArgument = (offset: number): Code => bytes(2) + unsigned(offset);

function load(op: Code): (address: Int, offset?: number) => Vec {
  return (address, offset = 0) => vec(address.code + op + memoryArgument(offset));
}

export const i32 = {
  const: (value: number): Int => int(intCode(value)),
  load: (address: Int, offset = 0): Int => int(address.code + bytes(0x28) + memoryArgument(offset)),
  eq: intBinary(bytes(0x46)),
  lt: intBinary(bytes(0x48)),
  gt: intBinary(bytes(0x4a)),
  le: intBinary(bytes(0x4c)),
  ge: intBinary(bytes(0x4e)),
  add: intBinary(bytes(0x6a)),
  sub: intBinary(bytes(0x6b)),
  mul: intBinary(bytes(0x6c)),
  divUnsigned: intBinary(bytes(0x6e)),
  select: (condition: Int, onTrue: IntLike, onFalse: IntLike): Int =>
    int(intCode(onTrue) + intCode(onFalse) + condition.code + bytes(0x1b)),
};

export const v128 = {
  /** Four lanes of the same bits. */
  const: (bits: number): Vec =>
    vec(simd(0x0c) + bytes(bits & 0xff, (bits >>> 8) & 0xff, (bits >>> 16) & 0xff, bits >>> 24).repeat(4)),
  /** Two lanes of the same float64. */
  constDouble: (value: number): Vec =>
    vec(simd(0x0c) + bytes(...new Uint8Array(Float64Array.of(value, value).buffer))),
  load: load(simd(0x00)),
  load32Splat: load(simd(0x09)),
  load32Lane: (address: Int, offset: number, into: Vec, lane: number): Vec =>
    vec(address.code + into.code + simd(0x56) + memoryArgument(offset) + bytes(lane)),
  store: (address: Int, offset: number, value: Vec): Statement => ({
    effect: address.code + value.code + simd(0x0b) + memoryArgument(offset),
  }),
  store32Lane: (address: Int, offset: number, value: Vec, lane: number): Statement => ({
    effect: address.code + value.code + simd(0x5a) + memoryArgument(offset) + bytes(lane),
  }),
  /** Picks 32-bit lanes: 0 to 3 from `a`, 4 to 7 from `b`. */
  shuffle: (a: Vec, b: Vec, lanes: readonly number[]): Vec =>
    vec(
      a.code +
        b.code +
        simd(0x0d) +
        bytes(...lanes.flatMap((lane) => [0, 1, 2, 3].map((byte) => 4 * lane + byte))),
    ),
  not: unary(simd(0x4d)),
  and: binary(simd(0x4e)),
  or: binary(simd(0x50)),
  xor: binary(simd(0x51)),
  /** Bits of `a` where the third operand is set, and of `b` elsewhere. */
  bitselect: ternary(simd(0x52)),
};

export const i32x4 = {
  extractLane: (a: Vec, lane: number): Int => int(a.code + simd(0x1b) + bytes(lane)),
  eq: binary(simd(0x37)),
  ne: binary(simd(0x38)),
  lt: binary(simd(0x39)),
  le: binary(simd(0x3d)),
  shl: shift(simd(0xab)),
  shr: shift(simd(0xac)),
  add: binary(simd(0xae)),
  sub: binary(simd(0xb1)),
  mul: binary(simd(0xb5)),
  truncSat: unary(simd(0xf8)),
};

export const f32x4 = {
  eq: binary(simd(0x41)),
  ne: binary(simd(0x42)),
  lt: binary(simd(0x43)),
  le: binary(simd(0x45)),
  ceil: unary(simd(0x67)),
  floor: unary(simd(0x68)),
  nearest: unary(simd(0x6a)),
  abs: unary(simd(0xe0)),
  neg: unary(simd(0xe1)),
  sqrt: unary(simd(0xe3)),
  add: binary(simd(0xe4)),
  sub: binary(simd(0xe5)),
  mul: binary(simd(0xe6)),
  div: binary(simd(0xe7)),
  /** `b < a ? b : a`, so a NaN comes through from `a` only. */
  pmin: binary(simd(0xea)),
  /** `a < b ? b : a`, so a NaN comes through from `a` only. */
  pmax: binary(simd(0xeb)),
  convert: unary(simd(0xfa)),
  /** Rounds two float64s into the low lanes. */
  demote: unary(simd(0x5e)),
  /** `a * b + c`. Part of relaxed SIMD, which not every engine has. */
  relaxedMadd: ternary(simd(0x105)),
};

export const i64x2 = {
  shl: shift(simd(0xcb)),
};

export const f64x2 = {
  /** Widens the two low lanes of four float32s. */
  promoteLow: unary(simd(0x5f)),
  nearest: unary(simd(0x94)),
  add: binary(simd(0xf0)),
  sub: binary(simd(0xf1)),
  mul: binary(simd(0xf2)),
  div: binary(simd(0xf3)),
  pmin: binary(simd(0xf6)),
  pmax: binary(simd(0xf7)),
};
