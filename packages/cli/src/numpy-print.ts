// Prints a tensor as NumPy's `print` does by default, which is how `saved_model_cli run` shows its results.
import { type DType, dtypeKind, isFloating, sizeOf, type Tensor, tensor } from '@tensorweave/tensor';
import { valueLines } from './outputs.js';

const LINE_WIDTH = 75;
const MAX_FRACTION_DIGITS = 8;
/** Beyond this many elements, only the ends of each axis are shown. */
const MAX_SHOWN_IN_FULL = 1000;
const SHOWN_AT_EACH_END = 3;
/** From here up, NumPy 2.3 and later print float32 in scientific notation. */
const LARGE_FOR_FLOAT32 = 1e6;

/** The flat indices of the elements to show, nested as the tensor is. Null stands for those that are left out. */
type Shown = number | null | Shown[];

function shownIn(dims: readonly number[], abridges: boolean, block = 0): Shown {
  if (dims.length === 0) return block;
  const [length, ...inner] = dims;
  const range = (start: number, count: number): Shown[] =>
    Array.from({ length: count }, (_, i) => shownIn(inner, abridges, block * length + start + i));
  if (!abridges || length <= 2 * SHOWN_AT_EACH_END) return range(0, length);
  return [...range(0, SHOWN_AT_EACH_END), null, ...range(length - SHOWN_AT_EACH_END, SHOWN_AT_EACH_END)];
}

const indicesIn = (shown: Shown): number[] =>
  Array.isArray(shown) ? shown.flatMap(indicesIn) : shown === null ? [] : [shown];
const longest = (texts: readonly string[]): number =>
  texts.reduce((most, { length }) => Math.max(most, length), 0);
const rightAligned = (texts: readonly string[], width = longest(texts)): string[] =>
  texts.map((text) => text.padStart(width));

/** The shortest decimal that reads back as this value of the dtype. */
const shortest = (value: number, dtype: DType): number => Number(valueLines(tensor(value, { dtype }))[0]);
const nameOfNonFinite = (value: number): string => (Number.isNaN(value) ? 'nan' : value < 0 ? '-inf' : 'inf');
const signOf = (value: number): string => (value < 0 || Object.is(value, -0) ? '-' : '');
const withLongExponent = (text: string): string => text.replace(/(?<=e[+-])\d$/, '0$&');

function formatScalar(value: number, dtype: DType): string {
  if (!Number.isFinite(value)) return nameOfNonFinite(value);
  const size = Math.abs(shortest(value, dtype));
  if (size !== 0 && (size < 1e-4 || size >= (dtype === 'float64' ? 1e16 : LARGE_FOR_FLOAT32)))
    return signOf(value) + withLongExponent(size.toExponential());
  return signOf(value) + (Number.isInteger(size) ? size.toFixed(1) : size);
}

/** All in one notation, with their points aligned. */
function formatFloats(values: readonly number[], dtype: DType): string[] {
  const sizes = values.map((value) => (Number.isFinite(value) ? Math.abs(shortest(value, dtype)) : 0));
  const greatest = sizes.reduce((most, size) => Math.max(most, size), 0);
  const isScientific =
    greatest >= (dtype === 'float64' ? 1e8 : LARGE_FOR_FLOAT32) ||
    sizes.some((size) => size > 0 && (size < 1e-4 || greatest / size > 1e3));
  const rounded = sizes.map((size) =>
    Number(isScientific ? size.toExponential(MAX_FRACTION_DIGITS) : size.toFixed(MAX_FRACTION_DIGITS)),
  );
  const digits = longest(
    rounded.map((size) => /\.(\d+)/.exec(isScientific ? size.toExponential() : String(size))?.[1] ?? ''),
  );
  return rightAligned(
    values.map((value, i) => {
      if (!Number.isFinite(value)) return nameOfNonFinite(value);
      if (isScientific)
        return (
          signOf(value) + withLongExponent(Math.abs(value).toExponential(digits)).replace(/^\d(?=e)/, '$&.')
        );
      const [whole, fraction = ''] = String(rounded[i]).split('.');
      return `${signOf(value)}${whole}.${fraction.padEnd(digits)}`;
    }),
  );
}

const ESCAPES: Readonly<Record<string, string>> = {
  '\n': '\\n',
  '\r': '\\r',
  '\t': '\\t',
  '\\': '\\\\',
  "'": "\\'",
};

/** As Python writes bytes. */
function formatBytes(bytes: Uint8Array): string {
  const text = Buffer.from(bytes).toString('latin1');
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escaped = text.replace(/[^ -~]|['\\]/g, (found) =>
    found === "'" && quote === '"'
      ? found
      : (ESCAPES[found] ?? `\\x${found.charCodeAt(0).toString(16).padStart(2, '0')}`),
  );
  return `b${quote}${escaped}${quote}`;
}

function formatElements({ dtype, rank, values }: Tensor, indices: readonly number[]): string[] {
  const elements = indices.map((index) => values[index]);
  if (dtype === 'string') return (elements as Uint8Array[]).map(formatBytes);
  if (dtype === 'bool')
    return elements.map((element) => (element ? 'True'.padStart(rank === 0 ? 0 : 5) : 'False'));
  if (!isFloating(dtype)) return rightAligned(elements.map(String));
  return rank === 0
    ? [formatScalar(elements[0] as number, dtype)]
    : formatFloats(elements as number[], dtype);
}

function layOut(shown: Shown, texts: ReadonlyMap<number, string>, depth: number, rank: number): string {
  if (!Array.isArray(shown)) return shown === null ? '...' : (texts.get(shown) as string);
  const items = shown.map((item) => layOut(item, texts, depth + 1, rank));
  const indent = ' '.repeat(depth + 1);
  if (depth < rank - 1) return `[${items.join('\n'.repeat(rank - depth - 1) + indent)}]`;
  const lines = [items[0]];
  for (const item of items.slice(1)) {
    const joined = `${lines[lines.length - 1]} ${item}`;
    if (joined.length + 2 * rank <= LINE_WIDTH) lines[lines.length - 1] = joined;
    else lines.splice(-1, 1, lines[lines.length - 1].trimEnd(), item);
  }
  return `[${lines.join(`\n${indent}`)}]`;
}

/** Complex numbers are printed in our own way. */
export function numpyLines(value: Tensor): string[] {
  const { dtype, dims, rank } = value;
  if (value.size === 0 || ['complex', 'handle'].includes(dtypeKind(dtype))) return valueLines(value);
  const shown = shownIn(dims, sizeOf(dims) > MAX_SHOWN_IN_FULL);
  const indices = indicesIn(shown);
  const texts = new Map(formatElements(value, indices).map((text, i) => [indices[i], text]));
  return layOut(shown, texts, 0, rank).split('\n');
}
