// Computes ahead of time what depends only on constants and on shapes.
import type { Operation } from '@tensorweave/graph-core';
import { ANONYMOUS_NAME } from '@tensorweave/kernels';
import type { Attrs } from '@tensorweave/op-defs';
import { type DType, sizeOf, type Tensor, tensor } from '@tensorweave/tensor';
import type { Environment } from '../environment.js';
import { dispatch } from '../execute/dispatch.js';
import { constantValue, Effect, hasSizedInputs, type Node } from '../program.js';
import { sameConstant } from './merge-duplicates.js';
import type { Rule } from './rule.js';

/** A constant lives as long as its plan, so one that is much larger than its inputs is made on each run instead. */
const MAX_GROWTH_ELEMENTS = 2 ** 16;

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

/** Each op's last result. Plans for other shapes then share it, and so share its packed form in WebAssembly memory. */
const lastFolded = new WeakMap<
  Operation,
  { op: string; attrs: Attrs; inputs: readonly Tensor[]; outputs: readonly Tensor[] }
>();

export function foldConstants(environment: Environment): Rule {
  function evaluate(node: Node, inputs: readonly Tensor[]): readonly Tensor[] {
    const { op, attrs, source } = node;
    const last = lastFolded.get(source);
    if (
      last?.op === op &&
      last.attrs === attrs &&
      last.inputs.every((input, i) => sameConstant(input, inputs[i]))
    )
      return last.outputs;
    const outputs = dispatch(node, environment)(inputs);
    if (outputs[0]?.dtype === 'float32' && environment.engine)
      lastFolded.set(source, { op, attrs, inputs, outputs });
    return outputs;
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
    const growth =
      outputs.reduce((sum, { dims = [] }) => sum + sizeOf(dims), 0) -
      constants.reduce((sum, { size }) => sum + size, 0);
    // A list shares storage with the lists made from it, and a constant one would keep them all alive.
    if ((op !== 'Const' && growth > MAX_GROWTH_ELEMENTS) || outputs.some(({ dtype }) => dtype === 'variant'))
      return undefined;
    try {
      return evaluate(node, constants).map(constantValue);
    } catch {
      // The node then fails when its turn comes, after the effects that precede it.
      return undefined;
    }
  };
}
