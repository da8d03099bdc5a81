// Ops that check a tensor or print it.
import { decodeUtf8, invalidArgument, type Tensor } from '@tensorweave/tensor';
import type { KernelTable } from '../../kernel.js';
import { readStrided } from '../../support/move.js';
import { numbersOf, requireRank, scalarOf, stringsOf } from '../../support/operands.js';

/** The first `limit` elements, or all if it is negative, in brackets: `[1 2 3...]`. */
function summarize(x: Tensor, limit: number): string {
  const count = limit < 0 ? x.size : Math.min(limit, x.size);
  const shown = Array.from({ length: count }, (_, i) => {
    if (x.dtype === 'string') return decodeUtf8(stringsOf(x)[i]);
    // A scalar prints as its dtype and shape, a space, and its element.
    return String(readStrided(x, [], [], i))
      .split(' ')
      .at(-1);
  });
  return `[${shown.join(' ')}${count < x.size ? '...' : ''}]`;
}

/** The kernels of the ops that print, writing to `write`. Register them to send a model's `tf.print` elsewhere. */
export function printKernels(write: (line: string, stream: 'stdout' | 'stderr') => void): KernelTable {
  return {
    Print([x, ...data], attrs, context) {
      const printed = context.state(() => ({ count: 0 }));
      if (attrs.first_n < 0 || printed.count++ < attrs.first_n)
        write(attrs.message + data.map((item) => summarize(item, attrs.summarize)).join(''), 'stderr');
      return x;
    },

    /** A model may not write files, so a `file://` stream counts as stderr. */
    PrintV2([text], { output_stream, end }) {
      requireRank(text, 0);
      if (!/^(stdout|stderr|log\((info|warning|error)\)|file:\/\/.*)$/.test(output_stream))
        throw invalidArgument(
          `expected an output stream such as "stdout" or "stderr", got "${output_stream}"`,
        );
      const line = decodeUtf8(stringsOf(text)[0]) + end.replace(/\n$/, '');
      write(line, output_stream === 'stdout' ? 'stdout' : 'stderr');
      return [];
    },
  };
}

export const arrayDebugKernels: KernelTable = {
  Assert([condition, ...data], attrs) {
    if (scalarOf(condition, 'the condition')) return [];
    throw invalidArgument(`assertion failed: ${data.map((x) => summarize(x, attrs.summarize)).join(' ')}`);
  },

  EnsureShape([x], { shape }) {
    if (shape.isCompatibleWith(x.shape)) return x;
    throw invalidArgument(`the input must have shape ${shape}, got ${x.shape}`);
  },

  CheckNumerics([x], { message }) {
    const values = numbersOf(x);
    let finite = 0;
    while (finite < values.length && Number.isFinite(values[finite])) finite++;
    if (finite === values.length) return x;
    const hasInfinity =
      values.includes(Number.POSITIVE_INFINITY) || values.includes(Number.NEGATIVE_INFINITY);
    const found = [hasInfinity && 'Inf', values.includes(Number.NaN) && 'NaN'].filter(Boolean);
    throw invalidArgument(`${message}: the tensor had ${found.join(' and ')} values`);
  },

  ...printKernels((line, stream) => console[stream === 'stdout' ? 'log' : 'error'](line)),
};
