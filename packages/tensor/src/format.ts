// Prints a tensor for people.
import { type DType, isComplex, isFloating } from './dtype.js';
import { formatDims, sizeOf } from './shape.js';
import type { Scalar } from './tensor.js';

/** Beyond this many elements, only the ends of each axis are shown. */
const MAX_SHOWN_IN_FULL = 100;
const SHOWN_AT_EACH_END = 3;
const MAX_STRING_LENGTH = 80;

/** The shortest decimal that reads back as the same value: 0.1, not 0.10000000149011612. */
function formatFloat(value: number, dtype: DType): string {
  if (dtype === 'float64' || dtype === 'complex128' || !Number.isFinite(value)) return String(value);
  let digits = 1;
  while (digits < 9 && Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  return String(Number(value.toPrecision(digits)));
}

function formatElement(element: Scalar, dtype: DType): string {
  if (isComplex(dtype) && typeof element === 'object') {
    return `${formatFloat(element.re, dtype)}${element.im < 0 ? '' : '+'}${formatFloat(element.im, dtype)}j`;
  }
  if (isFloating(dtype)) return formatFloat(element as number, dtype);
  const text = String(element);
  if (dtype !== 'string') return text;
  return JSON.stringify(text.length > MAX_STRING_LENGTH ? `${text.slice(0, MAX_STRING_LENGTH)}...` : text);
}

/** `Tensor float32[2] [1, 2.5]`; from rank 2 on, the rows stand on lines of their own. */
export function formatTensor(
  dtype: DType,
  dims: readonly number[],
  elementAt: (index: number) => Scalar,
): string {
  const header = `Tensor ${dtype}${formatDims(dims)}`;
  if (sizeOf(dims) === 0) return `${header} []`;
  const abridged = sizeOf(dims) > MAX_SHOWN_IN_FULL;

  function formatBlock(axis: number, block: number): string {
    if (axis === dims.length) return formatElement(elementAt(block), dtype);
    const length = dims[axis];
    const items: string[] = [];
    for (let i = 0; i < length; i++) {
      if (abridged && i === SHOWN_AT_EACH_END && length > 2 * SHOWN_AT_EACH_END) {
        items.push('...');
        i = length - SHOWN_AT_EACH_END;
      }
      items.push(formatBlock(axis + 1, block * length + i));
    }
    return `[${items.join(axis === dims.length - 1 ? ', ' : `,\n${' '.repeat(axis + 1)}`)}]`;
  }

  return `${header}${dims.length < 2 ? ' ' : '\n'}${formatBlock(0, 0)}`;
}
