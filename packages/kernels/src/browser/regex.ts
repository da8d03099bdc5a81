// What `#re2js` is in a browser bundle: the part of that library that the kernels use, also in linear time.
// The library would be a sixth of a page's download, most of it Unicode tables that the engine has already.
import { search } from './automaton.js';
import { parse } from './re2-syntax.js';

/** Positions are in bytes, and -1 for a group that took no part in the match. */
interface Matcher {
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
  const { start, groupCount } = parse(pattern);
  return {
    groupCount: () => groupCount,
    testExact: (bytes) => search(start, bytes, 0, true) !== undefined,
    matcher(bytes) {
      let positions: readonly number[] | undefined;
      return {
        find(from) {
          positions = search(start, bytes, from);
          return positions !== undefined;
        },
        start: (group = 0) => positions?.[2 * group] ?? -1,
        end: (group = 0) => positions?.[2 * group + 1] ?? -1,
      };
    },
  };
}

export const RE2JS = { compile };
