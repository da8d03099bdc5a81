// Constant folding: computes ahead of time what depends only on constants and on shapes.
import { MAX_GROWTH_ELEMENTS } from '@tensorweave/graph-core';
import { ANONYMOUS_NAME } from '@tensorweave/kernels';
import { type DType, sizeOf, type Tensor, tensor } from '@tensorweave/tensor';
import type { Environment } from '../environment.js';
import { dispatch } from '../execute/dispatch.js';
import type { Run } from '../execute/run.js';
import { constantValue, Effect, hasSizedInputs, type Node } from '../program.js';
import { sameConstant } from './eliminate-common-subexpressions.js';
import type { Rule } from './rule.js';

/** Work on this few elements, such as the arithmetic of shapes, is always folded. */
const SMALL_ELEMENTS = 1024;
/** A plan may fold several steps on each of its constants, as weights need, and some elements more. */
const STEPS_PER_CONSTANT = 8;
const SPARE_ELEMENTS = 2 ** 22;

const FROM_DIMS: Readonly<Record<string, (dims: readonly number[]) => number | readonly number[]>> = {
  Shape: (dims) => dims,
  ShapeN: (dims) => dims,
  Size: sizeOf,
  Rank: (dims) => dims.length,
};

/** Stateful ops that give the same handle on every run. */
function givesNamedVariable({ op, attrs }: Node): boolean {
  return (
    op === 'VariableV2' || op === 'Variable' || (op === 'VarHandleOp' && attrs.shared_name !== ANONYMOUS_NAME)
  );
}

/** Bounds the elements that one plan folds, since all steps of a folded chain are held at once. */
class FoldingBudget {
  private left = SPARE_ELEMENTS;
  private readonly seen = new Set<Tensor>();

  allows(inputs: readonly Tensor[], elements: number): boolean {
    for (const input of inputs) {
      if (!this.seen.has(input)) this.left += STEPS_PER_CONSTANT * input.size;
      this.seen.add(input);
    }
    return elements <= Math.max(this.left, SMALL_ELEMENTS);
  }

  spend(outputs: readonly Tensor[]): void {
    for (const output of outputs) {
      this.left -= output.size;
      this.seen.add(output);
    }
  }
}

/** `computed` gains the results that no earlier plan shares. */
export function foldConstants(environment: Environment, run: Run, computed: Set<Tensor>): Rule {
  const budget = new FoldingBudget();

  function evaluate(node: Node, inputs: readonly Tensor[], isSmall: boolean): readonly Tensor[] | undefined {
    const { op, attrs, source } = node;
    const last = environment.lastFolded.get(source);
    if (
      last?.op === op &&
      last.attrs === attrs &&
      last.inputs.every((input, i) => sameConstant(input, inputs[i]))
    )
      return last.outputs;
    if (!isSmall) run.checkDeadline?.();
    try {
      const outputs = dispatch(node, environment)(inputs, run);
      if (outputs[0]?.dtype === 'float32' && environment.engine)
        environment.lastFolded.set(source, { op, attrs, inputs, outputs });
      for (const output of outputs) computed.add(output);
      return outputs;
    } catch {
      // Running out of time must not leave a worse plan for later runs.
      run.checkDeadline?.();
      // The node fails when its turn comes, after the effects that precede it.
      return undefined;
    }
  }

  return (node) => {
    if (!hasSizedInputs(node) || (node.effect >= Effect.Ordered && !givesNamedVariable(node)))
      return undefined;
    const { op, inputs, outputs } = node;
    if (Object.hasOwn(FROM_DIMS, op)) {
      const measure = (dims: readonly number[], dtype: DType): Tensor =>
        tensor(FROM_DIMS[op](dims), { dtype });
      return inputs.map(({ dims = [] }, i) => constantValue(measure(dims, outputs[i].dtype)));
    }
    const constants = inputs.map(({ constant }) => constant);
    if (!constants.every((constant) => constant !== undefined)) return undefined;
    // A list shares storage with the lists made from it, and a constant one would keep them all alive.
    if (outputs.some(({ dtype }) => dtype === 'variant')) return undefined;
    if (op === 'Const') return evaluate(node, constants, true)?.map(constantValue);

    const read = constants.reduce((sum, { size }) => sum + size, 0);
    const made = outputs.reduce((sum, { dims = [] }) => sum + sizeOf(dims), 0);
    if (made - read > MAX_GROWTH_ELEMENTS || !budget.allows(constants, made)) return undefined;
    const folded = evaluate(node, constants, read + made <= SMALL_ELEMENTS);
    if (folded) budget.spend(folded);
    return folded?.map(constantValue);
  };
}
