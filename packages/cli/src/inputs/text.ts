// Turns a file's bytes into text.
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { invalidArgument } from '@tensorweave/tensor';

/** UTF-8, unless a byte-order mark says otherwise. */
export function decodeText(bytes: Uint8Array, name: string): string {
  const encoding = getBOMEncoding(bytes) ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw invalidArgument(
      `${name} is not valid ${encoding.toUpperCase()} text; if it is JSON, save it as UTF-8`,
    );
  }
}
