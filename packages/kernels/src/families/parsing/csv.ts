// Comma-separated values, as in RFC 4180, with a record in each string.
import { allocate, encodeUtf8, errorAt, invalidArgument, Tensor } from '@tensorweave/tensor';
import { parseNumber } from '../../algorithms/parse-number.js';
import type { KernelTable } from '../../kernel.js';
import { slotsOf, stringsOf } from '../../support/operands.js';
import { binaryBytes, binaryText } from '../../support/strings.js';

/** The fields of a record, up to `limit`. What lies past those is not checked. */
function fieldsOf(record: string, delimiter: string, hasQuotes: boolean, limit: number): string[] {
  const fields: string[] = [];
  for (let at = 0; at < record.length && fields.length < limit; at++) {
    if (record[at] === '\n' || record[at] === '\r') continue;
    const start = at;
    if (hasQuotes && record[at] === '"') {
      do at = record.indexOf('"', at + 1) + 1;
      while (at > 0 && record[at] === '"');
      if (at === 0 || (at < record.length && record[at] !== delimiter))
        throw invalidArgument(`field ${fields.length} must end with its closing quote, and double any other`);
      fields.push(record.slice(start + 1, at - 1).replaceAll('""', '"'));
    } else {
      while (at < record.length && record[at] !== delimiter) at++;
      const field = record.slice(start, at);
      if ((hasQuotes ? /["\r\n]/ : /[\r\n]/).test(field))
        throw invalidArgument(`field ${fields.length} has a quote or a line break, so it must be quoted`);
      fields.push(field);
    }
  }
  return record.endsWith(delimiter) && fields.length < limit ? [...fields, ''] : fields;
}

export const parsingCsvKernels: KernelTable = {
  DecodeCSV([records, ...defaults], { field_delim, use_quote_delim, na_value, select_cols }) {
    const [delimiter, missing] = [field_delim, na_value].map((text) => binaryText(encodeUtf8(text)));
    if (delimiter.length !== 1) throw invalidArgument(`field_delim must be one byte, got "${field_delim}"`);
    const selects = select_cols.length > 0;
    if (
      selects &&
      (select_cols.length !== defaults.length ||
        select_cols.some((column, i) => column <= (select_cols[i - 1] ?? -1)))
    )
      throw invalidArgument(
        `select_cols must be ${defaults.length} rising column numbers, got [${select_cols}]`,
      );
    const limit = selects ? select_cols[select_cols.length - 1] + 1 : Number.POSITIVE_INFINITY;
    const columns = defaults.map(({ dtype, rank, size, shape }) => {
      if (rank > 1 || size > 1)
        throw invalidArgument(`a default must be one value or none, got shape ${shape}`);
      return new Tensor(dtype, records.dims, allocate(dtype, records.size));
    });
    for (const [row, record] of stringsOf(records).entries()) {
      try {
        const fields = fieldsOf(binaryText(record), delimiter, use_quote_delim, limit);
        const expected = selects ? limit : columns.length;
        if (fields.length !== expected)
          throw invalidArgument(`expected ${expected} fields, got ${fields.length}`);
        for (const [i, column] of columns.entries()) {
          const field = fields[select_cols[i] ?? i];
          if (field !== '' && field !== missing) {
            const bytes = binaryBytes(field);
            slotsOf(column)[row] = column.dtype === 'string' ? bytes : parseNumber(bytes, column.dtype);
          } else if (defaults[i].size > 0) slotsOf(column)[row] = slotsOf(defaults[i])[0];
          else throw invalidArgument(`field ${i} is missing, and has no default`);
        }
      } catch (cause) {
        throw errorAt(`record ${row}`, cause);
      }
    }
    return columns;
  },
};
