// What the built package runs to read the signatures that pack-signatures.ts packed.
import type { SignatureTable } from '../src/signature-table.js';

/** The punctuation of a signature, by the one character that stands for it. */
export const MARKS = { '~': ', ', '^': '; ', '@': ') -> (', '#': '); ', '(': '(', ')': ')' };

/** `names` and `rows` have a line for each op. In a row, a number in base 36 stands for that line of `common`. */
export function unpack(names: string, common: string, rows: string): SignatureTable {
  const [clauses, packed] = [common, rows].map((text) => text.split('\n'));
  const expand = (part: string): string =>
    MARKS[part as keyof typeof MARKS] ?? (/^\w+$/.test(part) ? clauses[Number.parseInt(part, 36)] : part);
  const rowOf = new Map<string, string>();
  names.split('\n').forEach((name, index) => {
    rowOf.set(name, packed[index]);
  });
  return {
    get: (op) => rowOf.get(op)?.replace(/[~^@#()]|[^~^@#()]+/g, expand),
    has: (op) => rowOf.has(op),
    keys: () => rowOf.keys(),
  };
}
