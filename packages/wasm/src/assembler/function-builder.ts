// Builds the body of one WebAssembly function from statements, variables and structured control flow.

import { bytes, type Code, END, type FunctionDefinition, unsigned, type ValueType } from './encoding.js';
import {
  type Expression,
  type Int,
  type IntLike,
  i32,
  type Statement,
  type Vec,
  v128,
} from './instructions.js';

export const OPCODES = {
  block: bytes(0x02),
  loop: bytes(0x03),
  if: bytes(0x04),
  else: bytes(0x05),
  branchIf: bytes(0x0d),
  localGet: bytes(0x20),
  localSet: bytes(0x21),
};
const NO_RESULT = bytes(0x40);

/** A local variable; as an expression, its current value. */
export interface Variable<Type extends ValueType> extends Expression<Type> {
  readonly index: number;
}

export type IntVariable = Variable<'i32'>;
export type VecVariable = Variable<'v128'>;

/** An address that moves by `step` bytes at a time. */
export interface Cursor {
  readonly pointer: IntVariable;
  readonly step: IntLike;
}

function variable<Type extends ValueType>(type: Type, index: number): Variable<Type> {
  return { type, index, code: OPCODES.localGet + unsigned(index) };
}

export const floatBits = (value: number): number => new Uint32Array(Float32Array.of(value).buffer)[0];

export class FunctionBuilder {
  /** The function's parameters, all integers. */
  readonly parameters: readonly IntVariable[];
  readonly hasMultiplyAdd: boolean;
  /** How many statements each piece of `interleave` starts after the one before. */
  protected stagger = 0;
  readonly #locals: ValueType[] = [];
  readonly #prologue: Code[] = [];
  /** One item per statement. */
  #body: Code[] = [];
  readonly #constants = new Map<Code, Vec>();
  #depth = 0;

  constructor(parameterCount: number, hasMultiplyAdd = false) {
    this.hasMultiplyAdd = hasMultiplyAdd;
    this.parameters = Array.from({ length: parameterCount }, (_, index) => variable('i32', index));
  }

  /** A new variable, set to `value` here. */
  let<Type extends ValueType>(value: Expression<Type>): Variable<Type> {
    return this.#declare(value, this.#body);
  }

  /** A new variable, set once on entry to the function. */
  hoist<Type extends ValueType>(value: Expression<Type>): Variable<Type> {
    return this.#declare(value, this.#prologue);
  }

  set<Type extends ValueType>(target: Variable<Type>, value: Expression<Type>): void {
    this.#body.push(value.code + OPCODES.localSet + unsigned(target.index));
  }

  increment(target: IntVariable, step: IntLike): void {
    if (step !== 0) this.set(target, i32.add(target, step));
  }

  do(statement: Statement): void {
    this.#body.push(statement.effect);
  }

  /** These bits in every lane. */
  bits(bits: number): Vec {
    return this.#constant(v128.const(bits));
  }

  /** This float32 in every lane. */
  float(value: number): Vec {
    return this.bits(floatBits(value));
  }

  /** This float64 in every 64-bit lane. */
  double(value: number): Vec {
    return this.#constant(v128.constDouble(value));
  }

  if(condition: Int, onTrue: () => void, onFalse?: () => void): void {
    this.#body.push(condition.code);
    this.#nest(OPCODES.if, () => {
      onTrue();
      if (!onFalse) return;
      this.#body.push(OPCODES.else);
      onFalse();
    });
  }

  /** Runs `body`, which can skip the rest of itself through `leaveIf`. */
  block(body: (leaveIf: (condition: Int) => void) => void): void {
    this.#nest(OPCODES.block, body);
  }

  /** Runs `body` once, and again for as long as the condition that it returns holds. */
  doWhile(body: () => Int): void {
    this.#nest(OPCODES.loop, (repeatIf) => repeatIf(body()));
  }

  /** Runs `body` for as long as `condition` holds, perhaps never. */
  while(condition: Int, body: () => void): void {
    this.if(condition, () =>
      this.doWhile(() => {
        body();
        return condition;
      }),
    );
  }

  /** `for (let i = start; i < end; i += step) body(i)` */
  for(start: IntLike, end: IntLike, step: IntLike, body: (index: Int) => void): void {
    const index = this.let(typeof start === 'number' ? i32.const(start) : start);
    this.while(i32.lt(index, end), () => {
      body(index);
      this.increment(index, step);
    });
  }

  /** Runs `body` `count` times, which must be at least once. */
  repeat(count: Int, body: () => void): void {
    const left = this.let(count);
    this.doWhile(() => {
      body();
      this.increment(left, -1);
      return left;
    });
  }

  /**
   * Like `repeat`, with `copies` copies of the body, and moving each cursor by its step every time round.
   * A step that is a number is applied once for all copies, so the body must add `offsetFor(step)` to its addresses.
   *
   * The count is tested after every copy. That leaves no remainder to deal with, and it keeps the copies in
   * separate basic blocks (see v8.ts).
   */
  repeatUnrolled(
    count: Int,
    copies: number,
    cursors: readonly Cursor[],
    body: (offsetFor: (step: IntLike) => number) => void,
  ): void {
    const left = this.let(count);
    this.block((leaveIf) =>
      this.doWhile(() => {
        for (let copy = 0; copy < copies; copy++) {
          if (copy > 0) leaveIf(i32.eq(left, copy));
          body((step) => (typeof step === 'number' ? copy * step : 0));
          for (const { pointer, step } of cursors)
            if (typeof step !== 'number') this.increment(pointer, step);
        }
        for (const { pointer, step } of cursors)
          if (typeof step === 'number') this.increment(pointer, copies * step);
        this.increment(left, -copies);
        return left;
      }),
    );
  }

  /**
   * Emits independent pieces of straight-line code in turns, a statement of each at a time.
   * A processor overlaps only instructions that are close together, and one long formula is mostly waiting.
   */
  interleave<Item>(items: readonly Item[], emit: (item: Item, index: number) => void): void {
    const body = this.#body;
    const pieces = items.map((item, index) => {
      this.#body = Array(index * this.stagger).fill('');
      emit(item, index);
      return this.#body;
    });
    const longest = Math.max(...pieces.map(({ length }) => length));
    for (let turn = 0; turn < longest; turn++) body.push(pieces.map((piece) => piece[turn] ?? '').join(''));
    this.#body = body;
  }

  min(a: Int, b: IntLike): Int {
    const [x, y] = [this.let(a), typeof b === 'number' ? b : this.let(b)];
    return this.let(i32.select(i32.lt(x, y), x, y));
  }

  max(a: Int, b: IntLike): Int {
    const [x, y] = [this.let(a), typeof b === 'number' ? b : this.let(b)];
    return this.let(i32.select(i32.gt(x, y), x, y));
  }

  finish(): FunctionDefinition {
    return {
      parameters: this.parameters.map(({ type }) => type),
      locals: this.#locals,
      body: this.#prologue.concat(this.#body).join(''),
    };
  }

  /** Engines build vector constants slowly, so each is built once, on entry. */
  #constant(value: Vec): Vec {
    const constant = this.#constants.get(value.code) ?? this.hoist(value);
    this.#constants.set(value.code, constant);
    return constant;
  }

  #declare<Type extends ValueType>(value: Expression<Type>, section: Code[]): Variable<Type> {
    const index = this.parameters.length + this.#locals.length;
    this.#locals.push(value.type);
    section.push(value.code + OPCODES.localSet + unsigned(index));
    return variable(value.type, index);
  }

  /** Emits a structured instruction; `body` gets a way to branch to its label from any depth. */
  #nest(opcode: Code, body: (branchIf: (condition: Int) => void) => void): void {
    this.#body.push(opcode + NO_RESULT);
    const depth = ++this.#depth;
    body((condition) => this.#body.push(condition.code + OPCODES.branchIf + unsigned(this.#depth - depth)));
    this.#depth--;
    this.#body.push(END);
  }
}
