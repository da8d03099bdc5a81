// Adds up a statistic over an analyzed graph, through its calls, branches and loops.
import { errorAt } from '@tensorweave/tensor';
import { functionRefsOf } from '../callees.js';
import type { Operation } from '../operation.js';
import type { Activation, Call } from '../symbolic/activation.js';
import { add, type Expr, multiply, toExpr } from '../symbolic/expression.js';
import { plainShapeOf } from '../symbolic/facts.js';
import { attempt } from '../symbolic/rule.js';
import { FormulaContext, formulaOf } from './formula.js';
import type { OpStat, OpStats } from './op-stats.js';

type Counts = ReadonlyMap<string, Expr>;

function addTo(sums: Map<string, Expr>, counts: Counts, times: Expr): Map<string, Expr> {
  for (const [type, count] of counts) sums.set(type, add(sums.get(type) ?? 0, multiply(count, times)));
  return sums;
}

/** These ops and their ancestors, but for those behind a tensor that is fed. */
function neededFor(roots: Iterable<Operation>, { given }: Activation): Set<Operation> {
  const needed = new Set(roots);
  for (const { inputs, controlInputs } of needed) {
    for (const input of inputs) if (!given.has(input)) needed.add(input.op);
    for (const op of controlInputs) needed.add(op);
  }
  return needed;
}

export class Summation {
  readonly uncounted = new Set<Operation>();

  constructor(private readonly stats: OpStats) {}

  /** With `roots`, only what they need counts, in functions too. */
  sum(activation: Activation, roots?: readonly Operation[]): Counts {
    const sums = new Map<string, Expr>();
    for (const op of roots ? neededFor(roots, activation) : activation.graph.operations) {
      const once = this.#countsOf(op, activation, roots !== undefined);
      if (once?.size === 0) continue;
      const counts = once && addTo(new Map(), once, activation.runsOf(op));
      if (counts && [...counts.values()].every((count) => count.newestUnknown === 0))
        addTo(sums, counts, toExpr(1));
      else this.uncounted.add(op);
    }
    return sums;
  }

  #countsOf(op: Operation, activation: Activation, prunes: boolean): Counts | undefined {
    if (activation.conflicts.has(op)) return undefined;
    if (
      op.tensors.length > 0 &&
      op.tensors.every((tensor) => activation.given.has(tensor)) &&
      op.inputs.length > 0
    )
      return new Map();
    const stat = this.stats.entryFor(op);
    if (stat) {
      const count = this.#count(stat, op, activation);
      return count && new Map([[op.type, count]]);
    }
    if (functionRefsOf(op).length === 0) return this.stats.isFree(op) ? new Map() : undefined;
    const rootsOf = ({ fn }: Call): Operation[] => [
      ...fn.outputs.map((output) => output.op),
      ...fn.controlOutputs,
    ];
    return activation.calls
      .get(op)
      ?.reduce(
        (sums, call) => addTo(sums, this.sum(call.body, prunes ? rootsOf(call) : undefined), call.runs),
        new Map<string, Expr>(),
      );
  }

  #count(stat: OpStat, op: Operation, activation: Activation): Expr | undefined {
    const [inputs, outputs] = [op.inputs, op.tensors].map((tensors) =>
      tensors.map((tensor) => activation.factsOf(tensor)),
    );
    const formula = formulaOf(stat);
    try {
      const count = formula
        ? attempt(() =>
            formula(
              new FormulaContext(
                op.attrs,
                inputs.map(({ dims }) => dims),
                outputs.map(({ dims }) => dims),
              ),
            ),
          )
        : stat({ attrs: op.attrs, inputs: inputs.map(plainShapeOf), outputs: outputs.map(plainShapeOf) });
      return count == null ? undefined : toExpr(count);
    } catch (cause) {
      throw errorAt(`${this.stats.statistic} of ${op}`, cause, { fallback: 'INVALID_ARGUMENT' });
    }
  }
}
