// Lifts a variable's initializer out of the trace that creates it, by evaluating the traced tensor eagerly.
import { type GraphTensor, isGraphTensor } from '@tensorweave/graph-core';
import { type FunctionRef, standardTypeOf } from '@tensorweave/op-defs';
import { allocate, invalidArgument, sizeOf, Tensor } from '@tensorweave/tensor';
import { dtypeOf, type TensorHandle } from '../values.js';
import { defaultContext, enter } from './current.js';
import { GraphContext } from './graph-context.js';
import { foreignTensorError, mapFunctionAttrs, takesFunctions } from './graph-functions.js';
import { scope } from './scope.js';

const NEEDS_ONLY_SHAPE = /^(ZerosLike|OnesLike|Shape|Size|Rank)$/;

/** Runs the ops that `target` depends on. Variables are read as they are before the function runs. */
export function evaluateInTrace(target: GraphTensor, trace: GraphContext): Tensor {
  if (!trace.canReach(target)) throw foreignTensorError(target);
  const immediate = scope.root && !scope.root.isTracing ? scope.root : defaultContext;
  const knownFor = ({ graph }: GraphTensor): Map<GraphTensor, TensorHandle> =>
    GraphContext.over(graph).knownValues;
  /** Follows captures outwards, to a value or to a tensor that has yet to be computed. */
  const resolve = (handle: TensorHandle): TensorHandle => {
    const known = isGraphTensor(handle) && knownFor(handle).get(handle);
    return known ? resolve(known) : handle;
  };

  const pending = [resolve(target)].filter(isGraphTensor);
  for (let next = pending.at(-1); next; next = pending.at(-1)) {
    const { op } = next;
    if (resolve(next) !== next) {
      pending.pop();
      continue;
    }
    const meaning = standardTypeOf(op) ?? '';
    if (meaning === 'Placeholder' || GraphContext.over(op.graph).name === undefined) {
      throw invalidArgument(
        `the initial value of a variable depends on "${op.name}", which has no value while the function is traced`,
      );
    }
    const inputs = op.inputs.map(
      (input) => (NEEDS_ONLY_SHAPE.test(meaning) && blankLike(input)) || resolve(input),
    );
    const missing = inputs.filter(isGraphTensor);
    for (const input of missing) pending.push(input);
    if (missing.length > 0) continue;

    const attrs = takesFunctions(op.def)
      ? mapFunctionAttrs(op.def, op.attrs, (ref) =>
          op.graph.getFunction(ref.name, (ref as FunctionRef).attrs),
        )
      : op.attrs;
    const outputs =
      meaning === 'Const'
        ? [op.attrs.value as Tensor]
        : enter(immediate, () => immediate.execute(op.type, inputs, attrs));
    for (const [i, output] of op.outputs.entries()) knownFor(output).set(output, outputs[i]);
  }
  return resolve(target) as Tensor;
}

function blankLike(tensor: GraphTensor): Tensor | undefined {
  const dims = tensor.shape.knownDims;
  return dims && new Tensor(dtypeOf(tensor), dims, allocate(dtypeOf(tensor), sizeOf(dims)));
}
