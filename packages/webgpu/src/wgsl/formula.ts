// WGSL for the expressions of a step. The compiler's elements are untyped bits; here each term has the type in which it
// was computed, and is converted where it is used. So an integer or a mask never passes through a float.
import {
  argumentsOf,
  type Call,
  type Expr,
  isCall,
  type Operation,
  type Store,
  sameView,
  type View,
} from '@tensorweave/compiler';
import type { Operand, Shader } from './shader.js';

type Type = 'f32' | 'i32' | 'u32' | 'bool';

export interface Term {
  readonly type: Type;
  readonly code: string;
}

export function convert({ type, code }: Term, to: Type): string {
  if (type === to) return code;
  if (type === 'bool') return convert({ type: 'u32', code: `select(0u, 0xffffffffu, ${code})` }, to);
  return to === 'bool' ? `(${convert({ type, code }, 'u32')} != 0u)` : `bitcast<${to}>(${code})`;
}

export const floatBits = (value: number): string =>
  `0x${new Uint32Array(Float32Array.of(value).buffer)[0].toString(16)}u`;

type Rule = (...operands: Term[]) => Term;

const rule =
  (from: Type, to: Type) =>
  (code: (...operands: string[]) => string): Rule =>
  (...operands) => ({ type: to, code: code(...operands.map((operand) => convert(operand, from))) });

const infix = (operator: string) => (a: string, b: string) => `${a} ${operator} ${b}`;

const call =
  (name: string) =>
  (...operands: string[]) =>
    `${name}(${operands.join(', ')})`;

const commonType = (a: Term, b: Term): Type => (a.type === b.type ? a.type : 'u32');

const bitwise =
  (operator: string): Rule =>
  (a, b) => {
    const type = a.type === 'bool' && b.type === 'bool' ? 'bool' : 'u32';
    return { type, code: `${convert(a, type)} ${operator} ${convert(b, type)}` };
  };

function rules(): Record<Operation, Rule> {
  const [float, floatTest, int, intTest, bits] = [
    rule('f32', 'f32'),
    rule('f32', 'bool'),
    rule('i32', 'i32'),
    rule('i32', 'bool'),
    rule('u32', 'u32'),
  ];
  return {
    add: float(infix('+')),
    sub: float(infix('-')),
    mul: float(infix('*')),
    div: float(infix('/')),
    neg: bits((x) => `${x} ^ 0x80000000u`),
    abs: bits((x) => `${x} & 0x7fffffffu`),
    sqrt: float(call('sqrt')),
    floor: float(call('floor')),
    ceil: float(call('ceil')),
    round: float(call('round')),
    max: float(call('greatest')),
    min: float(call('least')),
    atLeast: float(call('atLeast')),
    atMost: float(call('atMost')),
    equal: floatTest(call('equal')),
    notEqual: floatTest(call('!equal')),
    less: floatTest(call('less')),
    lessEqual: floatTest(call('lessEqual')),
    and: bitwise('&'),
    or: bitwise('|'),
    not: (x) => (x.type === 'bool' ? { type: 'bool', code: `!${x.code}` } : bits((each) => `~${each}`)(x)),
    select(mask, onTrue, onFalse) {
      const type = commonType(onTrue, onFalse);
      return {
        type,
        code: `select(${convert(onFalse, type)}, ${convert(onTrue, type)}, ${convert(mask, 'bool')})`,
      };
    },
    intAdd: int(infix('+')),
    intSub: int(infix('-')),
    intMul: int(infix('*')),
    intEqual: intTest(infix('==')),
    intNotEqual: intTest(infix('!=')),
    intLess: intTest(infix('<')),
    intLessEqual: intTest(infix('<=')),
    intToFloat: rule('i32', 'f32')(call('f32')),
    floatToInt: rule('f32', 'i32')(call('i32')),
    exp: float(call('accurateExp')),
    expm1: float(call('expm1')),
    log: float(call('accurateLog')),
    log1p: float(call('log1p')),
    tanh: float(call('accurateTanh')),
    erf: float(call('erf')),
    erfc: float(call('erfc')),
    sin: float((x) => `flipSign(wave(${x}, 0u), ${x})`),
    cos: float((x) => `wave(${x}, 1u)`),
    pow: float(call('accuratePow')),
  };
}

const RULES = /* @__PURE__ */ rules();

export const apply = (operation: Operation, ...operands: Term[]): Term => RULES[operation](...operands);

/** Gives the operand of each view of a step, made once. `arrange` gives a view the axes that the kernel has. */
export function operandsOf(shader: Shader, arrange = (view: View): View => view): (view: View) => Operand {
  const known: [View, Operand][] = [];
  return (view) => {
    let entry = known.find(([other]) => sameView(view, other));
    if (!entry) {
      entry = [view, shader.operand(arrange(view))];
      known.push(entry);
    }
    return entry[1];
  };
}

/** A run of statements that computes expressions at one index, each shared part once. */
export class Block {
  readonly #lines: string[] = [];
  readonly #terms = new Map<Expr | Operand, Term>();

  /** `given` has the terms that come from outside the block: reductions, or the result of a product. */
  constructor(
    private readonly shader: Shader,
    private readonly operandOf: (view: View) => Operand,
    private readonly indices: readonly string[],
    private readonly given: (call: Call) => Term | undefined = () => undefined,
  ) {}

  get code(): string {
    return this.#lines.join('\n');
  }

  add(line: string): void {
    this.#lines.push(line);
  }

  evaluate(expr: Expr): Term {
    // As a `let`, a literal is no constant expression, which WGSL refuses if it overflows.
    if (typeof expr === 'number') return this.#bind({ type: 'u32', code: floatBits(expr) });
    const key = isCall(expr) ? expr : this.operandOf(expr);
    const term = this.#terms.get(key) ?? this.#bind(this.#compute(expr));
    this.#terms.set(key, term);
    return term;
  }

  /** Computes every value before it writes any, since a step may work in place. */
  store(stores: readonly Store[]): this {
    const values = stores.map(({ value }) => convert(this.evaluate(value), 'u32'));
    for (const [i, { view }] of stores.entries())
      this.add(`${this.operandOf(view).element(this.indices)} = ${values[i]};`);
    return this;
  }

  #compute(expr: View | Call): Term {
    if (!isCall(expr)) return { type: 'u32', code: this.operandOf(expr).element(this.indices) };
    const given = this.given(expr);
    if (given) return given;
    const [name, first, second] = expr;
    if (name === 'gather') {
      const source = this.operandOf(first as View);
      const elements = `bitcast<u32>(${convert(this.evaluate(second), 'i32')} >> 2u)`;
      return { type: 'u32', code: `${source.memory}[${source.address(this.indices)} + ${elements}]` };
    }
    if (name === 'floor' && isCall(first) && first[0] === 'div')
      return rule('f32', 'f32')(call('floorOfQuotient'))(...this.#operandsOf(first));
    if (name === 'add' && Object.is(second, 0))
      return rule('f32', 'f32')(call('plusZero'))(this.evaluate(first));
    return apply(name as Operation, ...this.#operandsOf(expr));
  }

  #operandsOf(expr: Call): Term[] {
    return argumentsOf(expr).map((operand) => this.evaluate(operand));
  }

  #bind({ type, code }: Term): Term {
    const name = this.shader.name('t');
    this.add(`let ${name} = ${code};`);
    return { type, code: name };
  }
}
