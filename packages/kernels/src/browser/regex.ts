// What `#re2js` is in a browser bundle: the part of that library that the kernels use, on the engine's own RegExp.
// The library would be a sixth of a page's download. The price is that RegExp backtracks, so its time is not linear.
import { REPLACEMENT_CHARACTER, readUtf8 } from '../algorithms/unicode.js';
import { translate } from './re2-syntax.js';

/** UTF-8 as a string, with the byte offset of each of its code units and of its end. */
function decode(bytes: Uint8Array): { text: string; offsets: number[] } {
  let text = '';
  const offsets: number[] = [];
  for (let at = 0; at < bytes.length; ) {
    const { code, length } = readUtf8(bytes, at);
    text += String.fromCodePoint(code < 0 ? REPLACEMENT_CHARACTER : code);
    while (offsets.length < text.length) offsets.push(at);
    at += code < 0 ? 1 : length;
  }
  offsets.push(bytes.length);
  return { text, offsets };
}

/** Positions are in bytes, and -1 for a group that took no part in the match. */
interface Matcher {
  /** `from` must not go back from call to call. */
  find(from: number): boolean;
  start(group?: number): number;
  end(group?: number): number;
}

interface Regex {
  groupCount(): number;
  testExact(bytes: Uint8Array): boolean;
  matcher(bytes: Uint8Array): Matcher;
}

function compile(pattern: string): Regex {
  const { source, ignoresCase, groupCount } = translate(pattern);
  const flags = ignoresCase ? 'iv' : 'v';
  // Left to itself, V8 also tries for an empty match between the halves of a surrogate pair.
  const anywhere = new RegExp(`(?:^|(?<=\\p{Any}))(?:${source})`, `dg${flags}`);
  const whole = new RegExp(`^(?:${source})$`, flags);
  return {
    groupCount: () => groupCount,
    testExact: (bytes) => whole.test(decode(bytes).text),
    matcher(bytes) {
      const { text, offsets } = decode(bytes);
      let index = 0;
      let spans: RegExpIndicesArray | undefined;
      return {
        find(from) {
          while (offsets[index] < from) index++;
          anywhere.lastIndex = index;
          spans = anywhere.exec(text)?.indices;
          return spans !== undefined;
        },
        start: (group = 0) => offsets[spans?.[group]?.[0] ?? -1] ?? -1,
        end: (group = 0) => offsets[spans?.[group]?.[1] ?? -1] ?? -1,
      };
    },
  };
}

export const RE2JS = { compile };
