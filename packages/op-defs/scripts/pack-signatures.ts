// Packs the table of signatures as it is built. It is too long for gzip to see its repeats, and it is in every bundle.
import { deepStrictEqual } from 'node:assert';
import { SIGNATURES } from '../src/signatures.generated.js';
import { MARKS, unpack } from './unpack-signatures.js';

const PUNCTUATION = /(, |; |\) -> \(|\); |[()])/;
/** A clause that is rarer than this is shorter written out. */
const MIN_USES = 3;
const SHORTEST_NUMBERS = 36;

function commonClauses(rows: readonly string[][]): string[] {
  const uses = new Map<string, number>();
  for (const part of rows.flat()) if (/^\w/.test(part)) uses.set(part, (uses.get(part) ?? 0) + 1);
  const common = [...uses]
    .filter(([, count]) => count >= MIN_USES)
    .sort((a, b) => b[1] - a[1])
    .map(([clause]) => clause);
  return [...common.slice(0, SHORTEST_NUMBERS), ...common.slice(SHORTEST_NUMBERS).sort()];
}

/** The source of a module that exports what signature-table.ts does. */
export function packedSignatures(): string {
  const rows = Object.values(SIGNATURES).map((signature) => signature.split(PUNCTUATION));
  const common = commonClauses(rows);
  const codes = new Map([
    ...Object.entries(MARKS).map(([mark, text]) => [text, mark] as const),
    ...common.map((clause, index) => [clause, index.toString(36)] as const),
  ]);
  const columns = [
    Object.keys(SIGNATURES).join('\n'),
    common.join('\n'),
    rows.map((parts) => parts.map((part) => codes.get(part) ?? part).join('')).join('\n'),
  ] as const;
  const table = unpack(...columns);
  deepStrictEqual(
    [...table.keys()].map((op) => [op, table.get(op)]),
    Object.entries(SIGNATURES),
  );
  return `import { unpack } from '../scripts/unpack-signatures.js';
    export const signatureTable = /* @__PURE__ */ unpack(${columns.map((text) => JSON.stringify(text))});`;
}
