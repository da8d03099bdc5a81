// Reads an einsum equation against the shapes of its operands.
import { type Dim, formatDims, invalidArgument } from '@tensorweave/tensor';
import { broadcastDims, mergeDims } from './axes.js';

/** A label for each axis. The axes of `...` are labelled `.0`, `.1` and so on, from the last. */
export interface Einsum<D extends Dim = number> {
  readonly inputs: readonly (readonly string[])[];
  readonly output: readonly string[];
  /** The size of each label. Along an axis of `...`, an operand may have size 1 instead, and is broadcast. */
  readonly sizes: ReadonlyMap<string, D>;
  readonly dims: D[];
}

const ELLIPSIS = '...';

/** The subscripts of the operands and of the result: `'ab,bc->ac'` gives `['ab', 'bc']` and `'ac'`. */
export function parseEinsum(equation: string, operandCount: number): { inputs: string[]; output: string } {
  const sides = equation.split('->');
  const inputs = sides[0].split(',');
  if (
    sides.length !== 2 ||
    inputs.length > 2 ||
    [...inputs, sides[1]].some((term) => term.replace(ELLIPSIS, '').includes('.'))
  ) {
    throw invalidArgument(
      `expected an equation such as "ab,bc->ac", with one or two operands, got "${equation}"`,
    );
  }
  if (inputs.length !== operandCount)
    throw invalidArgument(`"${equation}" takes ${inputs.length} operands, got ${operandCount}`);
  return { inputs, output: sides[1] };
}

function labelsOf(term: string, ellipsisRank: number): string[] {
  const [before, after] = term.split(ELLIPSIS);
  const middle = Array.from(
    { length: after === undefined ? 0 : ellipsisRank },
    (_, i) => `.${ellipsisRank - 1 - i}`,
  );
  return [...before, ...middle, ...(after ?? '')];
}

export function resolveEinsum<D extends Dim>(
  equation: string,
  operands: readonly (readonly D[])[],
): Einsum<D> {
  const terms = parseEinsum(equation, operands.length);
  const sizes = new Map<string, D>();
  let batch: D[] = [];
  const inputs = terms.inputs.map((term, index) => {
    const dims = operands[index];
    const labels = labelsOf(term, Math.max(0, dims.length - term.replace(ELLIPSIS, '').length));
    if (labels.length !== dims.length)
      throw invalidArgument(`"${term}" does not fit an operand of shape ${formatDims(dims)}`);
    batch = broadcastDims(
      batch,
      dims.filter((_, axis) => labels[axis].startsWith('.')),
    );
    for (const [axis, label] of labels.entries()) {
      if (!label.startsWith('.'))
        sizes.set(label, mergeDims(sizes.get(label) ?? dims[axis], dims[axis], `the sizes of "${label}"`));
    }
    return labels;
  });
  for (const [axis, size] of batch.entries()) sizes.set(`.${batch.length - 1 - axis}`, size);
  if (batch.length > 0 && !terms.output.includes(ELLIPSIS))
    throw invalidArgument(`the result of "${equation}" needs "..." for its operands' extra axes`);

  const output = labelsOf(terms.output, batch.length);
  const dims = output.map((label) => {
    const size = sizes.get(label);
    if (size === undefined) throw invalidArgument(`label "${label}" of "${equation}" is in no operand`);
    return size;
  });
  return { inputs, output, sizes, dims };
}
