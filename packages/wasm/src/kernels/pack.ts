// The kernel that cuts some rows of a matrix into panels. It scales the columns, or adds up the same rows of several
// matrices, called terms, with a factor for each. A task is a panel.
// JavaScript could do this, but not fast enough before it has warmed up, which is when models are loaded.

import { ELEMENT_BYTES } from '@tensorweave/compiler';
import { f32x4, v128 } from '../assembler/instructions.js';
import type { KernelFamily } from './kernel.js';
import { advanced } from './kernel-builder.js';
import { range } from './range.js';

/** The lanes of the last panel that are past the last column get whatever follows in memory. */
export interface PackArgs {
  /** The addresses of the rows, of the factors, and of where the first row goes in the first panel. */
  readonly source: number;
  readonly factors: number;
  readonly target: number;
  readonly rows: number;
  readonly rowBytes: number;
  readonly termBytes: number;
  readonly panelBytes: number;
}

export const PACK: KernelFamily<{ readonly width: number; readonly terms: number }, PackArgs> = {
  name: 'pack',
  generate(k, { width, terms }) {
    const [, firstPanel, endPanel] = k.parameters;
    const names = ['source', 'factors', 'target', 'rows', 'rowBytes', 'termBytes', 'panelBytes'] as const;
    const [sources, factors, targets, rows, rowBytes, termBytes, panelBytes] = names.map((name) =>
      k.let(k.argument((args) => args[name])),
    );
    const widthBytes = width * ELEMENT_BYTES;
    const offsets = range(width / k.lanes).map((vector) => vector * k.vectorBytes);
    k.for(firstPanel, endPanel, 1, (panel) => {
      const source = k.let(advanced(sources, panel, widthBytes));
      const target = k.let(advanced(targets, panel, panelBytes));
      const scales = (
        terms > 1
          ? range(terms).map((term) => v128.load32Splat(factors, term * ELEMENT_BYTES))
          : offsets.map((offset) => v128.load(advanced(factors, panel, widthBytes), offset))
      ).map((scale) => k.let(scale));
      k.repeat(rows, () => {
        for (const [vector, offset] of offsets.entries()) {
          const products = range(terms).map((term) =>
            f32x4.mul(
              v128.load(advanced(source, term, termBytes), offset),
              scales[terms > 1 ? term : vector],
            ),
          );
          k.do(
            v128.store(
              target,
              offset,
              products.reduce((sum, next) => f32x4.add(sum, next)),
            ),
          );
        }
        k.increment(source, rowBytes);
        k.increment(target, widthBytes);
      });
    });
  },
};
