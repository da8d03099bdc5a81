// A step's expressions as plain data that names no buffer, so that it can be part of a kernel's spec.

import {
  argumentsOf,
  type Body,
  type Call,
  type Expr,
  isCall,
  type Operation,
  sameView,
} from '@tensorweave/compiler';
import { type FunctionBuilder, floatBits } from '../assembler/function-builder.js';
import type { Vec } from '../assembler/instructions.js';
import { emitOperation } from './operations.js';

export interface Term {
  readonly name: Call[0] | 'load' | 'literal';
  /** Earlier terms. */
  readonly inputs: readonly number[];
  /** For a load, its operand, in the order of `viewsOf`. For a literal, its bits. */
  readonly value?: number;
}

export interface Formula {
  readonly terms: readonly Term[];
  /** The term that each store writes. Store `i` is operand `i`. */
  readonly stored: readonly number[];
}

/** Lists the terms of a body, each distinct one once. */
export function formulaOf({ stores, loads }: Body): Formula {
  const terms: Term[] = [];
  const indices = new Map<Expr | string, number>();
  const termOf = (expr: Expr): Term => {
    if (typeof expr === 'number') return { name: 'literal', inputs: [], value: floatBits(expr) };
    if (isCall(expr)) return { name: expr[0], inputs: argumentsOf(expr).map(indexOf) };
    return {
      name: 'load',
      inputs: [],
      value: stores.length + loads.findIndex((view) => sameView(view, expr)),
    };
  };
  const indexOf = (expr: Expr): number => {
    const seen = indices.get(expr);
    if (seen !== undefined) return seen;
    const term = termOf(expr);
    const key = `${term.name} ${term.value ?? term.inputs}`;
    const index = indices.get(key) ?? terms.push(term) - 1;
    indices.set(key, index);
    // A map would take -0 for 0.
    if (typeof expr !== 'number') indices.set(expr, index);
    return index;
  };
  return { terms, stored: stores.map(({ value }) => indexOf(value)) };
}

/** Works out a fact about each term from the facts about its inputs. */
export function analyze<Fact>({ terms }: Formula, rule: (term: Term, inputs: Fact[]) => Fact): Fact[] {
  const facts: Fact[] = [];
  for (const term of terms)
    facts.push(
      rule(
        term,
        term.inputs.map((input) => facts[input]),
      ),
    );
  return facts;
}

/**
 * Gives a function that emits the code for a term, once, and gives the variable that holds it.
 * `supply` gives the terms that are not plain arithmetic: loads, results and reductions. It may give others too.
 */
export function evaluator(
  k: FunctionBuilder,
  { terms }: Formula,
  supply: (term: Term, index: number) => Vec | undefined,
): (index: number) => Vec {
  const values: Vec[] = [];
  const evaluate = (index: number): Vec => {
    const term = terms[index];
    if (term.name === 'literal') return k.bits(term.value as number);
    values[index] ??=
      supply(term, index) ?? k.let(emitOperation(k, term.name as Operation, term.inputs.map(evaluate)));
    return values[index];
  };
  return evaluate;
}
