// A statistic that is written over expressions, and so serves numbers and named dims alike.
import type { Attrs } from '@tensorweave/op-defs';
import type { TensorShape } from '@tensorweave/tensor';
import { type Expr, multiply, type Operand, toExpr } from '../symbolic/expression.js';
import { type Dims, toDim } from '../symbolic/facts.js';
import { attempt, need } from '../symbolic/rule.js';
import type { OpStat } from './op-stats.js';

/** Asking for the dims of a tensor of unknown rank leaves the op uncounted. */
export class FormulaContext {
  constructor(
    readonly attrs: Attrs,
    readonly inputs: readonly (Dims | null)[],
    readonly outputs: readonly (Dims | null)[],
  ) {}

  input(index: number): Dims {
    return need(this.inputs.at(index));
  }

  get output(): Dims {
    return need(this.outputs[0]);
  }

  /** The number of elements in the first output. */
  get size(): Expr {
    return multiply(...this.output);
  }
}

export type Formula = (c: FormulaContext) => Operand;

const formulas = /* @__PURE__ */ new WeakMap<OpStat, Formula>();

export const formulaOf = (stat: OpStat): Formula | undefined => formulas.get(stat);

export function statOf(formula: Formula): OpStat {
  const dimsOf = ({ dims }: TensorShape): Dims | null => dims?.map(toDim) ?? null;
  const stat: OpStat = ({ attrs, inputs, outputs }) =>
    attempt(
      () => toExpr(formula(new FormulaContext(attrs, inputs.map(dimsOf), outputs.map(dimsOf)))).value,
    ) ?? null;
  formulas.set(stat, formula);
  return stat;
}
