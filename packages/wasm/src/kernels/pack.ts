// The kernel that cuts some rows of a matrix into panels, and scales its columns. A task is a panel.
// JavaScript could do this, but not fast enough before it has warmed up, which is when models are loaded.

import { ELEMENT_BYTES } from '@tensorweave/compiler';
import { f32x4, i32, v128 } from '../assembler/instructions.js';
import type { KernelFamily } from './kernel.js';
import { advanced } from './kernel-builder.js';
import { range } from './range.js';

/** The lanes of the last panel that are past the last column get whatever follows in memory. */
export interface PackArgs {
  /** The addresses of the rows, of a factor for each column, and of where the first row goes in the first panel. */
  readonly source: number;
  readonly scale: number;
  readonly target: number;
  readonly rows: number;
  readonly rowBytes: number;
  readonly panelBytes: number;
}

export const PACK: KernelFamily<{ readonly width: number }, PackArgs> = {
  name: 'pack',
  generate(k, { width }) {
    const [, firstPanel, endPanel] = k.parameters;
    const read = (name: keyof PackArgs) => k.argument((args) => args[name]);
    const widthBytes = width * ELEMENT_BYTES;
    k.for(firstPanel, endPanel, 1, (panel) => {
      const source = k.let(advanced(read('source'), panel, widthBytes));
      const target = k.let(i32.add(read('target'), i32.mul(panel, read('panelBytes'))));
      const offsets = range(width / k.lanes).map((vector) => vector * k.vectorBytes);
      const factors = offsets.map((offset) =>
        k.let(v128.load(advanced(read('scale'), panel, widthBytes), offset)),
      );
      k.repeat(read('rows'), () => {
        for (const [i, offset] of offsets.entries())
          k.do(v128.store(target, offset, f32x4.mul(v128.load(source, offset), factors[i])));
        k.increment(source, read('rowBytes'));
        k.increment(target, widthBytes);
      });
    });
  },
};
