// The training ops. One kernel serves them all: it runs an update rule on new versions of the variables, then stores those.
import { type OptimizerInputs, optimizerTable } from '@tensorweave/op-defs';
import { isFloating, isHalf, roundToHalf, type Tensor, TensorweaveError } from '@tensorweave/tensor';
import { type OptimizerOptions, UPDATE_RULES, type UpdateRule } from '../algorithms/optimizers.js';
import { defineFamily } from '../built-in.js';
import type { Kernel, KernelTable } from '../kernel.js';
import { indicesBelow } from '../support/gather.js';
import { numbersOf, requireDims, requireMinRank, requireRank, scalarOf } from '../support/operands.js';
import { sparseRowsOf } from '../support/sparsity.js';
import { beginEdit } from '../support/versions.js';
import { existingValue, variableOfType } from './variables.js';

/** A gradient as the rows that it changes. Negative indices are skipped. With no indices, its one row is the whole. */
interface GradientRows {
  readonly indices?: ArrayLike<number>;
  readonly rows: Tensor;
}

function gradientRows(
  variable: Tensor,
  grad: Tensor,
  indices: Tensor | undefined,
  skipsZeros: boolean,
): GradientRows {
  if (indices) {
    const [rowCount, ...rowDims] = requireMinRank(variable, 1, 'the variable');
    requireDims(grad, [...requireRank(indices, 1, 'indices'), ...rowDims], 'the gradient');
    return { indices: indicesBelow(indices, rowCount), rows: grad };
  }
  requireDims(grad, variable.dims, 'the gradient');
  const sparse = skipsZeros ? sparseRowsOf(grad) : undefined;
  return sparse?.background === 0 ? sparse : { rows: grad };
}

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
    layout.takesRefs ? variable.read() : existingValue(variable, 'INTERNAL'),
  );
  for (const [i, value] of values.entries())
    requireDims(value, values[0].dims, `slot "${variables[i].name}"`);
  const scalars: Record<string, number> = {};
  for (const [name, index] of layout.scalars) scalars[name] = scalarOf(inputs[index], name);

  const isSparse = layout.indices !== undefined;
  // Under the other rules, a row whose gradient is zero may still move.
  const skipsZeros = rule === UPDATE_RULES.GradientDescent && Number.isFinite(scalars.alpha);
  const { indices, rows } = gradientRows(
    values[0],
    grad,
    isSparse ? inputs[layout.indices] : undefined,
    skipsZeros,
  );
  const positions = indices ?? [0];
  const width = positions.length && rows.size / positions.length;
  const edits = values.map((value) => beginEdit(value, indices, width));
  const row = (x: Tensor, index: number) =>
    indices ? numbersOf(x).subarray(index * width, (index + 1) * width) : numbersOf(x);
  const rowsAt = (index: number) => edits.map(({ draft }) => row(draft, index));
  const ruleOptions = isSparse ? { ...options, isSparse } : options;
  for (let i = 0; i < positions.length; i++)
    if (positions[i] >= 0) rule(rowsAt(positions[i]), row(rows, i), scalars, ruleOptions);
  for (let i = 0; isHalf(dtype) && i < positions.length; i++)
    if (positions[i] >= 0)
      for (const elements of rowsAt(positions[i])) roundToHalf(dtype, elements as Float32Array);

  for (const [i, { result }] of edits.entries()) variables[i].value = result;
  return layout.takesRefs ? [inputs[0]] : [];
}

export const optimizersKernels: KernelTable = defineFamily(
  optimizerTable<Kernel<OptimizerOptions>>(
    (algorithm, layout) => (inputs, attrs) => update(UPDATE_RULES[algorithm], layout(), inputs, attrs),
  ),
);
