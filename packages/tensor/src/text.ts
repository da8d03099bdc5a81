// A TensorFlow string is bytes; JavaScript strings enter and leave as UTF-8.
import { errorAt, invalidArgument } from './errors.js';

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export function encodeUtf8(text: string): Uint8Array {
  return encoder.encode(text);
}

/** A browser's TextDecoder refuses a view of shared memory. */
function unshared(bytes: Uint8Array): Uint8Array {
  return bytes.buffer instanceof ArrayBuffer ? bytes : new Uint8Array(bytes);
}

/** Bytes that are not UTF-8 become U+FFFD. */
export function decodeUtf8(bytes: Uint8Array): string {
  return decoder.decode(unshared(bytes));
}

/** @internal The text of the file `name`: UTF-8, or UTF-16 with a byte-order mark. Any other is refused. */
export function decodeText(bytes: Uint8Array, name: string): string {
  const encoding = { '255,254': 'UTF-16LE', '254,255': 'UTF-16BE' }[bytes.subarray(0, 2).join()] ?? 'UTF-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(unshared(bytes));
  } catch (cause) {
    if ((cause as Error).name !== 'TypeError') throw errorAt(name, cause, { fallback: 'RESOURCE_EXHAUSTED' });
    throw invalidArgument(`${name} is not valid ${encoding} text; if it is text, save it as UTF-8`);
  }
}
