// Unicode's encodings. TextDecoder will not do here: the ops report where each character starts, and tell
// bad bytes from a real U+FFFD.
import { encodeUtf8, invalidArgument } from '@tensorweave/tensor';

/** A character, or with a `code` of -1, a run of bytes that is not one. */
export interface Character {
  readonly code: number;
  readonly length: number;
}

type CharacterReader = (bytes: Uint8Array, at: number) => Character;

export const REPLACEMENT_CHARACTER = 0xfffd;
export const MAX_CODE_POINT = 0x10ffff;
const BYTE_ORDER_MARK = 0xfeff;

export const isSurrogate = (code: number): boolean => code >= 0xd800 && code <= 0xdfff;
export const isContinuationByte = (byte: number): boolean => (byte & 0xc0) === 0x80;

/** A bad run is as much as could have been the start of a character. */
export function readUtf8(bytes: Uint8Array, at: number): Character {
  const lead = bytes[at];
  if (lead < 0x80) return { code: lead, length: 1 };
  if (lead < 0xc2 || lead > 0xf4) return { code: -1, length: 1 };
  const length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  // The second byte's range rules out overlong forms, surrogates and what is past the last code point.
  const low = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
  const high = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
  let code = lead & (0x7f >> length);
  for (let i = 1; i < length; i++) {
    const byte = bytes[at + i];
    if (i === 1 ? !(byte >= low && byte <= high) : !isContinuationByte(byte)) return { code: -1, length: i };
    code = (code << 6) | (byte & 0x3f);
  }
  return { code, length };
}

/** UTF-16 and UTF-32, whose units are `size` bytes. */
function unitReader(size: 2 | 4, isLittleEndian: boolean): CharacterReader {
  const unit = (bytes: Uint8Array, at: number): number => {
    let value = 0;
    for (let i = 0; i < size; i++) value = value * 256 + bytes[at + (isLittleEndian ? size - 1 - i : i)];
    return value;
  };
  return (bytes, at) => {
    const left = bytes.length - at;
    if (left < size) return { code: -1, length: left };
    const code = unit(bytes, at);
    if (size === 2 && code >> 10 === 0x36) {
      if (left < 4) return { code: -1, length: left };
      const trail = unit(bytes, at + 2);
      if (trail >> 10 === 0x37)
        return { code: 0x10000 + ((code & 0x3ff) << 10) + (trail & 0x3ff), length: 4 };
    }
    return { code: isSurrogate(code) || code > MAX_CODE_POINT ? -1 : code, length: size };
  };
}

/** How to read one string: a byte order mark may choose the reader, and then `skip` is its length. */
export type Decoding = (bytes: Uint8Array) => { read: CharacterReader; skip: number };

const fixed =
  (read: CharacterReader): Decoding =>
  () => ({ read, skip: 0 });

function marked(size: 2 | 4): Decoding {
  const readers = [unitReader(size, false), unitReader(size, true)];
  return (bytes) => {
    const read = readers.find((reader) => reader(bytes, 0).code === BYTE_ORDER_MARK);
    return { read: read ?? readers[0], skip: read ? size : 0 };
  };
}

/** Case and punctuation in the name do not matter. */
export function decodingOf(name: string): Decoding {
  const key = name.toLowerCase().replace(/[^a-z\d]/g, '');
  if (key === 'utf8') return fixed(readUtf8);
  if (key === 'latin1' || key === 'iso88591') return fixed((bytes, at) => ({ code: bytes[at], length: 1 }));
  if (key === 'ascii' || key === 'usascii') {
    return fixed((bytes, at) => ({ code: bytes[at] < 0x80 ? bytes[at] : -1, length: 1 }));
  }
  const [, bits, order] = /^utf(16|32)([bl]e)?$/.exec(key) ?? [];
  const size = bits === '16' ? 2 : 4;
  if (bits) return order ? fixed(unitReader(size, order === 'le')) : marked(size);
  throw invalidArgument(`input_encoding must be UTF-8, UTF-16, UTF-32, Latin-1 or ASCII, got "${name}"`);
}

/** Valid code points as UTF-8, UTF-16-BE or UTF-32-BE. */
export function encodeCodePoints(codes: readonly number[], encoding: string): Uint8Array {
  let text = '';
  if (encoding !== 'UTF-32-BE') for (const code of codes) text += String.fromCodePoint(code);
  if (encoding === 'UTF-8') return encodeUtf8(text);
  const view = new DataView(new ArrayBuffer(encoding === 'UTF-16-BE' ? 2 * text.length : 4 * codes.length));
  if (encoding === 'UTF-16-BE')
    for (let i = 0; i < text.length; i++) view.setUint16(2 * i, text.charCodeAt(i));
  else for (let i = 0; i < codes.length; i++) view.setUint32(4 * i, codes[i]);
  return new Uint8Array(view.buffer);
}
