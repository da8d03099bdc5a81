// Instruction selection: the vocabulary in which rules turn expression trees into machine instructions.
import type { FunctionDefinition } from '@tensorweave/wasm';
import { type Assembler, type Label, type Memory, type Place, RAX } from '../x86/assembler.js';
import type { Mnemonic } from '../x86/forms.js';
import type { Node, Signature } from './decode.js';
import {
  type Access,
  type Emit,
  type Instruction,
  type Operand,
  type Program,
  type Traits,
  Value,
  valueIn,
} from './program.js';

export interface Rule extends Omit<Signature, 'name'> {
  /** Adds the instructions for a node, and gives its `Value` if it has one. */
  select(s: Selector, node: Tree): unknown;
}

export type Tree = Node<Rule & Signature>;

/** A structured instruction that has begun. A branch to it goes to `target`. */
export interface Scope {
  readonly target: Label;
  readonly isLoop?: boolean;
  /** For an `if`, where it goes when the condition fails, until that is placed. */
  otherwise?: Label | undefined;
}

export function moveInteger(a: Assembler, to: Place, from: Place): void {
  if (to === from) return;
  if (typeof to === 'number') a.integer('mov', to, from);
  else a.store(to, inRegister(a, from));
}

/** The register that an integer is in, which is rax if it had to be loaded. */
export function inRegister(a: Assembler, place: Place): number {
  if (typeof place === 'number') return place;
  a.integer('mov', RAX, place);
  return RAX;
}

export function moveVector(a: Assembler, to: Place, from: Place): void {
  if (to === from) return;
  if (typeof to !== 'number') a.vector('vmovups store', [to, from]);
  else if (typeof from === 'number' || !from.broadcast) a.vector('vmovups', [to, from]);
  else a.vector('vbroadcastss', [to, { ...from, broadcast: false }]);
}

const COPY: Traits = { role: 'copy', inMemory: [0], broadcasts: true, isDestructive: true };
const copyInteger: Emit = (a, to, [from]) => moveInteger(a, to, from);
const copyVector: Emit = (a, to, [from]) => moveVector(a, to, from);

/** The number that a node is, if it is a constant, or a product of constants. */
export function numberIn({ kind, operands, immediates }: Tree): number | undefined {
  if (kind.name === 'i32.const') return immediates[0];
  if (kind.name !== 'i32.mul') return undefined;
  const [x, y] = operands.map(numberIn);
  return x === undefined || y === undefined ? undefined : Math.imul(x, y);
}

export class Selector {
  readonly lanes: number;
  readonly vectorBytes: number;
  /** Whether there is AVX-512: mask registers, broadcast operands and three-way logic. */
  readonly hasEvex: boolean;
  readonly locals: readonly Value[];
  readonly scopes: Scope[] = [];
  /** The 32-bit words that precede the code. */
  readonly constantWords: number[] = [];
  readonly #parameterCount: number;
  readonly #constants = new Map<Memory, Value>();
  readonly #tables = new Map<string, Memory>();
  readonly #prologue: Instruction[] = [];
  readonly #body: Instruction[] = [];
  /** The result of the last instruction, while nothing else knows of it. */
  #fresh: Value | undefined;

  constructor({ parameters, locals }: FunctionDefinition, lanes: number) {
    this.lanes = lanes;
    this.vectorBytes = 4 * lanes;
    this.hasEvex = lanes === 16;
    this.locals = [...parameters, ...locals].map((type) => new Value(type === 'v128'));
    this.#parameterCount = parameters.length;
  }

  value(node: Tree): Value {
    return node.kind.select(this, node) as Value;
  }

  values({ operands }: Tree): Value[] {
    return operands.map((operand) => this.value(operand));
  }

  /** The memory that a load or store names by its first operand and its first immediate. */
  access({ operands, immediates }: Tree, bytes: number): Access {
    return { pointer: this.value(operands[0]), offset: immediates[0], bytes };
  }

  integer(operands: Operand[], emit: Emit, traits?: Traits): Value {
    return this.#define(new Value(false), operands, emit, traits);
  }

  vector(operands: Operand[], emit: Emit, traits?: Traits): Value {
    return this.#define(new Value(true), operands, emit, traits);
  }

  effect(operands: Operand[], emit: Emit, traits: Traits): void {
    this.#body.push({ result: undefined, operands, emit, traits });
    this.#fresh = undefined;
  }

  /** One vector instruction, whose last operand may be in memory. */
  apply(mnemonic: Mnemonic, operands: Value[], immediate?: number, broadcasts = false): Value {
    return this.vector(
      operands,
      (a, result, places) => a.vector(mnemonic, [result, ...places], { immediate }),
      {
        inMemory: [operands.length - 1],
        broadcasts,
      },
    );
  }

  load(isVector: boolean, access: Access): Value {
    return this.#copy(new Value(isVector), access);
  }

  assign(local: Value, value: Value): void {
    if (value === this.#fresh) this.#body[this.#body.length - 1].result = local;
    else this.#copy(local, value);
    this.#fresh = undefined;
  }

  /** A vector whose lanes have these bits. It is loaded on entry if it gets a register, and otherwise where it is used. */
  constant(bitsOf: (lane: number) => number): Value {
    const words = Array.from({ length: this.lanes }, (_, lane) => bitsOf(lane) | 0);
    const memory = this.table(words);
    const known = this.#constants.get(memory);
    if (known) return known;
    const value = new Value(true, memory);
    this.#constants.set(memory, value);
    this.#prologue.push({
      result: value,
      operands: [],
      traits: {},
      emit: (a, to) => moveVector(a, to, memory),
    });
    return value;
  }

  /** Puts whole vectors of words before the code. */
  table(words: readonly number[]): Memory {
    const key = words.join();
    const memory = this.#tables.get(key) ?? {
      offset: 4 * (this.constantWords.push(...words) - words.length),
    };
    this.#tables.set(key, memory);
    return memory;
  }

  finish(): Program {
    const instructions = this.#prologue.concat(this.#body);
    for (const { result, operands } of instructions) {
      if (result) result.writes++;
      for (const operand of operands) valueIn(operand).reads++;
    }
    return { parameters: this.locals.slice(0, this.#parameterCount), instructions };
  }

  #copy(to: Value, from: Operand): Value {
    return this.#define(to, [from], to.isVector ? copyVector : copyInteger, COPY);
  }

  #define(result: Value, operands: Operand[], emit: Emit, traits: Traits = {}): Value {
    this.#body.push({ result, operands, emit, traits });
    this.#fresh = result;
    return result;
  }
}
