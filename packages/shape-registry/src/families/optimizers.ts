// The training ops: a variable, its slots and its gradient all have one shape.
import { mergeDims, type OptimizerInputs, optimizerTable } from '@tensorweave/op-defs';
import type { InferenceContext } from '../context.js';
import { heldShape } from '../handles.js';
import type { InferredOutput, ShapeFunction, ShapeTable } from '../shape-function.js';
import { concatDims, mergeShapes, withMinRank, withRank } from '../vocabulary.js';

function updateShapes(c: InferenceContext, inputs: OptimizerInputs): InferredOutput[] {
  const { variableCount, takesRefs, gradient, indices, scalars } = inputs;
  for (const [name, index] of scalars) withRank(c.input(index), 0, name);
  const variable = mergeShapes(
    c.inputs.slice(0, variableCount).map((shape, i) => (takesRefs ? shape : heldShape(c.handleData(i)))),
  );
  let dims = c.input(gradient).dims;
  if (indices !== undefined) {
    const rows = withMinRank(c.input(gradient), 1, 'grad');
    mergeDims(
      withRank(c.input(indices), 1, 'indices')[0],
      rows?.[0] ?? null,
      'the lengths of indices and grad',
    );
    dims = concatDims([null], rows?.slice(1));
  }
  const shape = variable.merge(dims);
  return takesRefs ? [shape] : [];
}

export const optimizersShapes: ShapeTable = optimizerTable<ShapeFunction>(
  (_, inputs) => (c) => updateShapes(c, inputs()),
);
