// Fills a lookup table from a text file with an entry on each line. Reading the file is the caller's job.
import { type OpAttrs, stringAttrToBytes } from '@tensorweave/op-defs';
import {
  type DType,
  errorAt,
  invalidArgument,
  isInteger,
  type Tensor,
  TensorweaveError,
} from '@tensorweave/tensor';
import { parseNumber } from '../algorithms/parse-number.js';
import { type Slot, slotsOf } from '../support/operands.js';
import { zeros } from '../support/results.js';
import { splitBytes } from '../support/strings.js';
import type { LookupTable } from './lookup-table.js';

type VocabularyAttrs = OpAttrs['InitializeTableFromTextFileV2'];

/** What `key_index` and `value_index` may be besides a column's number. */
const LINE_NUMBER = -1;
const WHOLE_LINE = -2;
const [LINE_FEED, CARRIAGE_RETURN] = [10, 13];

function linesOf(file: Uint8Array, wanted: number): Uint8Array[] {
  const lines = splitBytes(file, Uint8Array.of(LINE_FEED)).map((line) =>
    line.at(-1) === CARRIAGE_RETURN ? line.subarray(0, -1) : line,
  );
  if (lines.at(-1)?.length === 0) lines.pop();
  if (lines.length < wanted)
    throw invalidArgument(`vocab_size is ${wanted}, but the file has ${lines.length} lines`);
  const taken = wanted < 0 ? lines : lines.slice(0, wanted);
  if (taken.length === 0) throw new TensorweaveError('OUT_OF_RANGE', 'the vocabulary is empty');
  return taken;
}

function column(lines: readonly Uint8Array[], index: number, dtype: DType, attrs: VocabularyAttrs): Tensor {
  const { offset } = attrs;
  const delimiter = stringAttrToBytes(attrs.delimiter);
  if (delimiter.length !== 1)
    throw invalidArgument(`the delimiter must be one byte, got "${attrs.delimiter}"`);
  if (index === LINE_NUMBER && dtype !== 'int64')
    throw invalidArgument(`line numbers are int64, not ${dtype}`);
  if (dtype === 'bool' || (index === WHOLE_LINE && dtype !== 'string' && !isInteger(dtype))) {
    throw invalidArgument(`${index === WHOLE_LINE ? 'whole lines' : 'columns'} cannot be read as ${dtype}`);
  }
  const entry = (line: Uint8Array, number: number): Slot => {
    if (line.length === 0) throw invalidArgument('it is empty');
    if (index === LINE_NUMBER) return BigInt(number) + BigInt(offset);
    const token: Uint8Array | undefined =
      index === WHOLE_LINE ? line : splitBytes(line, delimiter, index + 1)[index];
    if (!token) throw invalidArgument(`it has no column ${index}`);
    if (dtype === 'string') return token;
    // Of the numbers that are read, TensorFlow offsets only the int32 ones.
    const value = parseNumber(token, dtype);
    return dtype === 'int32' ? Number(value) + offset : value;
  };
  const result = zeros(dtype, [lines.length]);
  for (const [number, line] of lines.entries()) {
    try {
      slotsOf(result)[number] = entry(line, number);
    } catch (cause) {
      throw errorAt(`line ${number + 1} of the vocabulary`, cause);
    }
  }
  return result;
}

/** What InitializeTableFromTextFileV2 does, given the file's bytes. A table that is initialized stays as it is. */
export function initializeTableFromText(table: LookupTable, file: Uint8Array, attrs: VocabularyAttrs): void {
  if (table.isMutable) throw invalidArgument(`table "${table.name}" is mutable, so it takes no initializer`);
  if (table.isInitialized) return;
  // A plain copy: the strings will be views of it, and the file may be a Buffer that its reader reuses.
  const lines = linesOf(new Uint8Array(file), attrs.vocab_size);
  table.import(
    column(lines, attrs.key_index, table.keyDType, attrs),
    column(lines, attrs.value_index, table.valueDType, attrs),
  );
}
