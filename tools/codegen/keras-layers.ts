// The lists of docs/formats.md that come from the keras package's tables.
import { ACTIVATIONS } from '../../packages/keras/src/layers/activation-functions.js';
import { TF_FUNCTIONS } from '../../packages/keras/src/layers/operations/table.js';
import { FAMILIES, OPERATIONS } from '../../packages/keras/src/layers/table.js';

export const FORMATS_PAGE = new URL('../../docs/formats.md', import.meta.url);

/** `Conv1D` and `Conv2D` are listed one by one, so that a search finds them. */
const listOf = (table: object): string =>
  Object.keys(table)
    .sort()
    .map((name) => `\`${name}\``)
    .join(', ');

const rowsOf = (tables: Record<string, object>): string =>
  Object.entries(tables)
    .map(([name, table]) => `| ${name} | ${listOf(table)} |\n`)
    .join('');

/** The page with the rows of both tables renewed. */
export function withKerasLayers(page: string): string {
  const tables = {
    Layers: FAMILIES,
    Functions: { Activations: ACTIVATIONS, '`keras.ops`': OPERATIONS, '`tf`': TF_FUNCTIONS },
  };
  return page.replace(
    /(\| Kind \| (Layers|Functions) \|\n\| --- \| --- \|\n)(\|.*\n)*/g,
    (_, head: string, title: keyof typeof tables) => head + rowsOf(tables[title]),
  );
}
