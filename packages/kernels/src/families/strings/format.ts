// Writes tensors into a template, as `tf.print` and assertion messages do.
import { formatLiterals, stridesOf, stringAttrToBytes } from '@tensorweave/op-defs';
import { checkTensorSize, dtypeKind, sizeOf, Tensor } from '@tensorweave/tensor';
import { formatFloat } from '../../algorithms/printf.js';
import type { KernelTable } from '../../kernel.js';
import { numbersOf, stringsOf } from '../../support/operands.js';
import { binaryBytes, binaryText, checkWorkspace, joinBytes } from '../../support/strings.js';

const ESCAPES: Readonly<Record<number, string>> = {
  9: '\\t',
  10: '\\n',
  13: '\\r',
  34: '\\"',
  39: "\\'",
  92: '\\\\',
};

/** On the heap, while a string is being quoted. */
const BYTES_PER_ESCAPE = 64;

function quoted(bytes: Uint8Array): string {
  const escaped = (character: string): string => {
    const byte = character.charCodeAt(0);
    return ESCAPES[byte] ?? `\\${byte.toString(8).padStart(3, '0')}`;
  };
  return `"${binaryText(bytes).replace(/[^ -~\x80-\xff]|["'\\]/g, escaped)}"`;
}

/** A usual number of digits if that reads back as the same number, and otherwise enough to be sure. */
function floatText(value: number, isDouble: boolean): string {
  const withDigits = (precision: number): string =>
    formatFloat(value, { notation: 'g', precision, flag: '', width: 0 });
  const short = withDigits(isDouble ? 15 : 6);
  return (isDouble ? Number(short) : Math.fround(Number(short))) === value
    ? short
    : withDigits(isDouble ? 17 : 9);
}

function elementText(x: Tensor, index: number): string {
  const kind = dtypeKind(x.dtype);
  if (kind === 'string') return quoted(stringsOf(x)[index]);
  if (kind === 'float') return floatText(numbersOf(x)[index], x.dtype === 'float64');
  return kind === 'complex' || kind === 'handle' ? '?' : String(numbersOf(x)[index]);
}

/** Nested brackets, with only `edge` items at each end of an axis, or all if it is negative. */
function summary(x: Tensor, edge: number): string {
  if (x.size === 0) return '[]';
  checkTensorSize('string', sizeOf(x.dims.map((dim) => (edge < 0 ? dim : Math.min(dim, 2 * edge)))));
  const strides = stridesOf(x.dims);
  let stringBytes = 0;
  const block = (axis: number, offset: number): string => {
    if (axis === x.rank && x.dtype === 'string') {
      stringBytes += stringsOf(x)[offset].length;
      checkWorkspace(stringBytes * BYTES_PER_ESCAPE);
    }
    if (axis === x.rank) return elementText(x, offset);
    const dim = x.dims[axis];
    const items: string[] = [];
    for (let i = 0; i < dim; i++) {
      if (edge < 0 || i < edge || i >= dim - edge) items.push(block(axis + 1, offset + i * strides[axis]));
      else if (i === edge) items.push('...');
    }
    const depth = x.rank - axis - 1;
    return `[${items.join(depth === 0 ? ' ' : '\n'.repeat(depth) + ' '.repeat(axis + 1))}]`;
  };
  return block(0, 0);
}

export const stringsFormatKernels: KernelTable = {
  StringFormat(inputs, { template, placeholder, summarize }) {
    const literals = formatLiterals(template, placeholder, inputs.length);
    const parts = literals.flatMap((literal, i) =>
      i === 0
        ? stringAttrToBytes(literal)
        : [binaryBytes(summary(inputs[i - 1], summarize)), stringAttrToBytes(literal)],
    );
    return new Tensor('string', [], [joinBytes(parts)]);
  },
};
