// The gradient of one operand of an Einsum: another Einsum, with that operand and the result changing places.
import { parseEinsum } from '@tensorweave/op-defs';
import type { TensorHandle } from '@tensorweave/unified-api';
import { conj, run } from './ops.js';
import { dimOf, joinDims, shapeOf, sliceDims, sumToShape } from './shapes.js';

const ELLIPSIS = '...';
const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';

const einsum = (terms: readonly string[], result: string, operands: readonly TensorHandle[]): TensorHandle =>
  run('Einsum', operands, { equation: `${terms.join()}->${result}` });

/** The distinct letters of a term. */
const labelsOf = (term: string): string[] => [...new Set(term.replace(ELLIPSIS, ''))];

/** Puts letters in the place of `...`, if the ranks are known and no axis of it can be broadcast. */
function spellOut(equation: string, operands: readonly TensorHandle[]): string {
  const { inputs, output } = parseEinsum(equation, operands.length);
  const batches: (readonly (number | null)[])[] = [];
  for (const [i, term] of inputs.entries()) {
    const [{ dims }, [before, after]] = [operands[i].shape, term.split(ELLIPSIS)];
    if (after !== undefined && !dims) return equation;
    batches.push(after === undefined || !dims ? [] : dims.slice(before.length, dims.length - after.length));
  }
  const [first, second = []] = batches;
  const mayBroadcast = first.some((dim, axis) => {
    const other = second[axis + second.length - first.length];
    return other !== undefined && (dim === null || dim !== other);
  });
  const spare = [...LETTERS].filter((letter) => !equation.includes(letter)).join('');
  const rank = Math.max(first.length, second.length);
  if (mayBroadcast || rank > spare.length) return equation;
  const spell = (term: string, count: number): string =>
    term.replace(ELLIPSIS, spare.slice(rank - count, rank));
  return `${inputs.map((term, i) => spell(term, batches[i].length)).join()}->${spell(output, rank)}`;
}

/** Where a label is in a term: from the start before `...`, and from the end after it. */
function axisOf(label: string, term: string): number {
  const position = term.indexOf(label);
  return term.slice(0, position).includes(ELLIPSIS) ? position - term.length : position;
}

export function einsumGradient(
  equation: string,
  operands: readonly TensorHandle[],
  index: number,
  dy: TensorHandle,
): TensorHandle {
  const { inputs, output } = parseEinsum(spellOut(equation, operands), operands.length);
  const [x, term] = [operands[index], inputs[index]];
  const sourceTerms = [output, ...inputs.filter((_, i) => i !== index)];
  const sources = [dy, ...operands.filter((_, i) => i !== index).map(conj)];
  const isShared = (label: string): boolean => sourceTerms.some((other) => other.includes(label));
  const labels = labelsOf(term);
  const hasEllipsis = [term, ...sourceTerms].some((other) => other.includes(ELLIPSIS));
  if (!hasEllipsis && labels.every(isShared)) return einsum(sourceTerms, term, sources);

  // Work on [...batch, ...shared, ...own]: sum over broadcast batch axes, and repeat along those that only x has.
  const [shared, own] = [labels.filter(isShared), labels.filter((label) => !isShared(label))];
  const [before, after] = term.split(ELLIPSIS);
  const batch = after === undefined ? [] : sliceDims(shapeOf(x), before.length, -after.length || undefined);
  const sizes = (some: string[]): TensorHandle[] => some.map((label) => dimOf(x, axisOf(label, term)));
  const shape = joinDims([], batch, ...sizes(shared));

  const product = einsum(sourceTerms, (hasEllipsis ? ELLIPSIS : '') + shared.join(''), sources);
  const summed = run('Reshape', [
    sumToShape(product, shape),
    joinDims(
      shape,
      own.map(() => 1),
    ),
  ]);
  const repeated = run('BroadcastTo', [summed, joinDims([], shape, ...sizes(own))]);
  return einsum([(after === undefined ? '' : ELLIPSIS) + [...shared, ...own].join('')], term, [repeated]);
}
