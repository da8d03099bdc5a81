// A string attr is bytes. Here it is a JavaScript string, in which a byte that is not UTF-8 is the lone surrogate
// U+DC00 + byte, as with Python's `surrogateescape`.
import { decodeUtf8, encodeUtf8 } from '@tensorweave/tensor';

const ESCAPE_BASE = 0xdc00;
const ESCAPED_BYTE = /([\udc80-\udcff])/u;

/** Unlike `decodeUtf8`, this loses nothing. */
export function stringAttrFromBytes(bytes: Uint8Array): string {
  const whole = decodeUtf8(bytes);
  if (!whole.includes('\ufffd')) return whole;
  let text = '';
  for (let at = 0; at < bytes.length; ) {
    const lead = bytes[at];
    const piece = bytes.subarray(at, at + (lead < 0xc2 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4));
    const character = decodeUtf8(piece);
    const isValid = !character.includes('\ufffd') || piece.join() === '239,191,189';
    text += isValid ? character : String.fromCharCode(ESCAPE_BASE + lead);
    at += isValid ? piece.length : 1;
  }
  return text;
}

/** The bytes that a string attr stands for. */
export function stringAttrToBytes(text: string): Uint8Array {
  if (!ESCAPED_BYTE.test(text)) return encodeUtf8(text);
  const parts = text.split(ESCAPED_BYTE);
  return Uint8Array.from(
    parts.flatMap((part, i) => (i % 2 ? part.charCodeAt(0) - ESCAPE_BASE : [...encodeUtf8(part)])),
  );
}
