// The training ops. One kernel serves them all: it runs an update rule on copies, then stores the copies.
import { type OptimizerInputs, optimizerTable } from '@tensorweave/op-defs';
import { isFloating, isHalf, roundToHalf, sizeOf, type Tensor, TensorweaveError } from '@tensorweave/tensor';
import { type OptimizerOptions, UPDATE_RULES, type UpdateRule } from '../algorithms/optimizers.js';
import { defineFamily } from '../built-in.js';
import type { Kernel, KernelTable } from '../kernel.js';
import { indicesBelow } from '../support/gather.js';
import { copyOf } from '../support/move.js';
import { numbersOf, requireDims, requireMinRank, requireRank, scalarOf } from '../support/operands.js';
import { existingValue, variableOfType } from './variables.js';

function update(
  rule: UpdateRule,
  layout: OptimizerInputs,
  inputs: readonly Tensor[],
  options: OptimizerOptions,
): Tensor[] {
  const grad = inputs[layout.gradient];
  const { dtype } = grad;
  if (!isFloating(dtype)) throw new TensorweaveError('UNIMPLEMENTED', `${dtype} variables cannot be trained`);
  const variables = inputs.slice(0, layout.variableCount).map((handle) => variableOfType(handle, dtype));
  // For a resource variable that is not initialized, INTERNAL is the code that TensorFlow gives here.
  const values = variables.map((variable) =>
    copyOf(layout.takesRefs ? variable.read() : existingValue(variable, 'INTERNAL')),
  );
  for (const [i, value] of values.entries())
    requireDims(value, values[0].dims, `slot "${variables[i].name}"`);
  const scalars: Record<string, number> = {};
  for (const [name, index] of layout.scalars) scalars[name] = scalarOf(inputs[index], name);

  if (layout.indices === undefined) {
    requireDims(grad, values[0].dims, 'the gradient');
    rule(values.map(numbersOf), numbersOf(grad), scalars, options);
  } else {
    const indices = inputs[layout.indices];
    const [rowCount, ...rowDims] = requireMinRank(values[0], 1, 'the variable');
    requireDims(grad, [...requireRank(indices, 1, 'indices'), ...rowDims], 'the gradient');
    const sparseOptions = { ...options, isSparse: true };
    const width = sizeOf(rowDims);
    const row = (x: Tensor, index: number) => numbersOf(x).subarray(index * width, (index + 1) * width);
    for (const [i, index] of Array.from(indicesBelow(indices, rowCount)).entries()) {
      const rows = values.map((value) => row(value, index));
      rule(rows, row(grad, i), scalars, sparseOptions);
    }
  }

  for (const [i, value] of values.entries()) {
    if (isHalf(dtype)) roundToHalf(dtype, value.values as Float32Array);
    variables[i].value = value;
  }
  return layout.takesRefs ? [inputs[0]] : [];
}

export const optimizersKernels: KernelTable = defineFamily(
  optimizerTable<Kernel<OptimizerOptions>>(
    (algorithm, layout) => (inputs, attrs) => update(UPDATE_RULES[algorithm], layout(), inputs, attrs),
  ),
);
