// Ops that make one thing of many strings or characters: a fingerprint, a joined segment, a script.
import { bytesOf, decodeUtf8, encodeUtf8, invalidArgument, sizeOf, Tensor } from '@tensorweave/tensor';
import { scriptOf } from '../../algorithms/scripts.js';
import { fingerprint64 } from '../../algorithms/string-hashes.js';
import type { KernelTable } from '../../kernel.js';
import { indicesBelow } from '../../support/gather.js';
import { countOf, numbersOf, requirePrefix, stringsOf } from '../../support/operands.js';
import { rowsOf } from '../../support/rows.js';
import { buildStrings, joinBytes, scalarString } from '../../support/strings.js';

const fingerprintsOf = (strings: readonly Uint8Array[]): Uint8Array =>
  bytesOf(BigUint64Array.from(strings, fingerprint64));

export const stringsSummaryKernels: KernelTable = {
  UnicodeScript: ([x]) => new Tensor('int32', x.dims, numbersOf(x).map(scriptOf)),

  /** Of each row's bytes. Several strings in a row are first replaced by their own fingerprints. */
  Fingerprint([x, method]) {
    const name = decodeUtf8(scalarString(method, 'method'));
    if (name !== 'farmhash64') throw invalidArgument(`method must be "farmhash64", got "${name}"`);
    const rows = rowsOf(x).map((row) => {
      if (row.dtype !== 'string') return row.bytes() as Uint8Array;
      return row.size === 1 ? stringsOf(row)[0] : fingerprintsOf(stringsOf(row));
    });
    return new Tensor('uint8', [rows.length, 8], fingerprintsOf(rows));
  },

  UnsortedSegmentJoin([x, segmentIds, segmentCount], { separator }) {
    const inner = requirePrefix(x, segmentIds.dims, 'inputs');
    const [count, width] = [countOf(segmentCount, 'num_segments'), sizeOf(inner)];
    const ids = indicesBelow(segmentIds, count, 'segment_ids');
    const parts = new Map<number, Uint8Array[]>();
    for (const [i, bytes] of stringsOf(x).entries()) {
      const to = ids[Math.floor(i / width)] * width + (i % width);
      // As in TensorFlow, empty strings at the start of a segment get no separator.
      if (!parts.get(to)?.push(bytes) && bytes.length > 0) parts.set(to, [bytes]);
    }
    const between = encodeUtf8(separator);
    return buildStrings([count, ...inner], (i) => joinBytes(parts.get(i) ?? [], between));
  },
};
