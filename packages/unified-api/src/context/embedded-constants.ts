// A value that a function closes over is a constant in its graph, where it can be folded. A gradient can reach it
// only as an input, so a call that may be differentiated goes to a copy of the function that takes it as one.
import {
  createFunction,
  Graph,
  type GraphFunction,
  type GraphTensor,
  memoizeByFunction,
  type Operation,
  topologicalOrder,
} from '@tensorweave/graph-core';
import { foldWithKernels } from '@tensorweave/runtime';
import type { Tensor } from '@tensorweave/tensor';
import type { ClosedFunction } from './graph-functions.js';
import { structuralOp } from './op-set.js';

type Constants = readonly (readonly [value: Tensor, inner: GraphTensor])[];

const embedded = new WeakMap<GraphFunction, Constants>();

export function rememberConstants(fn: ClosedFunction, constants: Constants): void {
  if (constants.length > 0) embedded.set(fn, constants);
}

/** A function like `fn` whose captures go on with the values that `fn` holds as constants; undefined if none. */
export const withConstantsAsInputs: (fn: GraphFunction) => ClosedFunction | undefined =
  /* @__PURE__ */ memoizeByFunction((fn) => {
    const constants = embedded
      .get(fn)
      ?.filter(([value, { op }]) => !op.isRemoved && op.attrs.value === value);
    return constants && copyOf(fn as ClosedFunction, constants);
  });

function copyOf(fn: ClosedFunction, constants: Constants): ClosedFunction {
  const source = fn.graph;
  const { ops, shapes, evaluator } = source;
  const graph = foldWithKernels(new Graph({ ops, shapes, evaluator }));
  const sameOp = ({ name }: Operation): Operation => graph.getOperation(name);
  const sameTensor = ({ op, index }: GraphTensor): GraphTensor => sameOp(op).outputs[index];
  const lifted = new Set(constants.map(([, inner]) => inner.op));

  for (const op of topologicalOrder(source.operations)) {
    if (!lifted.has(op)) {
      graph.copyOp(op, op.inputs.map(sameTensor), op.controlInputs.map(sameOp));
      continue;
    }
    const [{ dtype, shape }] = op.outputs;
    graph.createOp(structuralOp(ops, 'Placeholder'), [], { name: op.name, attrs: { dtype, shape } });
  }
  const copy = createFunction(`${fn.name}_open`, graph, {
    inputs: fn.inputs.concat(constants.map(([, inner]) => inner)).map(sameTensor),
    outputs: fn.outputs.map(sameTensor),
    controlOutputs: fn.controlOutputs.map(sameOp),
  });
  return Object.assign(copy, { captures: fn.captures.concat(constants.map(([value]) => value)) });
}
