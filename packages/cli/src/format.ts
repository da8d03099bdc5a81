// Numbers, types, lists and tables as people read them.
import type { SymbolicShape } from '@tensorweave/graph-core';
import type { TensorShape } from '@tensorweave/tensor';
import { inert, type Span, styled } from './terminal.js';

export const formatCount = (count: number): string => count.toLocaleString('en-US');

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function formatMilliseconds(milliseconds: number): string {
  return `${milliseconds.toFixed(milliseconds < 1 ? 3 : milliseconds < 100 ? 2 : 0)} ms`;
}

export type Dims = TensorShape['dims'];

/** `[?,8]`, or `[...]` for an unknown rank. */
export function formatShape(dims: SymbolicShape): string {
  return `[${dims?.map((dim) => dim ?? '?').join(',') ?? '...'}]`;
}

/** `float32[?,8]` */
export function formatType(dtype: string, dims: Dims): string {
  return dtype + formatShape(dims);
}

const MAX_NAMES = 20;

export function listNames(names: readonly string[]): string {
  const shown = names.slice(0, MAX_NAMES).map((name) => JSON.stringify(name));
  if (names.length > MAX_NAMES) shown.push(`and ${names.length - MAX_NAMES} more`);
  return shown.join(', ') || 'none';
}

export const heading = (text: string): Span => styled('bold', text);

/** One long name does not push the other rows' columns off the screen. */
const MAX_COLUMN_WIDTH = 72;

const widthOf = (cell: Span): number => inert(typeof cell === 'string' ? cell : cell.text).length;

/** Indents the rows and aligns their cells: to the left, but for the columns listed in `right`. */
export function table(rows: readonly (readonly Span[])[], right: readonly number[] = []): Span[][] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries())
      widths[column] = Math.min(Math.max(widths[column] ?? 0, widthOf(cell)), MAX_COLUMN_WIDTH);
  }
  return rows.map((row) => {
    const last = row.findLastIndex((cell) => widthOf(cell) > 0);
    return row.slice(0, last + 1).flatMap((cell, column) => {
      const padding = ' '.repeat(Math.max(widths[column] - widthOf(cell), 0));
      return right.includes(column) ? ['  ', padding, cell] : ['  ', cell, column < last ? padding : ''];
    });
  });
}
