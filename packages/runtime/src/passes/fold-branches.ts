// Branch folding: resolves the TF1 conditionals whose predicate is known, and drops what they make dead.
import type { Tensor } from '@tensorweave/tensor';
import { indexTensor } from '../execute/dead-values.js';
import {
  constantValue,
  DEAD,
  hasDims,
  MERGE,
  type Node,
  readsOf,
  SWITCH,
  takesDeadInputs,
  type Value,
} from '../program.js';
import type { Rule } from './rule.js';

const DEAD_VALUE = constantValue(DEAD);
const isDead = (value: Value): boolean => value.constant === DEAD;

export const foldBranches: Rule = (node) => {
  const { op, inputs, outputs, guards } = node;
  if (takesDeadInputs(node) ? inputs.every(isDead) && op === MERGE : readsOf(node).some(isDead))
    return outputs.map(() => DEAD_VALUE);
  if (op === MERGE) {
    const index = inputs.findIndex((input) => !isDead(input));
    return hasDims(inputs[index]) ? [inputs[index], constantValue(indexTensor(index))] : undefined;
  }
  const predicate = op === SWITCH && guards.length === 0 ? inputs[1].constant : undefined;
  if (predicate?.rank !== 0) return undefined;
  return predicate.values[0] ? [DEAD_VALUE, inputs[0]] : [inputs[0], DEAD_VALUE];
};

/** Marks the outputs that are constants unless they are dead, which a later stage knows, and so can fold them. */
export function noteLiveConstants({ op, attrs, inputs: [input], outputs }: Node): void {
  const value =
    op === 'Const'
      ? (attrs.value as Tensor)
      : op === SWITCH || op === 'Identity'
        ? (input.constant ?? input.ifLive)
        : undefined;
  if (value) for (const output of outputs) output.ifLive = value;
}
