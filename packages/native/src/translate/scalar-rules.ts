// The machine code for integers, variables and control flow.
import type { CONTROL_OPCODES, i32 } from '@tensorweave/wasm';
import { type Assembler, Label, type Place, RAX, RDX } from '../x86/assembler.js';
import { CONDITIONS } from '../x86/forms.js';
import type { Traits, Value } from './program.js';
import {
  inRegister,
  moveInteger,
  numberIn,
  type Rule,
  type Scope,
  type Selector,
  type Tree,
} from './selector.js';

const COMPARISONS: Readonly<Record<string, number>> = {
  'i32.eq': CONDITIONS.e,
  'i32.lt': CONDITIONS.l,
  'i32.gt': CONDITIONS.g,
  'i32.le': CONDITIONS.le,
  'i32.ge': CONDITIONS.ge,
};

/** A node as a test of the flags, which `compare` sets from the places of `operands`. */
interface Condition {
  readonly code: number;
  readonly operands: Value[];
  compare(a: Assembler, places: Place[]): void;
}

function conditionOf(s: Selector, node: Tree): Condition {
  const code = COMPARISONS[node.kind.name];
  const bound = code === undefined ? 0 : numberIn(node.operands[1]);
  if (bound === undefined)
    return { code, operands: s.values(node), compare: (a, [x, y]) => a.integer('cmp', inRegister(a, x), y) };
  return {
    code: code ?? CONDITIONS.ne,
    operands: [s.value(code === undefined ? node : node.operands[0])],
    compare: (a, [x]) => a.immediate('cmp', x, bound),
  };
}

function choose(s: Selector, condition: Tree, onTrue: Value, onFalse: Value): Value {
  const { code, operands, compare } = conditionOf(s, condition);
  return s.integer([onTrue, onFalse, ...operands], (a, result, [first, second, ...compared]) => {
    compare(a, compared);
    a.integer('mov', RAX, second);
    a.moveIf(code, RAX, first);
    moveInteger(a, result, RAX);
  });
}

const literal = (s: Selector, value: number): Value =>
  s.integer([], (a, result) => a.immediate('mov', result, value));

/** `result = first`, and then `change(result, second)`. */
function inPlace(
  s: Selector,
  operands: Value[],
  change: (a: Assembler, register: number, second: Place) => void,
): Value {
  return s.integer(
    operands,
    (a, result, [first, second]) => {
      const register = typeof result === 'number' && result !== second ? result : RAX;
      moveInteger(a, register, first);
      change(a, register, second);
      moveInteger(a, result, register);
    },
    { isDestructive: true },
  );
}

function additive(name: 'add' | 'sub'): Rule {
  return {
    operands: 2,
    select(s, node) {
      const step = numberIn(node.operands[1]);
      return step === undefined
        ? inPlace(s, s.values(node), (a, register, second) => a.integer(name, register, second))
        : inPlace(s, [s.value(node.operands[0])], (a, register) => a.immediate(name, register, step));
    },
  };
}

function multiply(s: Selector, node: Tree): Value {
  const product = numberIn(node);
  if (product !== undefined) return literal(s, product);
  const [x, y] = numberIn(node.operands[0]) === undefined ? node.operands : node.operands.toReversed();
  const factor = numberIn(y);
  if (factor === undefined)
    return inPlace(s, s.values(node), (a, register, second) => a.integer('imul', register, second));
  return s.integer([s.value(x)], (a, result, [source]) => {
    const register = typeof result === 'number' ? result : RAX;
    a.multiply(register, source, factor);
    moveInteger(a, result, register);
  });
}

function divide(s: Selector, node: Tree): Value {
  const shift = Math.log2(numberIn(node.operands[1]) ?? 0);
  if (Number.isInteger(shift))
    return inPlace(s, [s.value(node.operands[0])], (a, register) => a.immediate('shr', register, shift));
  return s.integer(
    s.values(node),
    (a, result, [dividend, divisor]) => {
      a.integer('mov', RAX, dividend);
      a.immediate('mov', RDX, 0);
      a.divide(divisor);
      moveInteger(a, result, RAX);
    },
    { trustsIntegers: true },
  );
}

const comparison: Rule = { operands: 2, select: (s, node) => choose(s, node, literal(s, 1), literal(s, 0)) };

export const I32_RULES = {
  const: { operands: 0, immediates: ['signed'], select: (s, { immediates }) => literal(s, immediates[0]) },
  load: { operands: 1, immediates: ['memory'], select: (s, node) => s.load(false, s.access(node, 4)) },
  eq: comparison,
  lt: comparison,
  gt: comparison,
  le: comparison,
  ge: comparison,
  add: additive('add'),
  sub: additive('sub'),
  mul: { operands: 2, select: multiply },
  divUnsigned: { operands: 2, select: divide },
  select: { operands: 3, select: (s, { operands: [x, y, test] }) => choose(s, test, s.value(x), s.value(y)) },
} satisfies Record<keyof typeof i32, Rule>;

function branch(s: Selector, node: Tree, when: boolean, target: Label): void {
  const { code, operands, compare } = conditionOf(s, node);
  s.effect(
    operands,
    (a, _, places) => {
      compare(a, places);
      a.jump(target, when ? code : code ^ 1);
    },
    { role: 'branch', trustsIntegers: true },
  );
}

const place = (s: Selector, label: Label, role: Traits['role'] = 'branch'): void =>
  s.effect([], (a) => a.place(label), { role });

/** Its immediate is the type of its result, which it does not have, or else a number. */
const statement = (operands: number, select: Rule['select']): Rule => ({
  operands,
  immediates: ['unsigned'],
  isStatement: true,
  select,
});

export const CONTROL_RULES = {
  block: statement(0, (s) => s.scopes.push({ target: new Label() })),
  loop: statement(0, (s) => {
    const target = new Label();
    s.scopes.push({ target, isLoop: true });
    place(s, target, 'loopStart');
  }),
  if: statement(1, (s, { operands }) => {
    const otherwise = new Label();
    s.scopes.push({ target: new Label(), otherwise });
    branch(s, operands[0], false, otherwise);
  }),
  else: {
    operands: 0,
    isStatement: true,
    select(s) {
      const scope = s.scopes[s.scopes.length - 1];
      s.effect([], (a) => a.jump(scope.target), { role: 'branch' });
      place(s, scope.otherwise as Label);
      scope.otherwise = undefined;
    },
  },
  end: {
    operands: 0,
    isStatement: true,
    select(s) {
      const { target, isLoop, otherwise } = s.scopes.pop() as Scope;
      if (otherwise) place(s, otherwise);
      if (isLoop) s.effect([], () => {}, { role: 'loopEnd' });
      else place(s, target);
    },
  },
  branchIf: statement(1, (s, { operands, immediates: [depth] }) =>
    branch(s, operands[0], true, s.scopes[s.scopes.length - 1 - depth].target),
  ),
  localGet: { operands: 0, immediates: ['unsigned'], select: (s, { immediates }) => s.locals[immediates[0]] },
  localSet: statement(1, (s, { operands, immediates }) =>
    s.assign(s.locals[immediates[0]], s.value(operands[0])),
  ),
} satisfies Record<keyof typeof CONTROL_OPCODES | 'end', Rule>;
