// Lets a graph use its large constants where they lie in the file's bytes, which halves what a frozen graph takes.
import type { GraphDef } from '@tensorweave/protos';

const ALIGNMENT = 4;
/** From this size on, a field's tag and length take at least as many bytes as its content may have to move. */
const MIN_BYTES = 1 << 14;

/**
 * Moves the content of each large constant back, over its own tag and length, to an offset at which a typed array
 * can start. The bytes that the graph was decoded from are spoiled, so they must be our own.
 */
export function alignConstants(graphDef: GraphDef | null | undefined): void {
  for (const nodes of [
    graphDef?.node ?? [],
    ...(graphDef?.library?.function.map(({ nodeDef }) => nodeDef) ?? []),
  ]) {
    for (const { op, attr } of nodes) {
      const tensor = op === 'Const' ? attr.value?.tensor : undefined;
      if (!tensor || tensor.tensorContent.length < MIN_BYTES) continue;
      const { buffer, byteOffset, length } = tensor.tensorContent;
      const start = byteOffset - (byteOffset % ALIGNMENT);
      if (start < byteOffset) new Uint8Array(buffer).copyWithin(start, byteOffset, byteOffset + length);
      tensor.tensorContent = new Uint8Array(buffer, start, length);
    }
  }
}
