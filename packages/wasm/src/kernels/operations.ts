// The vector code for each operation of an expression.

import type { Operation } from '@tensorweave/compiler';
import type { FunctionBuilder } from '../assembler/function-builder.js';
import { f32x4, i32x4, type Vec, v128 } from '../assembler/instructions.js';
import { cos, pow, sin } from './double-precision.js';
import { erf, erfc, exp, expm1, log, log1p, tanh } from './transcendental.js';

/** The operands are variables, so the code may use them more than once. */
type Emitter = (k: FunctionBuilder, ...operands: Vec[]) => Vec;

function instruction(build: (...operands: Vec[]) => Vec): Emitter {
  return (_, ...operands) => build(...operands);
}

/** Makes `pmin` or `pmax` pass on a NaN from `b` too, in fewer instructions than `min` and `max` take on x86. */
function withNaN(pick: (a: Vec, b: Vec) => Vec): Emitter {
  return (_, a, b) => v128.or(pick(a, b), f32x4.ne(b, b));
}

const ALL_BUT_SIGN = 0x7fffffff;

const OPERATIONS = {
  add: instruction(f32x4.add),
  sub: instruction(f32x4.sub),
  mul: instruction(f32x4.mul),
  div: instruction(f32x4.div),
  neg: instruction(f32x4.neg),
  // Not `f32x4.abs`: see v8.ts.
  abs: (k, x) => v128.and(x, k.bits(ALL_BUT_SIGN)),
  sqrt: instruction(f32x4.sqrt),
  floor: instruction(f32x4.floor),
  ceil: instruction(f32x4.ceil),
  round: instruction(f32x4.nearest),
  max: withNaN(f32x4.pmax),
  min: withNaN(f32x4.pmin),
  atLeast: instruction(f32x4.pmax),
  atMost: instruction(f32x4.pmin),
  equal: instruction(f32x4.eq),
  notEqual: instruction(f32x4.ne),
  less: instruction(f32x4.lt),
  lessEqual: instruction(f32x4.le),
  and: instruction(v128.and),
  or: instruction(v128.or),
  not: instruction(v128.not),
  select: (_, mask, onTrue, onFalse) => v128.bitselect(onTrue, onFalse, mask),
  intAdd: instruction(i32x4.add),
  intSub: instruction(i32x4.sub),
  intMul: instruction(i32x4.mul),
  intEqual: instruction(i32x4.eq),
  intNotEqual: instruction(i32x4.ne),
  intLess: instruction(i32x4.lt),
  intLessEqual: instruction(i32x4.le),
  intToFloat: instruction(f32x4.convert),
  floatToInt: instruction(i32x4.truncSat),
  exp,
  expm1,
  log,
  log1p,
  tanh,
  erf,
  erfc,
  sin,
  cos,
  pow,
} satisfies Record<Operation, Emitter>;

export function emitOperation(k: FunctionBuilder, operation: Operation, operands: readonly Vec[]): Vec {
  const emit: Emitter = OPERATIONS[operation];
  return emit(k, ...operands);
}
