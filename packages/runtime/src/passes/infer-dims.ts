// Shape inference for one plan: works out the dims of a node's outputs from those of its inputs.
import { inferOutputs } from '@tensorweave/shape-registry';
import { dtypeKind, TensorShape } from '@tensorweave/tensor';
import type { Application } from '../execute/kernel-call.js';
import { hasSizedInputs, type Value } from '../program.js';
import type { Rule } from './rule.js';

const isHandle = ({ dtype }: Value): boolean => dtypeKind(dtype) === 'handle';

/** The dims of each output, where they do not depend on data; undefined if the shape function refuses the inputs. */
export function outputDims(
  { op, attrs, outputs, source, shapes = source?.graph.shapes }: Application,
  inputs: readonly Value[],
): (readonly number[] | undefined)[] | undefined {
  const shapeFunction = shapes?.get(op);
  // What comes out of a handle has the shape that was put in, whatever was declared.
  if (!shapeFunction || inputs.some(isHandle)) return outputs.map(() => undefined);
  // The shape of a TF1 reference is its variable's, but at run time it is a handle.
  if (outputs[0]?.dtype === 'resource' && source?.graph.ops.get(op)?.outputs[0].isRef) return [[]];
  const facts = inputs.map(({ dtype, dims = null, constant }) => ({
    dtype,
    shape: constant?.shape ?? new TensorShape(dims),
    value: () => constant,
  }));
  try {
    return inferOutputs(shapeFunction, {
      op,
      attrs,
      inputs: facts,
      outputCount: outputs.length,
      certain: true,
    }).map(({ shape }) => shape.knownDims);
  } catch {
    return undefined;
  }
}

/** Sets the dims of the node's outputs, and keeps the node. */
export const inferDims: Rule = (node) => {
  if (!hasSizedInputs(node)) return undefined;
  const dims = outputDims(node, node.inputs);
  // TensorFlow refuses a graph whose declared shapes conflict, and asking for one throws that error.
  // A conflict that only these inputs bring is for the kernel to judge.
  // Handle data is in the graph alone, so an op on a handle is always asked; the kernel checks a plain read.
  if (!dims || (node.op !== 'ReadVariableOp' && node.inputs.some(isHandle)))
    void node.source.outputs[0]?.shape;
  for (const [i, output] of node.outputs.entries()) output.dims = dims?.[i];
  return undefined;
};
