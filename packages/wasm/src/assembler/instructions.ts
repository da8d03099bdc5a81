// WebAssembly instructions as typed expression constructors, under their names in the specification.
// An expression is only code: using it twice computes it twice. `FunctionBuilder.let` computes it once.
// Each constructor has its `opcode`, and each needs a rule in the native package's `translate/rules.ts`.

import { bytes, type Code, signed, unsigned, type ValueType } from './encoding.js';

export interface Expression<Type extends ValueType> {
  readonly type: Type;
  readonly code: Code;
}

/** A 32-bit integer: an address, a count or a condition. */
export type Int = Expression<'i32'>;
export type IntLike = Int | number;
/** 32-bit lanes, or for `f64x2` and `i64x2` half as many of 64 bits. instruction-set.ts says how many. */
export type Vec = Expression<'v128'>;

/** An instruction with an effect and no value, for `FunctionBuilder.do`. */
export interface Statement {
  readonly effect: Code;
}

const int = (code: Code): Int => ({ type: 'i32', code });
const vec = (code: Code): Vec => ({ type: 'v128', code });
const simd = (opcode: number): Code => bytes(0xfd) + unsigned(opcode);

const intCode = (x: IntLike): Code => (typeof x === 'number' ? bytes(0x41) + signed(x | 0) : x.code);

/** Makes a constructor that knows its opcode. */
const instruction = <Build extends object>(opcode: Code, make: (op: Code) => Build) =>
  Object.assign(make(opcode), { opcode });

// Operands come first, and the instruction that takes them off the stack last.
const intBinary = (opcode: Code) =>
  instruction(opcode, (op) => (a: IntLike, b: IntLike) => int(intCode(a) + intCode(b) + op));
const unary = (opcode: Code) => instruction(opcode, (op) => (a: Vec) => vec(a.code + op));
const binary = (opcode: Code) => instruction(opcode, (op) => (a: Vec, b: Vec) => vec(a.code + b.code + op));
const ternary = (opcode: Code) =>
  instruction(opcode, (op) => (a: Vec, b: Vec, c: Vec) => vec(a.code + b.code + c.code + op));
const shift = (opcode: Code) =>
  instruction(opcode, (op) => (a: Vec, bits: number) => vec(a.code + intCode(bits) + op));

/** Every access is aligned to 4 bytes, and no more is promised. `offset` must not be negative. */
export const memoryArgument = (offset: number): Code => bytes(2) + unsigned(offset);

const load = <Result>(opcode: Code, result: (code: Code) => Result) =>
  instruction(
    opcode,
    (op) =>
      (address: Int, offset = 0) =>
        result(address.code + op + memoryArgument(offset)),
  );

export const i32 = {
  const: instruction(bytes(0x41), () => (value: number) => int(intCode(value))),
  load: load(bytes(0x28), int),
  eq: intBinary(bytes(0x46)),
  lt: intBinary(bytes(0x48)),
  gt: intBinary(bytes(0x4a)),
  le: intBinary(bytes(0x4c)),
  ge: intBinary(bytes(0x4e)),
  add: intBinary(bytes(0x6a)),
  sub: intBinary(bytes(0x6b)),
  mul: intBinary(bytes(0x6c)),
  divUnsigned: intBinary(bytes(0x6e)),
  select: instruction(
    bytes(0x1b),
    (op) => (condition: Int, onTrue: IntLike, onFalse: IntLike) =>
      int(intCode(onTrue) + intCode(onFalse) + condition.code + op),
  ),
};

export const v128 = {
  /** The same bits in every lane. */
  const: instruction(
    simd(0x0c),
    (op) => (bits: number) =>
      vec(op + bytes(bits & 0xff, (bits >>> 8) & 0xff, (bits >>> 16) & 0xff, bits >>> 24).repeat(4)),
  ),
  /** The same float64 in every 64-bit lane. */
  constDouble: instruction(
    simd(0x0c),
    (op) => (value: number) => vec(op + bytes(...new Uint8Array(Float64Array.of(value, value).buffer))),
  ),
  load: load(simd(0x00), vec),
  load32Splat: load(simd(0x09), vec),
  load32Lane: instruction(
    simd(0x56),
    (op) => (address: Int, offset: number, into: Vec, lane: number) =>
      vec(address.code + into.code + op + memoryArgument(offset) + bytes(lane)),
  ),
  store: instruction(
    simd(0x0b),
    (op) =>
      (address: Int, offset: number, value: Vec): Statement => ({
        effect: address.code + value.code + op + memoryArgument(offset),
      }),
  ),
  store32Lane: instruction(
    simd(0x5a),
    (op) =>
      (address: Int, offset: number, value: Vec, lane: number): Statement => ({
        effect: address.code + value.code + op + memoryArgument(offset) + bytes(lane),
      }),
  ),
  /** Picks 32-bit lanes, in each group of four: 0 to 3 from `a`, 4 to 7 from `b`. */
  shuffle: instruction(
    simd(0x0d),
    (op) => (a: Vec, b: Vec, lanes: readonly number[]) =>
      vec(
        a.code + b.code + op + bytes(...lanes.flatMap((lane) => [0, 1, 2, 3].map((byte) => 4 * lane + byte))),
      ),
  ),
  not: unary(simd(0x4d)),
  and: binary(simd(0x4e)),
  or: binary(simd(0x50)),
  xor: binary(simd(0x51)),
  /** Bits of `a` where the third operand is set, and of `b` elsewhere. */
  bitselect: ternary(simd(0x52)),
};

export const i32x4 = {
  extractLane: instruction(simd(0x1b), (op) => (a: Vec, lane: number) => int(a.code + op + bytes(lane))),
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
