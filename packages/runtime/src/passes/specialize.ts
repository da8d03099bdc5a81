// Rewrites a program for one kind of input: a single walk in running order, trying each rule on each node.
import { sparseRowsOf } from '@tensorweave/kernels';
import type { Tensor } from '@tensorweave/tensor';
import type { Environment } from '../environment.js';
import type { Run } from '../execute/run.js';
import {
  constantValue,
  DEAD,
  hasDims,
  type Node,
  newValue,
  type Program,
  rewire,
  SWITCH,
  type Value,
} from '../program.js';
import { Assumptions } from './assumptions.js';
import type { ChangingVariables } from './changing-variables.js';
import { CommonSubexpressions } from './eliminate-common-subexpressions.js';
import { eliminateNoOps } from './eliminate-no-ops.js';
import { foldBranches, noteLiveConstants } from './fold-branches.js';
import { foldConstants } from './fold-constants.js';
import { inferDims } from './infer-dims.js';
import { markSparse } from './keep-sparse.js';
import { VariablePromoter } from './promote-variables.js';
import { prune } from './prune.js';
import type { Rule } from './rule.js';

export interface Knowledge {
  /** Inputs of the kind to plan for. Without them, the result runs on any. */
  readonly sample: readonly Tensor[] | undefined;
  /** For each input, its value if that is the same on every run. */
  readonly constants: readonly (Tensor | undefined)[];
  readonly changing: ChangingVariables;
}

/**
 * The result is valid for inputs for which `assumptions` hold. Folding counts towards the time limit of `run`, and
 * `folded` has the constants that were computed for this plan.
 */
export function specialize(
  program: Program,
  environment: Environment,
  { sample, constants, changing }: Knowledge,
  run: Run,
): { program: Program; assumptions?: Assumptions; folded: ReadonlySet<Tensor> } {
  const predicates = new Set(
    program.hasDeadValues
      ? program.nodes.filter(({ op }) => op === SWITCH).map(({ inputs }) => inputs[1])
      : [],
  );
  const inputs = program.inputs.map((input, i) => {
    const given = sample?.[i];
    const constant =
      constants[i] ??
      (given === DEAD || (given?.size === 1 && predicates.has(input)) ? given : given && input.ifLive);
    const value = constant ? constantValue(constant) : newValue(given?.dtype ?? input.dtype, given?.dims);
    if (given && sparseRowsOf(given)) value.isSparse = true;
    return value;
  });
  const assumptions = sample && new Assumptions(inputs, sample);

  const nodes: Node[] = [];
  const subexpressions = new CommonSubexpressions();
  const promoter =
    assumptions &&
    new VariablePromoter({
      program,
      inputs,
      sample,
      assumptions,
      changing,
      environment,
      add,
      keep: (node) => nodes.push(node),
    });
  const folded = new Set<Tensor>();
  const fold = foldConstants(environment, run, folded);
  const builtInRules: Rule[] = [
    (node) => promoter?.promote(node),
    inferDims,
    eliminateNoOps,
    (node) => subexpressions.eliminate(node, fold),
    markSparse,
  ];

  function add(candidate: Node): readonly Value[] {
    // A guard that has dims is live, or is known to be dead.
    const isMoot = (guard: Value): boolean => hasDims(guard) && guard.constant !== DEAD;
    const node = candidate.guards.some(isMoot)
      ? { ...candidate, guards: candidate.guards.filter((guard) => !isMoot(guard)) }
      : candidate;
    let outputs = program.hasDeadValues ? foldBranches(node) : undefined;
    if (environment.isBuiltIn(node.op)) for (const rule of builtInRules) outputs ??= rule(node);
    if (outputs) return outputs;
    if (program.hasDeadValues && (node.op === SWITCH || environment.isBuiltIn(node.op)))
      noteLiveConstants(node);
    promoter?.noteKept(node);
    nodes.push(node);
    return node.outputs;
  }

  const renamed = new Map(program.inputs.map((input, i) => [input, inputs[i]]));
  const rename = (value: Value): Value => subexpressions.canonical(renamed.get(value) ?? value);
  for (const node of program.nodes) {
    const outputs = add(rewire(node, renamed, rename));
    for (let i = 0; i < node.outputs.length; i++) renamed.set(node.outputs[i], outputs[i]);
  }
  return {
    program: prune({ ...program, inputs, nodes, outputs: program.outputs.map(rename) }),
    assumptions,
    folded,
  };
}
