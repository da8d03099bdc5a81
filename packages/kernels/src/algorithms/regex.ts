// RE2's full match and replacement, on bytes. Matching takes linear time whatever the pattern.
// Unlike RE2 in C++, the library matches a byte that is not UTF-8 as if it were U+FFFD, and lacks `\C`.

import { checkTensorSize, errorAt } from '@tensorweave/tensor';
import { RE2JS } from '#re2js';
import { joinBytes, NO_BYTES } from '../support/strings.js';
import { readUtf8 } from './unicode.js';

const MAX_CACHED = 64;
const cache = new Map<string, RE2JS>();

export function compileRegex(pattern: string): RE2JS {
  let regex = cache.get(pattern);
  if (regex) return regex;
  try {
    regex = RE2JS.compile(pattern);
  } catch (cause) {
    throw errorAt(`pattern "${pattern}"`, cause, { fallback: 'INVALID_ARGUMENT' });
  }
  if (cache.size === MAX_CACHED) cache.clear();
  cache.set(pattern, regex);
  return regex;
}

const [BACKSLASH, ZERO] = [92, 48];

/** Literal bytes and group numbers: `\1` is a group and `\\` a backslash. Any other escape cuts it short. */
function parseRewrite(rewrite: Uint8Array): { parts: (Uint8Array | number)[]; isValid: boolean } {
  const parts: (Uint8Array | number)[] = [];
  let start = 0;
  for (let at = rewrite.indexOf(BACKSLASH); at >= 0; at = rewrite.indexOf(BACKSLASH, start)) {
    const group = rewrite[at + 1] - ZERO;
    parts.push(rewrite.subarray(start, at));
    if (group >= 0 && group <= 9) parts.push(group);
    else if (rewrite[at + 1] === BACKSLASH) parts.push(Uint8Array.of(BACKSLASH));
    else return { parts, isValid: false };
    start = at + 2;
  }
  return { parts: [...parts, rewrite.subarray(start)], isValid: true };
}

/** Replaces the first match, or all. As in RE2, a rewrite that cannot be carried out changes nothing. */
export function replacer(
  regex: RE2JS,
  rewrite: Uint8Array,
  isGlobal: boolean,
): (text: Uint8Array) => Uint8Array {
  const { parts, isValid } = parseRewrite(rewrite);
  const lacksGroup = parts.some((part) => typeof part === 'number' && part > regex.groupCount());
  if (lacksGroup || !(isValid || isGlobal)) return (text) => text;
  return (text) => {
    const matcher = regex.matcher(text);
    const group = (index: number): Uint8Array =>
      matcher.start(index) < 0 ? NO_BYTES : text.subarray(matcher.start(index), matcher.end(index));
    const pieces: Uint8Array[] = [];
    let [from, lastEnd] = [0, -1];
    while (from <= text.length && matcher.find(from)) {
      if (matcher.end() === lastEnd) {
        // An empty match does not count where the last match ended: try from the next character.
        from += from < text.length ? readUtf8(text, from).length : 1;
        continue;
      }
      pieces.push(text.subarray(Math.max(lastEnd, 0), matcher.start()));
      for (const part of parts) pieces.push(typeof part === 'number' ? group(part) : part);
      checkTensorSize('string', pieces.length);
      from = lastEnd = matcher.end();
      if (!isGlobal) break;
    }
    if (lastEnd < 0) return text;
    pieces.push(text.subarray(lastEnd));
    return joinBytes(pieces);
  };
}
