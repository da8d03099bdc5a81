// Thompson's automaton for a regular expression, and Pike's way to run one: all paths at once, in order of
// preference. Each state is visited at most once per character, so time is linear in the text.
import { REPLACEMENT_CHARACTER, readUtf8 } from '../algorithms/unicode.js';

/** A state with nothing next is the match. */
export interface State {
  /** Where to go on, the preferred way first. */
  readonly next: State[];
  /** Takes one character that this matches. */
  readonly takes?: RegExp;
  /** A condition on the bytes on either side, which are undefined at the ends of the text. */
  readonly holds?: (before?: number, after?: number) => boolean;
  /** Notes the position: in `2 * group` for a group's start, and in the slot after for its end. */
  readonly slot?: number;
}

type Path = [state: State, positions: readonly number[]];

/** The byte positions of each group in the leftmost match from `from` on or, if `isWhole`, in a match of all the text. */
export function search(
  start: State,
  text: Uint8Array,
  from: number,
  isWhole = false,
): readonly number[] | undefined {
  let found: readonly number[] | undefined;
  let paths: Path[] = [];
  for (let at = from; at <= text.length; ) {
    if (!found && (at === from || !isWhole)) paths.push([start, []]);
    if (paths.length === 0) break;
    const { code, length } = at < text.length ? readUtf8(text, at) : { code: -1, length: 1 };
    const character = at < text.length ? String.fromCodePoint(code < 0 ? REPLACEMENT_CHARACTER : code) : '';
    const pending = paths.reverse();
    const visited = new Set<State>();
    paths = [];
    for (let path = pending.pop(); path; path = pending.pop()) {
      const [state, before] = path;
      if (visited.has(state)) continue;
      visited.add(state);
      const { next, takes, holds, slot } = state;
      const positions = slot === undefined ? before : Object.assign([...before], { [slot]: at });
      if (takes) {
        if (takes.test(character)) paths.push([next[0], positions]);
      } else if (next.length === 0 && (!isWhole || at === text.length)) {
        // The paths still pending are less preferred than this one.
        found = positions;
        break;
      } else if (!holds || holds(text[at - 1], text[at])) {
        for (const following of next.toReversed()) pending.push([following, positions]);
      }
    }
    at += code < 0 ? 1 : length;
  }
  return found;
}
