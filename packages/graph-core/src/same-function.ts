// Compares functions that were built as graphs, without protobuf.
import { isTensor } from '@tensorweave/tensor';
import type { LibraryEntry } from './function-library.js';

/** JSON alone would refuse a bigint, and confuse NaN, the infinities and the two zeros. */
function exactly(this: Record<string, unknown>, key: string, converted: unknown): unknown {
  const value = this[key];
  if (isTensor(value)) return [value.dtype, value.dims, value.values];
  if (typeof value === 'number' || typeof value === 'bigint') return Object.is(value, -0) ? '-0' : `${value}`;
  return converted;
}

function definitionOf(entry: LibraryEntry): string {
  const { graph, inputs, outputs, controlOutputs } = entry.instantiate();
  const namesOf = (items: readonly { readonly name: string }[]): string[] => items.map(({ name }) => name);
  const ops = graph.operations.map((op) => [
    [op.name, op.type, op.device],
    [op.inputs, op.controlInputs].map(namesOf),
    Object.entries(op.attrs).sort(([a], [b]) => (a < b ? -1 : 1)),
    op.outputs.map(({ declared }) => declared),
  ]);
  return JSON.stringify([ops, [inputs, outputs, controlOutputs].map(namesOf)], exactly);
}

export const sameBuiltFunction = (a: LibraryEntry, b: LibraryEntry): boolean =>
  definitionOf(a) === definitionOf(b);
