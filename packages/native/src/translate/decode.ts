// Reads a kernel's stack code back into expression trees, one for each statement.
import { TensorweaveError } from '@tensorweave/tensor';
import type { Code } from '@tensorweave/wasm';

/** What follows an opcode. A memory argument is an alignment, which is dropped, and an offset. */
export type Immediate = 'unsigned' | 'signed' | 'memory' | 'sixteenBytes';

export interface Signature {
  /** As in the specification: `f32x4.add`. */
  readonly name: string;
  readonly operands: number;
  readonly immediates?: readonly Immediate[] | undefined;
  readonly isStatement?: boolean | undefined;
}

export interface Node<Kind extends Signature = Signature> {
  readonly kind: Kind;
  readonly operands: readonly Node<Kind>[];
  readonly immediates: readonly number[];
}

/** The first byte of an opcode that has more. */
const PREFIXES = { vector: 0xfd, wide: 0xff };
export const WIDE_PREFIX = PREFIXES.wide;

export function decode<Kind extends Signature>(code: Code, kinds: ReadonlyMap<Code, Kind>): Node<Kind>[] {
  let position = 0;
  const leb128 = (isSigned: boolean): number => {
    let [value, scale, byte] = [0, 1, 0x80];
    for (; byte & 0x80; scale *= 0x80) {
      byte = code.charCodeAt(position++);
      value += (byte & 0x7f) * scale;
    }
    return isSigned && byte & 0x40 ? value - scale : value;
  };

  const statements: Node<Kind>[] = [];
  const stack: Node<Kind>[] = [];
  while (position < code.length) {
    const start = position;
    const first = code.charCodeAt(position++);
    const number = first === PREFIXES.vector || first === PREFIXES.wide ? leb128(false) : first;
    const kind = kinds.get(code.slice(start, position));
    if (!kind) throw new TensorweaveError('INTERNAL', `opcode 0x${number.toString(16)} has no native code`);

    const immediates: number[] = [];
    for (const immediate of kind.immediates ?? []) {
      if (immediate === 'memory') leb128(false);
      if (immediate !== 'sixteenBytes') immediates.push(leb128(immediate === 'signed'));
      else for (let i = 0; i < 16; i++) immediates.push(code.charCodeAt(position++));
    }
    const operands = stack.splice(stack.length - kind.operands);
    (kind.isStatement ? statements : stack).push({ kind, operands, immediates });
  }
  return statements;
}
